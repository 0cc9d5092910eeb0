"""From the paths on a command line to files, each with a result folder of its own."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..pipeline import InputError
from ..pipeline.inputs import SUFFIXES
from ..pipeline.output import IMAGES

MAX_NAME_BYTES = 200  # leaves room for a suffix within the usual limit of 255


class Job(NamedTuple):
    path: Path
    folder: Path | None  # None prints the Markdown


def find_jobs(inputs: list[Path], output: Path | None) -> Iterator[Job | InputError]:
    """A folder's tree is mirrored in the output. Equal stems are told apart as `name` and `name-2`."""
    taken: set[str] = set()
    for given in dict.fromkeys(inputs):
        is_folder = os.path.isdir(given)  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)
        files = list(_documents_in(given)) if is_folder else [given]
        if not files:
            yield InputError(given, "this folder holds no PDF or image; check the path")
        for path in files:
            inside = path.parent.relative_to(given) if is_folder else Path()
            yield Job(path, output and output / _free_name(inside, path, taken))


def name_jobs(files: list[Path], output: Path | None) -> list[Job]:
    taken: set[str] = set()
    return [Job(path, output and output / _free_name(Path(), path, taken)) for path in dict.fromkeys(files)]


def _documents_in(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if not _is_our_images_folder(Path(root)):
            documents = (name for name in names if Path(name).suffix.lower() in SUFFIXES)
            yield from (Path(root, name) for name in sorted(documents) if not name.startswith("."))


def _is_our_images_folder(folder: Path) -> bool:
    """The figures of an earlier run are no input."""
    result = folder.parent
    return folder.name == IMAGES and all(
        (result / f"{result.name}{end}").exists() for end in (".md", ".json")
    )


def _free_name(inside: Path, path: Path, taken: set[str]) -> Path:
    stem = os.fsencode(path.stem)[:MAX_NAME_BYTES].decode(errors="ignore")
    stem = stem if stem.strip(".") else "document"
    names = (inside / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
    name = next(name for name in names if str(name).casefold() not in taken)  # some disks ignore case
    taken.add(str(name).casefold())
    return name
