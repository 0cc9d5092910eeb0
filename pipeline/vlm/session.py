"""Showing parts of one page to the model."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace

from ...layout.geometry import Box
from ...layout.regions import Kind
from ...vlm_engine import Answer, Request, RequestError, Sampling
from ..document.schema import Block, Location
from ..routing.analysis import PageAnalysis, Passage
from ..runtime.scheduling import POLL_SECONDS, PageTask
from .lazy_engine import LazyEngine
from .protocols.interface import Crop, View
from .verify import ink_checks

CROP_MARGIN = 0.3  # in type sizes
NO_REPEATS = Sampling(no_repeat_ngram_size=32)


class VlmSession:
    def __init__(self, analysis: PageAnalysis, engine: LazyEngine, task: PageTask) -> None:
        assert analysis.raster and analysis.ink
        self.analysis, self.raster, self.ink = analysis, analysis.raster, analysis.ink
        self._lazy_engine, self._task = engine, task
        self._engine, self.protocol = engine.get()

    def turned(self, clockwise: float) -> "VlmSession":
        return VlmSession(self.analysis.turned(clockwise), self._lazy_engine, self._task)

    def view(self, box: Box, only: list[Box] | None = None, draft: Sequence[Passage] = ()) -> View:
        """With `only`, the rest of `box` is bare paper."""
        box = box.clipped(self.analysis.box)
        raster, ink = (self.raster.only(only), self.ink.only(only)) if only else (self.raster, self.ink)
        passages = [p for p in draft or self.analysis.passages if any(map(p.box.touches, only or [box]))]
        location = Location(page=self.analysis.page.number, bbox=box)
        return View(location, raster.crop(box), ink.part(box), passages, box == self.analysis.box)

    def read_pages(self, views: list[View]) -> list[list[Block]]:
        return [
            ink_checks.grounded(blocks, self.ink) for blocks in self.protocol.read_pages(views, self._ask)
        ]

    def read_crops(
        self, wanted: list[tuple[Box, Kind]], draft: Sequence[Passage] = (), bans_repeats: bool = False
    ) -> list[Block | None]:
        margin = CROP_MARGIN * (self.ink.type_size or 0)
        crops = [Crop(self.view(box.grown(margin), draft=draft), kind) for box, kind in wanted]
        inked = [crop for crop in crops if crop.view.ink.characters]  # it would write text for a blank one
        readings = iter(
            self.protocol.read_crops(inked, self._ask_without_repeats if bans_repeats else self._ask)
        )
        return [next(readings) if crop.view.ink.characters else None for crop in crops]

    def _ask_without_repeats(self, requests: list[Request]) -> list[Answer | None]:
        return self._ask([replace(request, sampling=NO_REPEATS) for request in requests])

    def _ask(self, requests: list[Request]) -> list[Answer | None]:
        self._task.check()
        futures = [
            self._engine.submit(replace(request, priority=self._task.priority)) for request in requests
        ]
        try:
            while wait(futures, POLL_SECONDS).not_done:
                self._task.check()
        finally:
            for future in futures:  # of a page that is no longer wanted
                future.cancel()
        return [self._answer(future) for future in futures]

    def _answer(self, answer: Future[Answer]) -> Answer | None:
        try:
            return answer.result()
        except RequestError as error:
            self.analysis.warn(f"the model refused a part of this page: {error}")
            return None
