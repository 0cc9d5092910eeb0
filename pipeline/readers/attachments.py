"""The files that a container holds, and a page worker's share of reading them: putting them on disk."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from ..document.errors import ErrorCode, ReadError
from ..limits import Limits
from .formats import LEGACY_SUFFIXES, SUFFIXES, Format, PlainFormat, suffix_of

MAX_NAME_LENGTH = 200

_LISTING_SUFFIXES = [
    ".csv",
    ".tsv",
    ".json",
    ".xml",
    ".yaml",
    ".yml",
    ".log",
    ".ics",
    ".diff",
    ".patch",
    ".sql",
    ".ini",
]
_LISTING_TYPES = ("text/", "message/", "application/json", "application/xml")
_DECLARED_TYPES: dict[str, Format | PlainFormat] = {
    "message/rfc822": Format.EML,
    "message/global": Format.EML,
    "text/html": Format.HTML,
    "text/plain": PlainFormat.TEXT,
}


class Attachment(NamedTuple):
    name: str  # only ever text, and never a path
    page: int  # the container's own page that it belongs to
    load: Callable[[], bytes]  # may raise `ReadError`
    media_type: str = ""
    charset: str | None = None


@runtime_checkable
class Container(Protocol):
    """A reader whose `FileInfo` may say `is_container`."""

    def attachments(self) -> Iterable[Attachment]: ...


class Unpacked(NamedTuple):
    name: str
    page: int
    file: Path | ReadError
    size: int = 0
    declared: Format | PlainFormat | None = None  # for content that does not tell its format
    charset: str | None = None


def unpacked(container: Container, folder: Path, room: int, limits: Limits) -> Iterator[Unpacked]:
    """Write each attachment to `folder`, under a number, as far as `room` bytes go."""
    for index, attachment in enumerate(container.attachments()):
        name = printable_name(attachment.name)
        try:
            content = attachment.load()
            if len(content) > room:
                raise too_large(limits)
        except ReadError as error:
            yield Unpacked(name, attachment.page, error)
            continue
        room -= len(content)
        path = folder / str(index)
        path.write_bytes(content)
        declared = _declared_format(attachment, content)
        yield Unpacked(name, attachment.page, path, len(content), declared, attachment.charset)


def too_large(limits: Limits) -> ReadError:
    cause = f"the attachments unpack to over {limits.max_unpacked_mb} MB"
    return ReadError(ErrorCode.UNPACKED_TOO_LARGE, cause)


def printable_name(name: str) -> str:
    """On one line, and without the controls that could turn it round or drive a terminal."""
    shown = "".join(letter for letter in " ".join(name.split()) if letter.isprintable())
    if len(shown) > MAX_NAME_LENGTH:
        shown = f"{shown[: MAX_NAME_LENGTH // 2]}…{shown[-MAX_NAME_LENGTH // 2 :]}"
    return shown or "unnamed"


def _declared_format(attachment: Attachment, content: bytes) -> Format | PlainFormat | None:
    suffix = suffix_of(attachment.name)
    is_utf_16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    if b"\x00" in content and not is_utf_16:
        return None
    if _DECLARED_TYPES.get(attachment.media_type) is Format.EML:  # its name is often its subject
        return Format.EML
    if suffix in SUFFIXES or suffix in LEGACY_SUFFIXES or content.startswith(b"{\\rtf"):
        return None
    if suffix in _LISTING_SUFFIXES:
        return PlainFormat.LISTING
    if suffix == ".txt":
        return PlainFormat.TEXT
    is_listing = attachment.media_type.startswith(_LISTING_TYPES) or suffix == ".md"
    return _DECLARED_TYPES.get(attachment.media_type, PlainFormat.LISTING if is_listing else None)
