"""Telling a file's format by its content. What is not read is refused by name, with the remedy."""

import re
import zipfile
from pathlib import Path

from ..document.errors import ErrorCode, ReadError
from .formats import Format

MIN_MAIL_HEADERS = 2

_IMAGE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP|II[*+]\x00|MM\x00[*+]"
    rb"|GIF8[79]a|BM....\x00\x00\x00\x00|\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51"
    rb"|P[1-6]\s+(#[^\n]*\n\s*)*\d+\s+\d",
    re.DOTALL,
)
_HEIC = re.compile(rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1|avi[fs])", re.DOTALL)
_HTML = re.compile(
    rb"[^\w<]{0,999}+(<!--.*?-->\s*|<\?[^>]*>\s*)*+<((?P<page>!doctype\s+html|html|head|body)"
    rb"|meta|title|style|script|link|div|table|main|article|section|center|h[1-6]|p|[ou]l)\b",
    re.IGNORECASE | re.DOTALL,
)
_MAIL_HEAD = re.compile(rb"(\xef\xbb\xbf)?\s*(From .*\n)?(?P<fields>([!-9;-~]+:.*\n([ \t].*\n)*+)++)")
_MAIL_HEADER = re.compile(
    rb"^(from|to|subject|received|return-path|delivered-to|message-id|mime-version):"
    rb"|^content-type:\s*multipart/",
    re.I | re.M,
)
_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_RTF = b"{\\rtf"

_OFFICE_FOLDERS = {"word": Format.DOCX, "xl": Format.XLSX, "ppt": Format.PPTX}
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."
_OPEN_DOCUMENT_TARGETS = {b"text": "DOCX", b"spreadsheet": "XLSX", b"presentation": "PPTX"}
_MAX_MIME_TYPE = 100  # bytes
# By a stream that only that kind of compound file has.
_COMPOUND_FILES = {
    "EncryptedPackage": "an encrypted Office file; open it with its password, and save it without one",
    "WordDocument": "an old Word file (DOC); save it as DOCX",
    "Workbook": "an old Excel file (XLS); save it as XLSX",
    "Book": "an old Excel file (XLS); save it as XLSX",
    "PowerPoint Document": "an old PowerPoint file (PPT); save it as PPTX",
    "__properties_version1.0": "an Outlook message (MSG); save it as EML",
}


def format_of(path: Path, head: bytes) -> Format | None:
    """`head` is the file's start. None if nothing is known of it. Raises `ReadError`."""
    if head.startswith(_ZIP):
        return _zipped_format(path)
    if head.startswith(_COMPOUND_FILE):
        raise _refusal(_compound_file(path))
    if head.startswith(_RTF):
        raise _refusal("an RTF document; save it as DOCX")
    if _IMAGE.match(head):
        return Format.IMAGE
    if _HEIC.match(head):
        return Format.HEIC
    is_pdf = b"%PDF-" in head
    html = _HTML.match(head.replace(b"\x00", b""))  # in UTF-16 too
    if html and (html["page"] or not is_pdf):  # a web server may put a stray tag before a PDF
        return Format.HTML
    if is_mail(head):
        return Format.EML
    return Format.PDF if is_pdf else None


def is_mail(head: bytes, min_headers: int = MIN_MAIL_HEADERS) -> bool:
    mail = _MAIL_HEAD.match(head)
    return bool(mail and len(_MAIL_HEADER.findall(mail["fields"])) >= min_headers)


def _zipped_format(path: Path) -> Format:
    try:
        with zipfile.ZipFile(path) as archive:
            names = {name.replace("\\", "/").lower() for name in archive.namelist()}
            has_type = "mimetype" in archive.namelist()
            mime_type = archive.open("mimetype").read(_MAX_MIME_TYPE) if has_type else b""
    except Exception:  # a damaged archive makes `zipfile` raise nearly anything
        cause = "this is a zip archive or an Office file that is damaged or cut short; get a new copy"
        raise ReadError(ErrorCode.FILE_DAMAGED, cause) from None
    if mime_type.startswith(_OPEN_DOCUMENT):
        target = _OPEN_DOCUMENT_TARGETS.get(mime_type.removeprefix(_OPEN_DOCUMENT).split(b"-")[0], "PDF")
        raise _refusal(f"an OpenDocument (ODF) file; save it as {target}")
    if "meta-inf/container.xml" in names:
        return Format.EPUB
    if "xl/workbook.bin" in names:
        raise _refusal("a binary Excel workbook (XLSB); save it as XLSX")
    folders = {name.partition("/")[0] for name in names if "[content_types].xml" in names}
    for folder, format in _OFFICE_FOLDERS.items():
        if folder in folders:
            return format
    raise _refusal("a zip archive; unpack it first")


def _compound_file(path: Path) -> str:
    import olefile

    unknown = "an old Word, Excel or PowerPoint file; save it as DOCX, XLSX or PPTX"
    try:
        with olefile.OleFileIO(str(path)) as file:
            return next((kind for stream, kind in _COMPOUND_FILES.items() if file.exists(stream)), unknown)
    except Exception:  # it is refused either way
        return unknown


def _refusal(kind_and_remedy: str) -> ReadError:
    return ReadError(ErrorCode.UNSUPPORTED_FORMAT, f"this is {kind_and_remedy}")
