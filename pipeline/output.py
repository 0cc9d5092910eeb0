"""Writing a result atomically: each file is there whole or not at all."""

import contextlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from .disk import locked, sync_file, sync_folder
from .document.image_paths import IMAGES
from .options import RenderOptions
from .render.formats import ALWAYS_SAVED, FORMATS, Renderable, format_named
from .saved import are_chunks, content_of, inventory_of

STAGING = ".staging-"
MAX_NAME_BYTES = 200  # leaves room for a suffix within the usual limit of 255
# A result's Markdown is dated exactly this much after its JSON, which shows later that neither was edited.
SEAL_NANOSECONDS = 1000


def stem_of(file_name: str) -> str:
    """The name of a file's result, without a suffix."""
    stem = os.fsencode(PurePosixPath(file_name).stem)[:MAX_NAME_BYTES].decode(errors="ignore")
    return stem if stem.strip(". ") else "document"


def result_files(
    document: Renderable,
    images: Mapping[str, bytes],
    stem: str,
    formats: Iterable[str],
    options: RenderOptions,
) -> dict[str, bytes]:
    """A result's files, in the order in which they must be written.

    The JSON is first, since it shows that the others are Pagelift's. The Markdown is last: its presence marks
    a complete result.
    """
    texts = {}
    for name in (*ALWAYS_SAVED, *formats):
        each = format_named(name)
        texts[stem + each.suffix] = each.render(document, options).encode()
    first = {f"{stem}.json": texts.pop(f"{stem}.json")}
    last = {f"{stem}.md": texts.pop(f"{stem}.md")}
    return {**first, **images, **texts, **last}


def write_result(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Write `result_files` over whatever has their names, and return the path of the Markdown.

    An earlier result's other images and chunks are deleted. No other file is.
    """
    markdown = folder / list(files)[-1]
    with locked(folder):
        inventory = inventory_of(content_of(markdown.with_suffix(".json")))
        earlier = inventory.images if inventory else set()
        chunks = markdown.stem + FORMATS["chunks"].suffix
        if inventory and are_chunks(content_of(folder / chunks)):
            earlier.add(chunks)
        replace_files(folder, files.items(), deleted_first=[markdown.name, *earlier])
    return markdown


def write_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with locked(folder):
        replace_files(folder, files)


def replace_files(
    folder: Path, files: Iterable[tuple[str, bytes]], deleted_first: Iterable[str] = ()
) -> None:
    """Stage all files, then move them into place in the order given. The folder must be `locked`."""
    (folder / IMAGES).mkdir(exist_ok=True)
    for leftover in filter(is_staging, folder.glob(f"{STAGING}*")):  # of a run that was killed
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=STAGING, dir=folder) as staging:
        staged = _stage(Path(staging), files)
        for path in deleted_first:
            (folder / path).unlink(missing_ok=True)
        for path, file in staged.items():
            file.replace(folder / path)
    for parent in {folder, *((folder / path).parent for path in staged)}:
        sync_folder(parent)


def is_staging(folder: Path) -> bool:
    """Whether it has the name and the content of a staging folder."""
    if not re.fullmatch(rf"{re.escape(STAGING)}\w{{8}}", folder.name):
        return False
    try:
        return all(file.name.isdigit() for file in folder.iterdir())
    except OSError:
        return False


def _stage(staging: Path, files: Iterable[tuple[str, bytes]]) -> dict[str, Path]:
    now = time.time_ns()
    staged = {}
    for index, (path, content) in enumerate(files):
        file = staging / str(index)
        file.write_bytes(content)
        changed = now + SEAL_NANOSECONDS if path.endswith(".md") else now
        with contextlib.suppress(OSError):  # some disks do not let times be set
            os.utime(file, ns=(changed, changed))
        staged[path] = file
    for file in staged.values():
        sync_file(file)
    return staged


def read_images(folder: Path, paths: list[str]) -> dict[str, bytes]:
    return {path: (folder / path).read_bytes() for path in paths if (folder / path).is_file()}
