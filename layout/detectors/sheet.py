"""A scan as a PDF page, with its recognised words as an invisible layer, since the layout model needs one."""

import pymupdf

from ..pixels.raster import Raster
from ..text.glyphs import Style
from ..text.page_text import PageText
from ..text.words import Word

PICTURE_PIXELS = 1200  # along the page; the model looks at fewer
INVISIBLE = 3  # a rendering mode of text
LATIN = "helv"
LATIN_BOLD = "hebo"
OTHER = "china-s"  # every character of it is one type size wide


def sheet_of(raster: Raster, text: PageText) -> pymupdf.Page:
    pdf = pymupdf.open()
    page = pdf.new_page(width=text.box.width, height=text.box.height)
    picture = raster.image.reduce(max(1, max(raster.image.size) // PICTURE_PIXELS))
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, *picture.size, picture.tobytes(), False)
    page.insert_image(page.rect, pixmap=pixmap, keep_proportion=False)
    for font in (LATIN, LATIN_BOLD, OTHER):
        page.insert_font(font)
    words = [word for word in text.words if word.is_horizontal]
    shown = "\n".join(_shown(word, text.box.height) for word in words)
    (contents,) = page.get_contents()
    pdf.update_stream(
        contents, pdf.xref_stream(contents) + f"\nBT {INVISIBLE} Tr\n{shown}\nET".encode(), compress=False
    )
    return page


def _shown(word: Word, page_height: float) -> str:
    """The operators that stretch the word, and the space before it, over their boxes."""
    first = word.glyphs[0]
    text = word.text
    left = word.box.x0
    if word.space and word.space.box.width < word.size:
        text = " " + text
        left = word.space.box.x0
    if text.isascii():
        font = LATIN_BOLD if Style.BOLD in first.styles else LATIN
        width = pymupdf.get_text_length(text, font, word.size)
        codes = text.encode()
    else:
        font = OTHER
        width = len(text) * word.size
        codes = text.encode("utf-16-be")
    stretch = 100 * (word.box.x1 - left) / max(width, 1)
    place = f"1 0 0 1 {left:.2f} {page_height - first.baseline:.2f} Tm"
    return f"/{font} {word.size:.2f} Tf {stretch:.1f} Tz {place} <{codes.hex()}> Tj"
