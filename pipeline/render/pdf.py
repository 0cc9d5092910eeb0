"""Drawing a document's blocks on its pages."""

import pymupdf

from ..routing.analysis import Highlight

OPACITY, LABEL_SIZE, RED = 0.3, 10, (1, 0, 0)


def marked(pdf: pymupdf.Document, numbers: list[int], marks: list[Highlight]) -> bytes:
    """`pdf` holds the pages that have these `numbers` in the original."""
    sheets = {number: pdf[index] for index, number in enumerate(numbers)}
    shapes = {number: sheet.new_shape() for number, sheet in sheets.items()}
    for location, colour, label in marks:
        sheet, shape, box = sheets[location.page], shapes[location.page], pymupdf.Rect(location.bbox)
        shape.draw_rect(box * sheet.derotation_matrix)
        shape.finish(color=None, fill=[level / 255 for level in colour], fill_opacity=OPACITY, width=0)
        corner = pymupdf.Point(box.x1 + 2, box.y0 + LABEL_SIZE) * sheet.derotation_matrix
        shape.insert_text(corner, label, fontsize=LABEL_SIZE, color=RED, rotate=sheet.rotation)
    for shape in shapes.values() if marks else ():
        shape.commit()
    return bytes(pdf.tobytes(garbage=1, deflate=True))
