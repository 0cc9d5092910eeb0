"""Writing a result atomically: each file is there whole or not at all."""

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
    """The name of a file's result, without a suffix."""
    stem = os.fsencode(PurePosixPath(file_name).stem)[:MAX_NAME_BYTES].decode(errors="ignore")
    return stem if stem.strip(". ") else "document"


def write_result(folder: Path, by_suffix: Mapping[str, str | None], images: Mapping[str, bytes]) -> Path:
    """Write a result's texts and images, and return the path of the last text, the Markdown.

    That text is deleted first and written last: its presence marks a complete result. A suffix with None
    is not written, and an earlier run's file of that name is deleted.
    """
    texts = {folder.resolve().name + suffix: text for suffix, text in by_suffix.items()}
    encoded = ((path, text.encode()) for path, text in texts.items() if text is not None)
    write_files(folder, chain(images.items(), encoded), removed_first=reversed(texts))
    _delete_stale_images(folder, images)
    return folder / list(texts)[-1]


def _delete_stale_images(folder: Path, current: Mapping[str, bytes]) -> None:
    """Delete an earlier run's images. Files that Pagelift did not name stay."""
    for image in (folder / IMAGES).iterdir():
        path = f"{IMAGES}/{image.name}"
        if re.match(IMAGE_PATH, path) and path not in current:
            image.unlink()


def write_files(folder: Path, files: Iterable[tuple[str, bytes]], removed_first: Iterable[str] = ()) -> None:
    """Write all files to a staging folder, then move them into place in the order given."""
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
