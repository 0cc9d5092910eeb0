"""What a PDF holds beside its pages, and is not read: attachments, an XFA form."""

import re
from collections.abc import Iterator

import pymupdf

from ...document.findings import Finding, FindingCode
from .annotations import annotations_of

MAX_NAMES = 20

_XFA_PLACEHOLDER = re.compile(r"Adobe (Acrobat )?Reader|PDF viewer|XFA")


def embedded_findings(page: pymupdf.Page) -> Iterator[Finding]:
    """What belongs to the whole file is reported on its first page."""
    pdf = page.parent
    names = [_file_name(each) for each in annotations_of(page, [pymupdf.PDF_ANNOT_FILE_ATTACHMENT])]
    if page.number == 0:
        names += [] if is_portfolio(pdf) else map(name_of, embedded_files(pdf))
        if _is_xfa_placeholder(page):
            message = "this page only stands in for an XFA form, which was not read"
            yield Finding.of(FindingCode.XFA_UNREAD, f"{message}; print it to a PDF from Adobe Reader")
    if names:
        yield Finding.of(FindingCode.ATTACHMENTS, f"attached files were not read: {_listed(names)}")


def is_portfolio(pdf: pymupdf.Document) -> bool:
    return _catalog_entry(pdf, "Collection") != "null"


def _is_xfa_placeholder(page: pymupdf.Page) -> bool:
    """A static XFA form has ordinary pages and fields too, and loses nothing."""
    pdf = page.parent
    if _catalog_entry(pdf, "AcroForm/XFA") == "null":
        return False
    if _catalog_entry(pdf, "NeedsRendering") == "true":
        return True
    return pdf.page_count == 1 and not page.first_widget and bool(_XFA_PLACEHOLDER.search(page.get_text()))


def _catalog_entry(pdf: pymupdf.Document, path: str) -> str:
    return str(pdf.xref_get_key(pdf.pdf_catalog(), path)[1])


def embedded_files(pdf: pymupdf.Document) -> list[pymupdf.mupdf.PdfObj]:
    """PyMuPDF's own list misses a name tree that has more than one level, as large portfolios do."""
    mupdf = pymupdf.mupdf
    document = mupdf.pdf_document_from_fz_document(pdf.this)
    files = mupdf.pdf_load_name_tree(document, mupdf.pdf_new_name("EmbeddedFiles"))
    return [mupdf.pdf_dict_get_val(files, index) for index in range(mupdf.pdf_dict_len(files))]


def _file_name(annotation: pymupdf.Annot) -> str:
    return name_of(pymupdf.mupdf.pdf_dict_gets(pymupdf.mupdf.pdf_annot_obj(annotation.this), "FS"))


def name_of(specification: pymupdf.mupdf.PdfObj) -> str:
    names = (pymupdf.mupdf.pdf_dict_gets(specification, key).pdf_to_text_string() for key in ("UF", "F"))
    return next(filter(None, names), "")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return ", ".join(map(repr, names[:MAX_NAMES])) + more
