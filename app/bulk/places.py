"""Where inputs and results are: on a disk, or at a URL that fsspec knows. Either is named by a string."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...pipeline import ErrorCode, InputError, Limits
from ...pipeline.disk import expand_home
from ...pipeline.readers.detection import check_size
from ...pipeline.saved import content_of

STANDARD = "-"  # standard input or output
COPY_CHUNK_BYTES = 2**22
REQUESTS_AT_ONCE = 32  # to an object store

# fsspec chains protocols with `::`, as in `simplecache::s3://`. Alone, `::` is part of a file's name.
_URL = re.compile(r"([a-z][a-z0-9+.-]+::)*[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def is_url(place: str) -> bool:
    return bool(_URL.match(place))


def typed_place(text: str) -> str:
    """A place as a person typed it, with `~` expanded."""
    return text if is_url(text) else expand_home(text)


def absolute(place: str) -> str:
    return place if place == STANDARD or is_url(place) else str(Path(place).absolute())


def joined(place: str, name: str) -> str:
    return f"{place.rstrip('/')}/{name}"


def remote(url: str) -> tuple[Any, str]:
    """The URL's fsspec file system, and its path in that system."""
    from fsspec import url_to_fs  # slow to import

    system, path = url_to_fs(url, use_listings_cache=False)
    return system, path


@contextmanager
def remote_errors() -> Iterator[None]:
    """Turn the errors of any store's client into `OSError`."""
    try:
        yield
    except (OSError, InputError):
        raise
    except Exception as error:
        raise OSError(" ".join(str(error).split()) or type(error).__name__) from error


def cause_of(error: OSError) -> str:
    if error.strerror:
        return error.strerror
    return "it is not there" if isinstance(error, FileNotFoundError) else str(error)


def code_of(error: OSError) -> ErrorCode:
    return ErrorCode.FILE_NOT_FOUND if isinstance(error, FileNotFoundError) else ErrorCode.FILE_UNREADABLE


@remote_errors()
def read_bytes(place: str) -> bytes:
    if not is_url(place):
        return Path(place).read_bytes()
    system, path = remote(place)
    return bytes(system.cat_file(path))


def content_at(place: str) -> bytes:
    """Empty if there is no such file. A store that does not answer raises `OSError`."""
    if not is_url(place):
        return content_of(Path(place))
    try:
        return read_bytes(place)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return b""


@remote_errors()
def names_in(folder: str) -> list[str]:
    """Empty if there is no such folder."""
    try:
        if not is_url(folder):
            return sorted(path.name for path in Path(folder).iterdir())
        system, root = remote(folder)
        return sorted(path.rstrip("/").rpartition("/")[2] for path in system.ls(root, detail=False))
    except (FileNotFoundError, NotADirectoryError):
        return []


@contextmanager
def on_disk(place: str, name: str, limits: Limits) -> Iterator[Path]:
    """The file itself if it is local, or else a temporary copy. Raises `InputError`."""
    if place != STANDARD and not is_url(place):
        yield Path(place)
        return
    with tempfile.TemporaryDirectory(prefix="pagelift-") as scratch:
        copy = Path(scratch, name)
        try:
            if place == STANDARD:
                _copy_standard_input(copy, limits)
            else:
                _download(place, copy, limits)
        except OSError as error:
            cause = f"it cannot be fetched ({cause_of(error)}); check its address and rights"
            raise InputError(copy, cause, code_of(error)) from None
        yield copy


@remote_errors()
def _download(url: str, copy: Path, limits: Limits) -> None:
    system, path = remote(url)
    check_size(copy, system.size(path) or 0, limits)
    system.get_file(path, os.fspath(copy))


def _copy_standard_input(copy: Path, limits: Limits) -> None:
    with copy.open("wb") as file:
        while part := sys.stdin.buffer.read(COPY_CHUNK_BYTES):
            file.write(part)
            check_size(copy, file.tell(), limits)


def make_parent(system: Any, path: str) -> None:
    """Make a path's folder, except in an object store, where `makedirs` would create a bucket."""
    if not system.async_impl:
        system.makedirs(path.rpartition("/")[0], exist_ok=True)
