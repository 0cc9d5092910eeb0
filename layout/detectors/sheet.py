"""A page drawn afresh for the layout model, which takes its lines from MuPDF and needs a text layer."""

from collections.abc import Iterator
from itertools import groupby

import pymupdf

from ..drawings import Drawing
from ..pixels.raster import Raster
from ..text.glyphs import Glyph, Style
from ..text.page_text import PageText
from ..text.words import Word
from ..text.writing_systems import UNSPACED

PICTURE_PIXELS = 1200  # along the page; the model looks at fewer
INVISIBLE = 3  # a rendering mode of text
RULING_WIDTH = 0.4  # points
# PDF's standard fonts, by whether they are bold and whether they are italic.
LATIN = {(False, False): "tiro", (True, False): "tibo", (False, True): "tiit", (True, True): "tibi"}
MONOSPACED = "cour"
HAN = "china-s"  # every character of it is one type size wide


def sheet_of_scan(raster: Raster, text: PageText) -> pymupdf.Page:
    """The picture, with the recognised words as an invisible layer."""
    sheet = pymupdf.open().new_page(width=text.box.width, height=text.box.height)
    picture = raster.image.reduce(max(1, max(raster.image.size) // PICTURE_PIXELS))
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, *picture.size, picture.tobytes(), False)
    sheet.insert_image(sheet.rect, pixmap=pixmap, keep_proportion=False)
    _write(sheet, text, before=f"{INVISIBLE} Tr")
    return sheet


def sheet_of_page(page: pymupdf.Page, text: PageText) -> pymupdf.Page:
    """The page's words, line by line, and its rulings. Its picture stays that of the page itself."""
    sheet = pymupdf.open().new_page(width=text.box.width, height=text.box.height)
    paths = (path for drawing in text.drawings for path in _paths(drawing, text.box.height))
    _write(sheet, text, before="\n".join([f"{RULING_WIDTH} w", *paths]))
    # As an image on the sheet, the picture would make the model take the page for a scan, and do worse.
    sheet.get_pixmap = page.get_pixmap  # type: ignore[method-assign]
    return sheet


def _paths(drawing: Drawing, page_height: float) -> Iterator[str]:
    paint = "S" if drawing.is_stroked else "f"
    for _, box in drawing.segments:
        yield f"{box.x0:.2f} {page_height - box.y1:.2f} {box.width:.2f} {box.height:.2f} re {paint}"


def _write(sheet: pymupdf.Page, text: PageText, before: str) -> None:
    """Add the operators `before`, and then the horizontal words."""
    runs = [run for word in text.words if word.is_horizontal for run in _runs(word)]
    for font in sorted({_font(run[0]) for run in runs}):
        sheet.insert_font(font)
    shown = "\n".join(_shown(run, text.box.height) for run in runs)
    pdf = sheet.parent
    contents = pdf.get_new_xref()
    pdf.update_object(contents, "<<>>")
    pdf.update_stream(
        contents, sheet.read_contents() + f"\n{before}\nBT\n{shown}\nET".encode(), compress=False
    )
    sheet.set_contents(contents)


def _runs(word: Word) -> list[list[Glyph]]:
    """The word and the space before it, parted where the type or the baseline changes."""
    glyphs = word.glyphs
    if word.space and word.space.box.width < word.size:
        glyphs = [word.space, *glyphs]
    return [
        list(run) for _, run in groupby(glyphs, key=lambda glyph: (_font(glyph), glyph.size, glyph.baseline))
    ]


def _font(glyph: Glyph) -> str:
    if UNSPACED.match(glyph.text):
        return HAN
    if Style.CODE in glyph.styles:
        return MONOSPACED
    return LATIN[Style.BOLD in glyph.styles, Style.ITALIC in glyph.styles]


def _shown(run: list[Glyph], page_height: float) -> str:
    """The operators that spread the glyphs over their boxes. Stretching them would change their size."""
    first = run[0]
    font = _font(first)
    text = "".join(glyph.text for glyph in run)
    if font == HAN:
        codes = text.encode("utf-16-be")
        width = len(text) * first.size
    else:
        text = "".join("x" if letter.isalpha() and not letter.isascii() else letter for letter in text)
        codes = text.encode("cp1252", "replace")
        width = pymupdf.get_text_length(codes.decode("latin-1"), font, first.size)
    left = min(glyph.box.x0 for glyph in run)
    right = max(glyph.box.x1 for glyph in run)
    spacing = 0 if text == " " else (right - left - width) / len(text)
    place = f"1 0 0 1 {left:.2f} {page_height - first.baseline:.2f} Tm"
    return f"/{font} {first.size:.2f} Tf {spacing:.3f} Tc {place} <{codes.hex()}> Tj"
