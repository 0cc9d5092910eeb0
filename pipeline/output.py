"""Writing a result so that each part is there whole or not at all."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path, PurePosixPath

from .document.image_paths import IMAGE_PATH, IMAGES

STAGING = ".staging-"
MAX_NAME_BYTES = 200  # leaves room for a suffix within the usual limit of 255


def stem_of(file_name: str) -> str:
    """What a file's result is called."""
    stem = os.fsencode(PurePosixPath(file_name).stem)[:MAX_NAME_BYTES].decode(errors="ignore")
    return stem if stem.strip(". ") else "document"


def write_result(folder: Path, by_suffix: Mapping[str, str | None], images: Mapping[str, bytes]) -> Path:
    """The last text goes first and comes back last, so that it vouches for the rest.

    An earlier run's text that now has None would no longer match, and is removed.
    """
    texts = {folder.resolve().name + suffix: text for suffix, text in by_suffix.items()}
    files = chain(images.items(), ((path, text.encode()) for path, text in texts.items() if text is not None))
    write_files(folder, files, removed_first=reversed(texts))
    for image in (folder / IMAGES).iterdir():  # an earlier run's figures go; anyone else's files stay
        if re.match(IMAGE_PATH, path := f"{IMAGES}/{image.name}") and path not in images:
            image.unlink()
    return folder / list(texts)[-1]


def write_files(folder: Path, files: Iterable[tuple[str, bytes]], removed_first: Iterable[str] = ()) -> None:
    """All are staged before any is put in place, in the order given."""
    (folder / IMAGES).mkdir(parents=True, exist_ok=True)
    for leftover in folder.glob(f"{STAGING}*"):  # of a run that was killed
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=STAGING, dir=folder) as staging:
        staged = {}
        for index, (path, content) in enumerate(files):
            staged[path] = Path(staging, str(index))
            staged[path].write_bytes(content)
        for path in removed_first:
            (folder / path).unlink(missing_ok=True)
        for path, file in staged.items():
            file.replace(folder / path)


def read_images(folder: Path, paths: list[str]) -> dict[str, bytes]:
    return {path: (folder / path).read_bytes() for path in paths if (folder / path).is_file()}
