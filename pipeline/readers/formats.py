"""The formats that are read, and the suffixes by which a folder is searched for them."""

from enum import StrEnum
from pathlib import PurePosixPath


class Format(StrEnum):
    PDF = "pdf"
    IMAGE = "image"
    HEIC = "heic"  # AVIF too, which has the same container
    DOCX = "docx"
    PPTX = "pptx"
    XLSX = "xlsx"
    HTML = "html"
    EPUB = "epub"
    EML = "eml"


class PlainFormat(StrEnum):
    """Read only as attachments, whose containers say what they are."""

    TEXT = "text"
    LISTING = "listing"  # CSV, JSON, a log: every line stays as it is


_SUFFIXES = {
    Format.PDF: "pdf",
    Format.IMAGE: "png apng webp tif tiff gif bmp dib jpg jpeg jpe jfif jif pjpeg pjp"
    " jp2 jpx jpf j2k j2c pbm pgm ppm pnm",
    Format.HEIC: "heic heif hif avif",
    Format.DOCX: "docx docm dotx dotm",
    Format.PPTX: "pptx pptm ppsx ppsm potx potm",
    Format.XLSX: "xlsx xlsm xltx xltm",
    Format.HTML: "html htm xhtml",
    Format.EPUB: "epub",
    Format.EML: "eml mht mhtml",
}
# Worth opening, to tell the user how to convert them, and since many programs save HTML under these names.
_LEGACY_SUFFIXES = {
    Format.DOCX: "doc odt rtf",
    Format.PPTX: "ppt pps odp",
    Format.XLSX: "xls xlsb ods",
    Format.EML: "msg",
}


def _by_suffix(suffixes: dict[Format, str]) -> dict[str, Format]:
    return {f".{suffix}": format for format, own in suffixes.items() for suffix in own.split()}


SUFFIXES = _by_suffix(_SUFFIXES)
LEGACY_SUFFIXES = _by_suffix(_LEGACY_SUFFIXES)


def suffix_of(file_name: str) -> str:
    return PurePosixPath(file_name).suffix.lower()
