"""Where inputs and results are: on a disk, or at a URL that fsspec knows. Either is named by a string."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...pipeline import InputError, Limits
from ...pipeline.document.image_paths import IMAGE_PATH
from ...pipeline.readers.detection import check_size
from ...pipeline.render.formats import file_names

STANDARD = "-"  # input or output
COPIED_BYTES = 2**22

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+(://|::)")


def is_url(place: str) -> bool:
    return bool(_URL.match(place))


def joined(place: str, name: str) -> str:
    return f"{place.rstrip('/')}/{name}"


def remote(url: str) -> tuple[Any, str]:
    """Its file system, and its path there."""
    from fsspec import url_to_fs  # slow to import

    system, path = url_to_fs(url, use_listings_cache=False)
    return system, path


@contextmanager
def remote_errors() -> Iterator[None]:
    """Each store's client has errors of its own kinds. They all become `OSError`."""
    try:
        yield
    except (OSError, InputError):
        raise
    except Exception as error:
        raise OSError(" ".join(str(error).split()) or type(error).__name__) from error


def cause_of(error: OSError) -> str:
    return error.strerror or ("it is not there" if isinstance(error, FileNotFoundError) else str(error))


@contextmanager
def on_disk(place: str, name: str, limits: Limits) -> Iterator[Path]:
    """The file itself, or a copy that lasts as long as this. Raises `InputError`."""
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
            raise InputError(
                copy, f"it cannot be fetched ({cause_of(error)}); check its address and rights"
            ) from None
        yield copy


@remote_errors()
def _download(url: str, copy: Path, limits: Limits) -> None:
    system, path = remote(url)
    check_size(copy, system.size(path) or 0, limits)
    system.get_file(path, os.fspath(copy))


def _copy_standard_input(copy: Path, limits: Limits) -> None:
    with copy.open("wb") as file:
        while part := sys.stdin.buffer.read(COPIED_BYTES):
            file.write(part)
            check_size(copy, file.tell(), limits)


def make_parent(system: Any, path: str) -> None:
    """An object store has no folders, and would take this as a wish for a new bucket."""
    if not system.async_impl:
        system.makedirs(path.rpartition("/")[0], exist_ok=True)


@contextmanager
def result_folder(place: str) -> Iterator[Path]:
    """A folder to save into. For a URL it is then uploaded, as carefully as a disk is written."""
    if not is_url(place):
        yield Path(place)
        return
    with tempfile.TemporaryDirectory(prefix="pagelift-") as scratch:
        yield (folder := Path(scratch, place.rpartition("/")[2]))
        _upload(folder, place)


@remote_errors()
def _upload(folder: Path, url: str) -> None:
    (system, root), markdown = remote(url), f"{folder.name}.md"
    ours = file_names(folder.name)
    earlier = [path.removeprefix(f"{root}/") for path in system.find(root, maxdepth=2)]
    replaced = [name for name in earlier if name in ours or re.match(IMAGE_PATH, name)]
    for name in sorted(replaced, key=lambda name: name != markdown):
        system.rm_file(f"{root}/{name}")
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    for name in sorted(names, key=lambda name: name == markdown):
        make_parent(system, f"{root}/{name}")
        system.put_file(os.fspath(folder / name), f"{root}/{name}")
