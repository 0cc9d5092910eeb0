"""Looking at a file without parsing it. It has workers of its own, so it never waits behind a parse."""

import threading
import weakref
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import groupby, islice
from pathlib import Path

from PIL.Image import Image

from ..layout.geometry import Box
from ..layout.pixels.raster import Raster
from .document.errors import InputError, ReadError
from .document.highlight import Highlight
from .document.schema import Page
from .limits import Limits
from .page_ranges import parse_ranges, selected_in
from .readers.detection import identify
from .readers.interface import VlmNeed
from .runtime.contents import Contents
from .runtime.pool import PageWorkers
from .runtime.scheduling import PageTask

WORKERS = 2
FORECAST_BATCH = 50  # in one task, which has a page's deadline
KEPT_SECONDS = 60  # of a container's unpacked attachments, since whoever looks at a page looks at the next


class _OpenFile:
    """What was unpacked is removed once nothing refers to this, so never while a page is being drawn."""

    def __init__(self, opened: AbstractContextManager[Contents]) -> None:
        folders = ExitStack()
        self.contents = folders.enter_context(opened)
        weakref.finalize(self, folders.close)


class Inspector:
    """Each method raises `InputError`."""

    def __init__(self, limits: Limits | None = None, workers: int = WORKERS) -> None:
        self.limits = limits or Limits()
        self._workers = PageWorkers(self.limits, workers)
        self._kept: _OpenFile | None = None
        self._expiry: threading.Timer | None = None

    def page_numbers(self, path: Path, pages: str | None, password: str | None) -> list[int]:
        with self._opened(path, password) as contents:
            return self._selected(path, pages, contents)

    def page_count(self, path: Path, password: str | None, name: str | None = None) -> int:
        """`name` is the file's own, if it is kept under another."""
        with self._workers.opened(PageTask(), path, password, name) as contents:
            return contents.info.page_count

    def forecast(self, path: Path, pages: str | None, password: str | None) -> Counter[VlmNeed]:
        needs = Counter[VlmNeed]()
        with self._opened(path, password) as contents:
            for source, group in groupby(self._selected(path, pages, contents), contents.source_of):
                while run := list(islice(group, FORECAST_BATCH)):
                    try:
                        needs.update(contents.run("forecast", source, run))
                    except ReadError:  # one of these is a bad page, which need not cost the file
                        needs[VlmNeed.PERHAPS_PART] += len(run)
        return needs

    def picture(self, path: Path, number: int, longest_side: int, password: str | None = None) -> Image:
        file = self._kept_open(path, password)
        try:
            picture: Image = file.contents.run(
                "picture", file.contents.source_of(number), number, longest_side
            )
        except ReadError as error:
            raise InputError(path, error.cause, error.code) from None
        return picture

    def crops(
        self, path: Path, page: Page, boxes: list[Box], longest_side: int, password: str | None = None
    ) -> list[Image]:
        """Parts of the page, when that is drawn at so many pixels."""
        picture = self.picture(path, page.number, longest_side, password)
        raster = Raster(picture, picture.width / page.width)
        return [raster.crop(box) for box in boxes]

    def excerpt(self, path: Path, numbers: list[int], highlights: Sequence[Highlight] = ()) -> bytes:
        """A PDF of those pages, with the highlights drawn on them."""
        with self._opened(path, None) as contents:
            if not contents.info.attachments:
                return bytes(contents.run("excerpt", contents.source, numbers, highlights))
            pieces: list[bytes | None] = []
            for source, group in groupby(numbers, contents.source_of):
                run = list(group)
                own = [highlight for highlight in highlights if highlight.location.page in run]
                try:
                    pieces.append(contents.run("excerpt", source, run, own))
                except ReadError:  # it has no pages to draw
                    pieces += [None] * len(run)
            return bytes(contents.run("bind", contents.source, pieces))

    def close(self) -> None:
        self._keep(None)
        self._workers.close()

    def _kept_open(self, path: Path, password: str | None) -> _OpenFile:
        """Opening a mailbox unpacks all of it, so the last container stays open for a while."""
        file = self._kept
        if not file or file.contents.source != identify(path, password, self.limits):
            file = _OpenFile(self._opened(path, password))
        if file.contents.info.is_container:
            self._keep(file)
        return file

    def _keep(self, file: _OpenFile | None) -> None:
        self._kept = file
        if self._expiry:
            self._expiry.cancel()
        if file:
            self._expiry = expiry = threading.Timer(KEPT_SECONDS, self._keep, [None])
            expiry.daemon = True
            expiry.start()

    def _opened(self, path: Path, password: str | None) -> AbstractContextManager[Contents]:
        return self._workers.opened(PageTask(), path, password)

    def _selected(self, path: Path, pages: str | None, contents: Contents) -> list[int]:
        return selected_in(path, parse_ranges(pages), contents.info.page_count, self.limits.max_pages)
