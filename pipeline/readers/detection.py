"""Opening a file far enough to know its format, which its content tells and not its name."""

import stat
from dataclasses import dataclass, field
from pathlib import Path

from ..document.errors import ErrorCode, InputError, ReadError
from ..limits import MEGA, Limits
from .formats import SUFFIXES, Format, PlainFormat, suffix_of
from .signatures import format_of, is_mail

HEAD_BYTES = 2**16  # a PDF's header may stand anywhere in these


@dataclass(frozen=True)
class Input:
    path: Path  # absolute, as a worker's folder may differ
    format: Format | PlainFormat
    version: tuple[int, int]  # tells workers that a file they hold open has changed since
    limits: Limits
    password: str | None = field(default=None, repr=False)
    depth: int = 0  # how many files it lies within
    pages_before: int = 0  # of an attachment, in its container
    charset: str | None = None  # as its container declares


def identify(
    path: Path,
    password: str | None = None,
    limits: Limits | None = None,
    name: str | None = None,
    declared: Format | PlainFormat | None = None,
) -> Input:
    """`name` is the file's own, if it is kept under another. Raises `InputError`.

    `declared` is an attachment's format, should its content not tell.
    """
    limits = limits or Limits()
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "this is not a regular file; name a document")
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
    format = _format_of(path, head, name or path.name, declared)
    return Input(path.absolute(), format, version, limits, password)


def check_size(path: Path, size: int, limits: Limits) -> None:
    if size > limits.max_file_mb * MEGA:
        raise InputError(path, f"the file has over {limits.max_file_mb} MB", ErrorCode.FILE_TOO_LARGE)


def _format_of(
    path: Path, head: bytes, name: str, declared: Format | PlainFormat | None
) -> Format | PlainFormat:
    try:
        found = format_of(path, head)
    except ReadError as error:
        raise InputError(path, error.cause, error.code) from None
    named = SUFFIXES.get(suffix_of(name))
    if found is Format.HTML and named not in (None, Format.HTML):
        cause = "this is an HTML page, perhaps an error that was saved in the file's place; download it again"
    elif found is Format.EML and named is Format.PDF and b"%PDF-" in head:
        return Format.PDF  # saved with the headers that it came with
    elif found in (Format.HTML, Format.EML) and declared is PlainFormat.LISTING:
        return declared  # XML, or the header of a message that bounced
    elif found:
        return found
    elif declared:
        return declared
    elif named is Format.EML and is_mail(head, min_headers=1):
        return Format.EML  # a draft
    elif named is Format.HTML and b"\x00" not in head:
        return Format.HTML  # a page need not begin with a tag
    else:
        cause = (
            "this is not a PDF, an image, an Office file, a web page, an EPUB or an email; convert it first"
        )
    raise InputError(path, cause, ErrorCode.UNSUPPORTED_FORMAT)
