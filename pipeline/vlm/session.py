"""Showing parts of one page to the VLM."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import NamedTuple

from ...layout.geometry import Box
from ...layout.regions import Kind
from ...vlm_engine import Answer, Request, RequestError, Sampling
from ..document.findings import FindingCode
from ..document.schema import Block, Location
from ..routing.analysis import PageAnalysis, Reason
from ..runtime.scheduling import POLL_SECONDS, PageTask
from .blocks import draft_block
from .lazy_engine import LazyEngine
from .protocols.interface import Ask, Crop, View
from .verify.ink_checks import grounded

CROP_MARGIN = 0.3  # in type sizes
INLINE_MARGIN = 0.08  # likewise; more would show the lines above and below
SCRIPT_REACH = 0.2  # likewise, from a line's box to the middle of a script that stands out of it
NO_REPEATS = Sampling(no_repeat_ngram_size=32)


class FormulaDraft(NamedTuple):
    box: Box
    latex: str


class VlmSession:
    def __init__(self, analysis: PageAnalysis, engine: LazyEngine, task: PageTask) -> None:
        assert analysis.raster and analysis.vlm_work
        self.analysis = analysis
        self.raster = analysis.raster
        self.work = analysis.vlm_work
        self.ink = analysis.vlm_work.ink
        self._lazy_engine = engine
        self._task = task
        self._engine, self.protocol = engine.get()

    def rotated(self, clockwise: float) -> "VlmSession":
        return VlmSession(self.analysis.rotated(clockwise), self._lazy_engine, self._task)

    def pending(self, reason: Reason) -> list[Box]:
        """The regions that the page's route has left to the VLM for this reason."""
        return [region.box for region in self.work.regions if region.reason is reason]

    def view(self, box: Box, only: list[Box] | None = None, draft: Sequence[Block] = ()) -> View:
        """With `only`, the rest of `box` is bare paper."""
        box = box.clipped(self.analysis.box)
        raster = self.raster.only(only) if only else self.raster
        ink = self.ink.only(only) if only else self.ink
        return View(
            location=Location(page=self.analysis.page.number, bbox=box),
            image=raster.crop(box),
            ink=ink.part(box),
            draft=[
                block for block in draft or self.work.witness if any(map(block.bbox.touches, only or [box]))
            ],
            is_whole_page=box == self.analysis.box,
        )

    def read_pages(self, views: list[View]) -> list[list[Block]]:
        return [grounded(blocks, self.ink) for blocks in self.protocol.read_pages(views, self._ask)]

    def read_crops(
        self, wanted: list[tuple[Box, Kind]], draft: Sequence[Block] = (), bans_repeats: bool = False
    ) -> list[Block | None]:
        margin = CROP_MARGIN * (self.ink.type_size or 0)
        crops = [Crop(self.view(box.grown(margin), draft=draft), kind) for box, kind in wanted]
        return self._read(crops, self._ask_without_repeats if bans_repeats else self._ask)

    def read_formulas(self, drafts: list[FormulaDraft]) -> list[Block | None]:
        """Those that stand among other text, which the model is not shown."""
        size = self.ink.type_size or 0
        crops = []
        for box, latex in drafts:
            draft = draft_block(latex, Location(page=self.analysis.page.number, bbox=box))
            inked = Box.around([box, self.ink.part(box.grown(SCRIPT_REACH * size)).extent or box])
            view = self.view(inked.grown(CROP_MARGIN * size), [inked.grown(INLINE_MARGIN * size)], [draft])
            crops.append(Crop(view, Kind.FORMULA))
        return self._read(crops, self._ask)

    def _read(self, crops: list[Crop], ask: Ask) -> list[Block | None]:
        inked = [crop for crop in crops if crop.view.ink.characters]  # it would invent text for a blank one
        readings = iter(self.protocol.read_crops(inked, ask))
        return [next(readings) if crop.view.ink.characters else None for crop in crops]

    def _ask_without_repeats(self, requests: list[Request]) -> list[Answer | None]:
        return self._ask([replace(request, sampling=NO_REPEATS) for request in requests])

    def _ask(self, requests: list[Request]) -> list[Answer | None]:
        self._task.raise_if_cancelled()
        futures = [self._engine.submit(replace(each, priority=self._task.priority)) for each in requests]
        try:
            while wait(futures, POLL_SECONDS).not_done:
                self._task.raise_if_cancelled()
        finally:
            for future in futures:  # of a page that is no longer wanted
                future.cancel()
        return [self._answer(future) for future in futures]

    def _answer(self, answer: Future[Answer]) -> Answer | None:
        try:
            return answer.result()
        except RequestError as error:
            self.analysis.report(FindingCode.MODEL_REFUSED, f"the model refused a part of this page: {error}")
            return None
