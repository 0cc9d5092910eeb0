"""Adding the invisible text and the bookmarks to a PDF. What its pages draw stays as it is."""

import pymupdf
from pymupdf import mupdf

from ....layout.geometry import Box
from ...document.overlay import OutlineEntry, Overlay
from .font import InvisibleFont, add_object
from .gaps import Gaps, LayerWord, find_gaps
from .operators import line_operators

INVISIBLE = 3  # a text rendering mode
# Around a garbled layer, these tell a viewer that it stands for no text.
_MUTE = b"/Span <</ActualText ()>> BDC\n"
_UNMUTE = b"\nEMC\n"


def searchable(pdf: pymupdf.Document, overlay: Overlay) -> bytes:
    """An encrypted file stays so. Pages past its own, which are those of attached files, are left out."""
    font = None
    for number, passages in overlay.passages.items():
        if number > pdf.page_count:
            continue
        page = pdf[number - 1]
        gaps = find_gaps(passages, _layer_of(page))
        if gaps.lines:
            font = font or InvisibleFont(pdf)
            _add_text(page, gaps, font)
    if font:
        font.embed()
    if not pdf.get_toc():
        _add_outline(pdf, [entry for entry in overlay.outline if entry.page <= pdf.page_count])
    return bytes(pdf.tobytes(deflate=True, no_new_id=True, encryption=pymupdf.PDF_ENCRYPT_KEEP))


def _layer_of(page: pymupdf.Page) -> list[LayerWord]:
    words = page.get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP)
    matrix = page.rotation_matrix
    return [LayerWord(Box(*pymupdf.Rect(word[:4]) * matrix), word[4]) for word in words]


def _from_displayed(page: pymupdf.Page) -> pymupdf.Matrix:
    """To the page's own coordinates, whatever its rotation, its crop box and its unit."""
    matrix = mupdf.FzMatrix()
    mupdf.pdf_page_transform(mupdf.pdf_page_from_fz_page(page.this), mupdf.FzRect(), matrix)
    return pymupdf.Matrix(mupdf.fz_invert_matrix(matrix))


def _add_text(page: pymupdf.Page, gaps: Gaps, font: InvisibleFont) -> None:
    """Before the page's own content, whose state at its end may be anything."""
    pdf = page.parent
    name = f"Invisible{font.xref}"
    _add_font(page, name, font.xref)
    back = _from_displayed(page)
    matrix = " ".join(f"{number:.6f}" for number in (back.a, back.b, back.c, back.d, back.e, back.f))
    operators = [f"q {matrix} cm BT {INVISIBLE} Tr /{name} 1 Tf"]
    for line in gaps.lines:
        if line.font_size > 0:
            operators += line_operators(line, font)
    text = "\n".join([*operators, "ET Q\n"]).encode()
    own = page.get_contents()
    if gaps.is_layer_garbled:
        streams = [add_object(pdf, "<<>>", text + _MUTE), *own, add_object(pdf, "<<>>", _UNMUTE)]
    else:
        streams = [add_object(pdf, "<<>>", text), *own]
    pdf.xref_set_key(page.xref, "Contents", f"[{' '.join(f'{xref} 0 R' for xref in streams)}]")


def _add_font(page: pymupdf.Page, name: str, xref: int) -> None:
    """The resources may be inherited, or shared with other pages."""
    own = mupdf.pdf_page_from_fz_page(page.this)
    resources = mupdf.pdf_dict_gets_inheritable(own.obj(), "Resources")
    if not mupdf.pdf_is_dict(resources):
        resources = mupdf.pdf_dict_puts_dict(own.obj(), "Resources", 1)
    fonts = mupdf.pdf_dict_gets(resources, "Font")
    if not mupdf.pdf_is_dict(fonts):
        fonts = mupdf.pdf_dict_puts_dict(resources, "Font", 1)
    mupdf.pdf_dict_puts(fonts, name, mupdf.pdf_new_indirect(own.doc(), xref, 0))


def _add_outline(pdf: pymupdf.Document, outline: list[OutlineEntry]) -> None:
    """PyMuPDF would misplace a target on a rotated or cropped page, so each is set afterwards."""
    if not outline:
        return
    pdf.set_toc([[entry.level, entry.title, entry.page] for entry in outline])
    for xref, entry in zip(pdf.get_outline_xrefs(), outline, strict=True):
        page = pdf[entry.page - 1]
        corner = pymupdf.Point(entry.box.x0, entry.box.y0) * _from_displayed(page)
        pdf.xref_set_key(xref, "A", f"<</S/GoTo/D[{page.xref} 0 R/XYZ {corner.x:.2f} {corner.y:.2f} null]>>")
