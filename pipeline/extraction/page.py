"""From a page's survey to its blocks, asking the model only for what the survey could not give."""

from concurrent.futures import Future
from dataclasses import dataclass, field

from ...layout.geometry import Box
from ...layout.ink import Ink
from ...layout.regions import Kind
from ...vlm_engine import Answer, RequestError
from ..pages.survey import Raster, Survey, needs_eyes
from ..schema import Block, Location, Page
from . import checks
from .figures import cut_figures
from .lazy_engine import LazyEngine
from .reader import View

PAGE_MARGIN = 0.025  # of the page's long side, kept around the ink when its margins are trimmed
CROP_MARGIN = 3.0  # points
MIN_RECOVERED_CONFIDENCE = 0.8  # ink that step one passed over may be no text at all


@dataclass
class PageResult:
    """Provisional: the whole-document passes have yet to run over it."""

    page: Page
    blocks: list[Block]
    images: dict[str, bytes] = field(default_factory=dict)


def extract_page(survey: Survey, engine: LazyEngine) -> PageResult:
    page, blocks = survey.page, survey.blocks
    if survey.raster and survey.ink:
        reading = _Reading(survey, survey.raster, survey.ink, engine)
        blocks = reading.whole_page() if survey.read_whole else reading.completed(blocks)
    page.warnings += [
        f"the {block.kind} at {block.bbox} was not read; its picture and its bare text stand in"
        for block in blocks
        if needs_eyes(block)
    ]
    return PageResult(page, blocks, cut_figures(blocks, survey.raster) if survey.raster else {})


@dataclass(frozen=True)
class _Crop:
    view: View
    kind: Kind
    answer: Future[Answer] | None  # a blank crop is never sent: the model would write text for it


class _Reading:
    """The model's work on one page."""

    def __init__(self, survey: Survey, raster: Raster, ink: Ink, engine: LazyEngine) -> None:
        self._survey, self._page, self._raster, self._ink = survey, survey.page, raster, ink
        self._engine, self._reader = engine.get()

    def whole_page(self) -> list[Block]:
        blocks = self._with_unread_ink(self._step_one())
        unread = checks.unread_ink(blocks, self._ink)
        self._page.warnings += [f"what looks like text at {text.box} was not read" for text in unread]
        if self._survey.trust_passages:
            self._page.warnings += checks.disagreements(blocks, self._survey.passages)
        if not blocks:
            self._page.status = "unread"
            self._page.warnings.append("the model read nothing on this page, though it is not blank")
        return blocks

    def completed(self, blocks: list[Block]) -> list[Block]:
        """Step two for a page with a text layer: its formulas, and tables in which no grid was found."""
        crops = [self._ask(block.bbox, block.kind) if needs_eyes(block) else None for block in blocks]
        completed = []
        for block, crop in zip(blocks, crops, strict=True):
            read = self._blocks_of(crop) if crop else []
            completed.append(read[0].model_copy(update={"label": block.label}) if read else block)
        return completed

    def _step_one(self) -> list[Block]:
        extent = self._ink.extent or self._survey.box
        view = self._view(extent.grown(PAGE_MARGIN * max(self._page.width, self._page.height)))
        answer = self._await(self._engine.submit(self._reader.page_request(view, self._passages(view))))
        if answer and answer.finish_reason != "stop":
            cause = "began to loop" if answer.finish_reason == "loop" else "ran too long"
            self._page.warnings.append(
                f"the model's reading {cause} and was cut; the rest was read from crops"
            )
        return checks.grounded(self._reader.page_blocks(view, answer), self._ink) if answer else []

    def _with_unread_ink(self, blocks: list[Block]) -> list[Block]:
        """Step two for a page read from pixels: the writing that step one passed over."""
        crops = [self._ask(text.box, Kind.PARAGRAPH) for text in checks.unread_ink(blocks, self._ink)]
        blocks = list(blocks)
        for crop in crops:
            found = [
                _as_body(block)
                for block in checks.grounded(self._blocks_of(crop), self._ink)
                if block.confidence >= MIN_RECOVERED_CONFIDENCE
            ]
            place = _place_among(blocks, crop.view.location.bbox)
            blocks[place:place] = found
        return blocks

    def _view(self, box: Box) -> View:
        box = box.clipped(self._survey.box)
        return View(Location(page=self._page.number, bbox=box), self._raster.crop(box), self._ink.within(box))

    def _passages(self, view: View) -> list[str]:
        return [passage.text for passage in self._survey.passages if passage.box.touches(view.location.bbox)]

    def _ask(self, box: Box, kind: Kind) -> _Crop:
        view = self._view(box.grown(CROP_MARGIN))
        if not view.writing.characters:
            return _Crop(view, kind, None)
        return _Crop(
            view, kind, self._engine.submit(self._reader.crop_request(view, kind, self._passages(view)))
        )

    def _blocks_of(self, crop: _Crop) -> list[Block]:
        answer = self._await(crop.answer) if crop.answer else None
        return self._reader.crop_blocks(crop.view, crop.kind, answer) if answer else []

    def _await(self, answer: Future[Answer]) -> Answer | None:
        try:
            return answer.result()
        except RequestError as error:
            self._page.warnings.append(f"the model refused a part of this page: {error}")
            return None


def _as_body(block: Block) -> Block:
    """The edge of a crop is not the edge of the page, whatever the model took it for."""
    return block.model_copy(update={"kind": Kind.PARAGRAPH}) if block.kind.is_furniture else block


def _place_among(blocks: list[Block], box: Box) -> int:
    """After the nearest block above it in its column, else before the nearest below, else last."""
    column = [
        i for i, block in enumerate(blocks) if not block.kind.is_furniture and block.bbox.clipped(box).width
    ]
    if above := [i for i in column if blocks[i].bbox.centre[1] < box.centre[1]]:
        return max(above, key=lambda i: blocks[i].bbox.y1) + 1
    return min(column, key=lambda i: blocks[i].bbox.y0, default=len(blocks))
