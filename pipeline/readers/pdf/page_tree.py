"""Mending, in memory, a page tree whose count or kids are wrong, and a page whose boxes are empty."""

import re
from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

from ...document.findings import Finding, FindingCode
from .damage import take_warnings

MIN_PAGE_SIDE = 1.0  # points

_TREE_WARNING = re.compile("page tree|claims to have")
_MISSING = Finding.of(
    FindingCode.PAGE_DAMAGED, "the file's page tree names a page that is missing; get a new copy of the file"
)
_STRAY = Finding.of(
    FindingCode.POSSIBLE_DAMAGE, "this page may be out of order: the file's damaged page tree leaves it out"
)


def mend_page_tree(pdf: pymupdf.Document) -> dict[int, Finding]:
    """List every page that can be found directly under the root. Gives the findings, by page number."""
    document = mupdf.pdf_document_from_fz_document(pdf.this)
    root = mupdf.pdf_dict_getp(mupdf.pdf_trailer(document), "Root/Pages")
    declared = mupdf.pdf_to_int(mupdf.pdf_dict_gets(root, "Count"))  # before MuPDF corrects it
    if not mupdf.pdf_is_dict(root) or _is_sound(pdf):
        return {}
    seen: set[int] = set()
    leaves = list(_leaves(root, seen))
    strays = list(_pages_outside(document, seen)) if declared > len(leaves) else []
    findings = {}
    kids = mupdf.pdf_new_array(document, len(leaves))
    for number, leaf in enumerate([*leaves, *strays], 1):
        if leaf is None:
            findings[number] = _MISSING
        elif number > len(leaves):
            findings[number] = _STRAY
        page = _empty_page(document) if leaf is None else leaf
        mupdf.pdf_dict_puts(page, "Type", mupdf.pdf_new_name("Page"))
        mupdf.pdf_array_push(kids, page)  # it keeps its own parent, and so what it inherits
    mupdf.pdf_dict_puts(root, "Type", mupdf.pdf_new_name("Pages"))
    mupdf.pdf_dict_puts(root, "Kids", kids)
    mupdf.pdf_dict_puts(root, "Count", mupdf.pdf_new_int(mupdf.pdf_array_len(kids)))
    return findings


def mend_boxes(page: pymupdf.Page) -> None:
    """Where the crop box and the media box share no area, the one that has any stands for both."""
    entries = mupdf.pdf_page_from_fz_page(page.this).obj()
    boxes = [mupdf.pdf_dict_gets_inheritable(entries, name) for name in ("MediaBox", "CropBox")]
    media, crop = map(mupdf.pdf_to_rect, boxes)
    if not mupdf.pdf_is_array(boxes[1]) or _has_area(mupdf.fz_intersect_rect(media, crop)):
        return
    for name in ("MediaBox", "CropBox"):
        mupdf.pdf_dict_put_rect(entries, mupdf.pdf_new_name(name), media if _has_area(media) else crop)


def _has_area(box: mupdf.FzRect) -> bool:
    return bool(min(box.x1 - box.x0, box.y1 - box.y0) >= MIN_PAGE_SIDE)


def _is_sound(pdf: pymupdf.Document) -> bool:
    """MuPDF walks the whole tree to load the first page."""
    take_warnings()
    try:
        pdf.load_page(0)
    except (RuntimeError, ValueError, mupdf.FzErrorBase):
        return False
    return not _TREE_WARNING.search(take_warnings())


def _leaves(root: mupdf.PdfObj, seen: set[int]) -> Iterator[mupdf.PdfObj | None]:
    """The pages in order, with None for a kid that is missing. A node that comes again is skipped."""
    pending = [root]
    while pending:
        node = pending.pop()
        kids = mupdf.pdf_dict_gets(node, "Kids")
        number = mupdf.pdf_to_num(node)
        if not mupdf.pdf_is_array(kids):
            yield node if _is_page(node) else None
        elif not number or number not in seen:
            last_first = reversed(range(mupdf.pdf_array_len(kids)))
            pending += [mupdf.pdf_array_get(kids, index) for index in last_first]
        seen.add(number)


def _pages_outside(document: mupdf.PdfDocument, seen: set[int]) -> Iterator[mupdf.PdfObj]:
    for number in range(1, mupdf.pdf_xref_len(document)):
        node = mupdf.pdf_new_indirect(document, number, 0)
        if number not in seen and _type_of(node) == "Page":
            yield node


def _is_page(node: mupdf.PdfObj) -> bool:
    return _type_of(node) == "Page" or not mupdf.pdf_is_null(mupdf.pdf_dict_gets(node, "Contents"))


def _type_of(node: mupdf.PdfObj) -> str:
    return str(mupdf.pdf_to_name(mupdf.pdf_dict_gets(node, "Type")))


def _empty_page(document: mupdf.PdfDocument) -> mupdf.PdfObj:
    return mupdf.pdf_add_new_dict(document, 1)
