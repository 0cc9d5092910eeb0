"""Files on a disk: paths as people type them, locks between processes, and syncing."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


def expand_home(path: str | os.PathLike[str]) -> str:
    """Expand `~` as a shell does. A name such as `~$draft.pdf` stays as it is."""
    return os.path.expanduser(path)  # noqa: PTH111 (`Path.expanduser` raises on such a name)


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and wait until no other thread or process holds its lock. It is not reentrant."""
    make_folder(folder)
    with _opened(folder) as descriptor:
        with contextlib.suppress(OSError):  # some network disks cannot lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def make_folder(folder: Path) -> None:
    """Make a folder and its parents, and sync the new names."""
    if folder.is_dir():
        return
    make_folder(folder.parent)
    folder.mkdir(exist_ok=True)
    sync_folder(folder.parent)


def sync_file(path: Path) -> None:
    with _opened(path) as descriptor:
        os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # some disks cannot sync a folder
        sync_file(folder)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
