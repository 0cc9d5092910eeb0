"""Writing a result atomically: each file is there whole or not at all."""

import contextlib
import errno
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from .disk import locked, sync_file, sync_folder
from .document.image_paths import IMAGES
from .render.formats import ALWAYS_SAVED, FORMATS, RenderRequest, format_named, vouched_names
from .saved import RECEIPT, are_chunks, content_of, inventory_of, receipt_for, receipted_files

STAGING = ".staging-"
MAX_NAME_BYTES = 200  # leaves room for a suffix within the usual limit of 255
# A result's Markdown is dated exactly this much after its JSON, which shows later that neither was edited.
SEAL_NANOSECONDS = 1000


def stem_of(file_name: str) -> str:
    """The name of a file's result, without a suffix."""
    stem = os.fsencode(PurePosixPath(file_name).stem)[:MAX_NAME_BYTES].decode(errors="ignore")
    return stem if stem.strip(". ") else "document"


def result_files(request: RenderRequest, stem: str, formats: Iterable[str] = ()) -> dict[str, bytes]:
    """A result's files, in the order in which they must be written.

    The JSON and the receipt are first, since they show that the others are Pagelift's. The Markdown is last:
    its presence marks a complete result.
    """
    files: dict[str, bytes] = {}
    for name in dict.fromkeys((*ALWAYS_SAVED, *formats)):
        files |= format_named(name, request.original is not None).files(request, stem)
    first = {f"{stem}.json": files.pop(f"{stem}.json")}
    if request.options.later_choices or any(needs_receipt(name, stem) for name in files):
        first[RECEIPT] = receipt_for(files)
    last = {f"{stem}.md": files.pop(f"{stem}.md")}
    images = {} if request.options.images == "omit" else request.document.images
    return {**first, **images, **files, **last}


def write_result(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Write `result_files`, delete an earlier result's other files, and return the path of the Markdown.

    Raises `FileExistsError` rather than replace a file such as `<name>.pdf` that Pagelift did not write.
    """
    markdown = folder / list(files)[-1]
    with locked(folder):
        inventory = inventory_of(content_of(markdown.with_suffix(".json")))
        earlier = receipted_files(lambda name: content_of(folder / name))
        for name in files.keys() - earlier:
            path = folder / name
            if needs_receipt(name, markdown.stem) and os.path.lexists(path):
                cause = "Pagelift did not write this file, or it was edited; move it, or save elsewhere"
                raise FileExistsError(errno.EEXIST, cause, str(path))
        if inventory:
            earlier |= inventory.images
        chunks = markdown.stem + FORMATS["chunks"].suffix
        if inventory and are_chunks(content_of(folder / chunks)):
            earlier.add(chunks)
        replace_files(folder, files.items(), deletion_order({markdown.name, *earlier}))
    return markdown


def needs_receipt(name: str, stem: str) -> bool:
    """Such a file is never replaced without one, even by its equal: it would then pass for Pagelift's."""
    return not name.startswith(f"{IMAGES}/") and name not in (RECEIPT, *vouched_names(stem))


def deletion_order(names: Iterable[str]) -> list[str]:
    """The Markdown is first, since it marks a complete result. The receipt outlasts its files."""
    return sorted(names, key=lambda name: (not name.endswith(".md"), name == RECEIPT))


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
