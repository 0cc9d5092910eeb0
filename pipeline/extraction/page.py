"""From a page's survey to its blocks, asking the model only for what the survey could not give."""

from concurrent.futures import Future
from dataclasses import dataclass, field

from ...layout.geometry import Box
from ...layout.ink import Ink, merged
from ...layout.regions import Kind
from ...layout.turn import Turn
from ...vlm_engine import Answer, Request, RequestError
from ..pages.survey import Raster, Survey, needs_eyes
from ..passes.furniture import margin_of
from ..schema import Block, Location, Page, Span
from . import checks
from .coverage import layer_coverage
from .figures import cut_figures
from .layer_checks import checked_formula, checked_table
from .lazy_engine import LazyEngine
from .reader import View

CROP_MARGIN = 3.0  # points
MIN_RECOVERED_CONFIDENCE = 0.8  # ink that step one passed over may be no text at all
CUT_SHORT = {"loop": "began to loop", "length": "ran too long"}


@dataclass
class PageResult:
    """Provisional: the whole-document passes have yet to run over it."""

    page: Page
    turn: Turn
    blocks: list[Block]
    images: dict[str, bytes] = field(default_factory=dict)


def extract_page(survey: Survey, engine: LazyEngine) -> PageResult:
    page, blocks = survey.page, survey.blocks
    if survey.raster and survey.ink:
        reading = _Reading(survey, survey.raster, survey.ink, engine)
        blocks = reading.whole_page() if survey.read_whole else reading.completed(blocks)
    for block in filter(needs_eyes, blocks):
        survey.warn(
            f"the {block.kind} at {{}} was not read; its picture and its bare text stand in", block.bbox
        )
    if survey.read_whole and survey.ink:
        page.coverage = checks.ink_coverage(blocks, survey.ink)
    elif blocks or page.status == "blank":
        page.coverage = layer_coverage(blocks, survey.layer_text, survey.unread_characters)
    return PageResult(page, survey.turn, blocks, cut_figures(blocks, survey.raster) if survey.raster else {})


class _Reading:
    """The model's work on one page."""

    def __init__(self, survey: Survey, raster: Raster, ink: Ink, engine: LazyEngine) -> None:
        self._survey, self._page, self._raster, self._ink = survey, survey.page, raster, ink
        self._engine, self._reader = engine.get()

    def whole_page(self) -> list[Block]:
        blocks = self._with_unread_ink(self._read_page(self._view(self._survey.box)))
        if all(block.kind.is_furniture for block in blocks):  # a line or two, alone on their page
            blocks = [_as_placed(block, self._page) for block in blocks]
        self._page.warnings += checks.ink_warnings(blocks, self._ink, self._survey.box)
        if self._survey.trust_passages:
            self._page.warnings += checks.disagreements(blocks, self._survey.passages)
        if not blocks:
            self._page.status = "unread"
            self._page.warnings.append("the model read nothing on this page, though it is not blank")
        return blocks

    def completed(self, blocks: list[Block]) -> list[Block]:
        """Step two for a page with a text layer: its formulas, and tables in which no grid was found."""
        views = {i: self._view(b.bbox.grown(CROP_MARGIN)) for i, b in enumerate(blocks) if needs_eyes(b)}
        answers = {
            index: self._engine.submit(self._reader.crop_request(view, blocks[index].kind))
            for index, view in views.items()
            if view.writing.characters  # the model would write text for a blank crop
        }
        completed: list[Block] = []
        for index, block in enumerate(blocks):
            answer = self._await(answers[index]) if index in answers else None
            read = answer and self._reader.crop_block(views[index], block.kind, answer)
            completed += self._checked(read, block) if read else [block]
        return completed

    def _checked(self, read: Block, layer: Block) -> list[Block]:
        if read.kind is Kind.FORMULA:
            formula, difference = checked_formula(read, layer)
            if difference:
                self._survey.warn(f"beside the text layer, the formula at {{}} {difference}", layer.bbox)
            return [formula]
        if not (checked := checked_table(read, layer)):
            return [layer]
        table, strays = checked
        if not strays:
            return [table]
        self._survey.warn("some words of the table at {} found no cell, and follow it", layer.bbox)
        return [
            table,
            layer.model_copy(update={"kind": Kind.PARAGRAPH, "spans": [Span(text=" ".join(strays))]}),
        ]

    def _with_unread_ink(self, blocks: list[Block]) -> list[Block]:
        """Step two for a page read from pixels: the page again, with only what step one passed over."""
        if not (unread := checks.unread_ink(blocks, self._ink)):
            return blocks
        boxes = [text.box.grown(text.glyph_height / 3) for text in unread]
        view = View(
            Location(page=self._page.number, bbox=self._survey.box), self._raster.only(boxes), merged(unread)
        )
        blocks = list(blocks)
        for block in self._read_page(view):
            is_new = any(block.bbox.touches(box) for box in boxes) and not checks.repeats(block, blocks)
            if is_new and (block.confidence >= MIN_RECOVERED_CONFIDENCE or block.kind is Kind.FIGURE):
                blocks.insert(_place_among(blocks, block.bbox), _as_placed(block, self._page))
        return blocks

    def _read_page(self, view: View) -> list[Block]:
        passages = [passage for passage in self._survey.passages if passage.box.touches(view.writing.box)]
        return checks.grounded(self._reader.read_page(view, passages, self._ask), self._ink)

    def _ask(self, requests: list[Request]) -> list[Answer | None]:
        answers = [self._await(future) for future in [self._engine.submit(request) for request in requests]]
        for cause in (CUT_SHORT.get(answer.finish_reason) for answer in answers if answer):
            if cause:
                self._page.warnings.append(
                    f"a reading by the model {cause} and was cut; compare with the page"
                )
        return answers

    def _view(self, box: Box) -> View:
        box = box.clipped(self._survey.box)
        return View(Location(page=self._page.number, bbox=box), self._raster.crop(box), self._ink.within(box))

    def _await(self, answer: Future[Answer]) -> Answer | None:
        try:
            return answer.result()
        except RequestError as error:
            self._page.warnings.append(f"the model refused a part of this page: {error}")
            return None


def _as_placed(block: Block, page: Page) -> Block:
    """The first line on a page that is otherwise empty looks like a header, wherever it stands."""
    is_misjudged = block.kind.is_furniture and not margin_of(block, page)
    return block.model_copy(update={"kind": Kind.PARAGRAPH}) if is_misjudged else block


def _place_among(blocks: list[Block], box: Box) -> int:
    """After the nearest block above it in its column, else before the nearest below, else last."""
    column = [
        i for i, block in enumerate(blocks) if not block.kind.is_furniture and block.bbox.clipped(box).width
    ]
    if above := [i for i in column if blocks[i].bbox.centre[1] < box.centre[1]]:
        return max(above, key=lambda i: blocks[i].bbox.y1) + 1
    return min(column, key=lambda i: blocks[i].bbox.y0, default=len(blocks))
