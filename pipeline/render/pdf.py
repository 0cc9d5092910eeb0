"""Writing PDFs. Only page workers import this."""

from collections.abc import Iterable

import pymupdf

from ...layout.geometry import Box
from ..document.highlight import Highlight

OPACITY = 0.3
LABEL_SIZE = 10
RED = (1, 0, 0)


def pdf_of_pictures(pictures: Iterable[tuple[bytes, Box]]) -> pymupdf.Document:
    """A page for each image file, of the size of its box."""
    pdf = pymupdf.open()
    for file, box in pictures:
        page = pdf.new_page(width=box.width, height=box.height)
        page.insert_image(page.rect, stream=file, keep_proportion=False)
    return pdf


def bound(pieces: list[bytes | None]) -> bytes:
    """Several PDFs as one. None stands for a blank page."""
    pdf = pymupdf.open()
    for piece in pieces:
        if piece:
            pdf.insert_pdf(pymupdf.open("pdf", piece))
        else:
            pdf.new_page()
    return bytes(pdf.tobytes())


def highlighted(excerpt: bytes, numbers: list[int], highlights: list[Highlight]) -> bytes:
    """`excerpt` is a PDF of the pages that have these `numbers` in the original."""
    pdf = pymupdf.open("pdf", excerpt)
    pages = {number: pdf[index] for index, number in enumerate(numbers)}
    shapes = {number: page.new_shape() for number, page in pages.items()}
    for location, colour, label in highlights:
        page = pages[location.page]
        shape = shapes[location.page]
        box = pymupdf.Rect(location.bbox)
        shape.draw_rect(box * page.derotation_matrix)
        shape.finish(color=None, fill=[level / 255 for level in colour], fill_opacity=OPACITY, width=0)
        corner = pymupdf.Point(box.x1 + 2, box.y0 + LABEL_SIZE) * page.derotation_matrix
        shape.insert_text(corner, label, fontsize=LABEL_SIZE, color=RED, rotate=page.rotation)
    if highlights:
        for shape in shapes.values():
            shape.commit()
    return bytes(pdf.tobytes(garbage=1, deflate=True))
