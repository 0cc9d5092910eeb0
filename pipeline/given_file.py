"""The file that a caller gives: a path, bytes or an open file. Page workers open files by their paths."""

import contextlib
import io
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TypeAlias

from .disk import expand_home

File: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

DEFAULT_NAME = "document"
COPY_BYTES = 2**20
MAX_SUFFIX_LENGTH = 8


class GivenFile:
    """Content is copied to a temporary file at once, so its owner may close it. `remove` deletes the copy."""

    path: Path  # where it can be opened
    shown_path: Path  # for the document's name, for progress and for errors

    def __init__(self, file: File, name: str | None, max_bytes: int) -> None:
        self._cleanup = contextlib.ExitStack()
        if isinstance(file, str | os.PathLike):
            self.path = Path(expand_home(file))
            self.shown_path = Path(name) if name else self.path
            return
        stream = io.BytesIO(file) if isinstance(file, bytes | bytearray | memoryview) else file
        if isinstance(stream, io.TextIOBase) or not hasattr(stream, "read"):
            kind = type(file).__name__
            raise TypeError(f"give a path, bytes, or a file that is open in binary mode, not {kind}")
        self.shown_path = Path(name or _name_of(stream))
        with contextlib.ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="pagelift-")))
            self.path = folder / (DEFAULT_NAME + _safe_suffix(self.shown_path))
            with self.path.open("wb") as copy:
                copy.writelines(_content(stream, max_bytes))
            self._cleanup = cleanup.pop_all()

    def remove(self) -> None:
        self._cleanup.close()


def _name_of(stream: IO[bytes]) -> str:
    name = getattr(stream, "name", None)  # a descriptor's is a number
    return (os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "") or DEFAULT_NAME


def _safe_suffix(name: Path) -> str:
    """A web page that does not begin with a tag is known by its suffix alone."""
    return name.suffix if name.suffix[1:].isalnum() and len(name.suffix) <= MAX_SUFFIX_LENGTH else ""


def _content(stream: IO[bytes], max_bytes: int) -> Iterator[bytes]:
    """From its start, if it can seek. It stops just past the limit, by which the copy is then refused."""
    with contextlib.suppress(AttributeError, OSError):
        stream.seek(0)
    size = 0
    while size <= max_bytes and (part := stream.read(COPY_BYTES)):
        size += len(part)
        yield part
