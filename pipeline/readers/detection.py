"""Detecting a file's format by its content, and not by its name."""

import contextlib
import re
import stat
import zipfile
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from ..document.errors import ErrorCode, InputError
from ..limits import MEGA, Limits

SUFFIXES = frozenset(
    {".pdf", ".png", ".apng", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".dib"}
    | {".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".pjpeg", ".pjp"}
    | {".jp2", ".jpx", ".jpf", ".j2k", ".j2c"}
    | {".pbm", ".pgm", ".ppm", ".pnm"}
)
HEAD_BYTES = 2**16  # a PDF's header may stand anywhere in these

_IMAGE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP|II[*+]\x00|MM\x00[*+]"
    rb"|GIF8[79]a|BM....\x00\x00\x00\x00|\x00\x00\x00\x0cjP  |\xff\x4f\xff\x51"
    rb"|P[1-6]\s+(#[^\n]*\n\s*)*\d+\s+\d",
    re.DOTALL,
)
_OTHER_FORMATS = {
    "an HTML page": re.compile(
        rb"\W{0,99}(<[?!][^>]{0,999}>\s*){0,9}<(!doctype html|html|head|body)", re.IGNORECASE
    ),
    "an RTF document": re.compile(rb"\{\\rtf"),
    "an old Word, Excel or PowerPoint file": re.compile(rb"\xd0\xcf\x11\xe0"),
}
_ZIP = b"PK\x03\x04"
_ZIPPED_BY_FOLDER = {"word": "a Word file", "xl": "an Excel file", "ppt": "a PowerPoint file"}


class Format(Enum):
    PDF = auto()
    IMAGE = auto()
    DOCX = auto()
    PPTX = auto()
    XLSX = auto()
    HTML = auto()
    EPUB = auto()
    EML = auto()


@dataclass(frozen=True)
class Input:
    path: Path  # absolute, as a worker's folder may differ
    format: Format
    version: tuple[int, int]  # tells workers that a file they hold open has changed since
    limits: Limits
    password: str | None = field(default=None, repr=False)


def identify(path: Path, password: str | None = None, limits: Limits | None = None) -> Input:
    """Raises `InputError`."""
    limits = limits or Limits()
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "this is not a regular file; name a PDF or an image")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except FileNotFoundError:
        raise InputError(path, "there is no such file; check the path", ErrorCode.FILE_NOT_FOUND) from None
    except OSError as error:
        cause = f"the file cannot be read ({error.strerror}); check its path and rights"
        raise InputError(path, cause) from None
    if not head:
        raise InputError(path, "the file is empty; copy or download it again", ErrorCode.FILE_EMPTY)
    check_size(path, status.st_size, limits)
    version = status.st_mtime_ns, status.st_size
    return Input(path.absolute(), _format_of(path, head), version, limits, password)


def check_size(path: Path, size: int, limits: Limits) -> None:
    if size > limits.max_file_mb * MEGA:
        raise InputError(path, f"the file has over {limits.max_file_mb} MB", ErrorCode.FILE_TOO_LARGE)


def _format_of(path: Path, head: bytes) -> Format:
    if other := _other_format(path, head):
        cause = f"this is {other}, not a PDF or an image; convert it to PDF first"
    elif _IMAGE.match(head):
        return Format.IMAGE
    elif b"%PDF-" in head:
        return Format.PDF
    else:
        cause = "this is not a PDF, or an image of a common kind; convert it to one first"
    raise InputError(path, cause, ErrorCode.UNSUPPORTED_FORMAT)


def _other_format(path: Path, head: bytes) -> str | None:
    if not head.startswith(_ZIP):
        return next((name for name, magic in _OTHER_FORMATS.items() if magic.match(head)), None)
    folders: set[str] = set()
    with (
        contextlib.suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError),
        zipfile.ZipFile(path) as archive,
    ):
        folders = {name.partition("/")[0] for name in archive.namelist()}
    return next((name for folder, name in _ZIPPED_BY_FOLDER.items() if folder in folders), "a zip archive")
