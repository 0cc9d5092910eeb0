"""Writing a result on a disk or in a store, without harming a file that Pagelift did not write."""

import contextlib
import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple, get_args

from ...pipeline import Document, TableFormat
from ...pipeline.disk import locked
from ...pipeline.document.image_paths import IMAGE_PATH, IMAGES
from ...pipeline.output import SEAL_NANOSECONDS, deletion_order, needs_receipt, replace_files
from ...pipeline.render.formats import FORMATS, vouched_names
from ...pipeline.saved import RECEIPT, are_chunks, decoded, inventory_of, receipted_files
from .places import content_at, is_url, joined, make_parent, remote, remote_errors

NANOSECONDS = 10**9
# Files that were changed within this time of each other were written, or copied, together.
TOGETHER_SECONDS = 10


class Period(NamedTuple):
    """In seconds since the epoch."""

    start: float
    end: float


class OutputTaken(Exception):
    """Writing a result would replace a person's own work. The message gives cause and remedy."""


class ResultFolder:
    """`written` is when, by the manifest, its earlier result was written."""

    def __init__(self, place: str, written: Period | None = None) -> None:
        self._place = place
        self._written = written
        self.stem = place.rpartition("/")[2] if is_url(place) else Path(os.path.realpath(place)).name
        self._json = f"{self.stem}.json"
        self._markdown = f"{self.stem}.md"

    def check(self, names: Iterable[str]) -> None:
        """Raise `OutputTaken` if one of these files is there and is not Pagelift's. It writes nothing."""
        if is_url(self._place) or os.path.lexists(self._place):
            with self._lock():
                present = self._present()
                own = self._own(present)
                for name in names:
                    if name in present and name not in own:
                        raise self._taken(name)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Replace the earlier result by these `result_files`. Raises `OutputTaken` or `OSError`."""
        with self._lock():
            present = self._present()
            own = self._own(present)
            for name in files:
                is_foreign = name in present and name not in own
                if is_foreign and (needs_receipt(name, self.stem) or self._read(name) != files[name]):
                    raise self._taken(name)
            deleted = deletion_order(own - {self._json})  # the JSON stays until it is replaced
            if is_url(self._place):
                self._upload(files, deleted)
            else:
                replace_files(Path(self._place), files.items(), deleted)

    def _lock(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext() if is_url(self._place) else locked(Path(self._place))

    def _present(self) -> dict[str, int]:
        """When each file that could be a result's was changed, in nanoseconds. In a store, always 0."""
        if is_url(self._place):
            with remote_errors():
                system, root = remote(self._place)
                return {path.removeprefix(f"{root}/"): 0 for path in system.find(root, maxdepth=2)}
        folder = Path(self._place)
        paths = [*folder.glob(f"{glob.escape(self.stem)}.*"), *folder.glob(f"{IMAGES}/page-*")]
        # By name too, for a disk that ignores case.
        paths += [folder / RECEIPT, *(folder / f"{self.stem}{each.suffix}" for each in FORMATS.values())]
        return {
            path.relative_to(folder).as_posix(): path.lstat().st_mtime_ns
            for path in paths
            if os.path.lexists(path)
        }

    def _own(self, present: Mapping[str, int]) -> set[str]:
        """The files that Pagelift wrote, and that nobody has edited as far as can be told."""
        receipted = receipted_files(self._read) | {RECEIPT} if RECEIPT in present else set()
        return receipted.intersection(present) | self._vouched(present)

    def _vouched(self, present: Mapping[str, int]) -> set[str]:
        """Those of them that need no receipt."""
        content = self._read(self._json) if self._json in present else b""
        inventory = inventory_of(content)
        if inventory is None:
            return {name for name, changed in present.items() if self._is_in_manifest(name, changed)}
        candidates = inventory.images
        chunks = self.stem + FORMATS["chunks"].suffix
        if chunks in present and are_chunks(self._read(chunks)):
            candidates.add(chunks)
        latest = present[self._json] + TOGETHER_SECONDS * NANOSECONDS
        own = {name for name in candidates if name in present and present[name] <= latest}
        own.add(self._json)
        if self._markdown in present:
            gap = present[self._markdown] - present[self._json]
            # Release 0.1.0 set no seal, and rendered some documents differently.
            is_released = inventory.needs_review is None and abs(gap) <= TOGETHER_SECONDS * NANOSECONDS
            if gap == SEAL_NANOSECONDS or is_released or self._read(self._markdown) in _renderings(content):
                own.add(self._markdown)
        return own

    def _is_in_manifest(self, name: str, changed: int) -> bool:
        """For a result that has lost its JSON: whether the file dates from the run that wrote the result."""
        if self._written is None:
            return False
        is_named_by_us = name in vouched_names(self.stem) or re.match(IMAGE_PATH, name)
        return bool(is_named_by_us) and self._written.start <= changed / NANOSECONDS <= self._written.end

    def _read(self, name: str) -> bytes:
        return content_at(joined(self._place, name))

    def _taken(self, name: str) -> OutputTaken:
        return OutputTaken(
            f"{joined(self._place, name)} was not written by Pagelift, or its result has been edited since; "
            "move or delete that file, or choose another --output"
        )

    @remote_errors()
    def _upload(self, files: Mapping[str, bytes], deleted_first: list[str]) -> None:
        system, root = remote(self._place)
        for name in deleted_first:
            system.rm_file(f"{root}/{name}")
        for name, content in files.items():
            make_parent(system, f"{root}/{name}")
            system.pipe_file(f"{root}/{name}", content)


def _renderings(saved: bytes) -> Iterator[bytes]:
    """Each Markdown that a saved document can give."""
    try:
        document = Document.model_validate_json(decoded(saved))
    except ValueError:
        return
    for page_markers, tables in product((False, True), get_args(TableFormat)):
        yield document.to_markdown(page_markers=page_markers, tables=tables).encode()
