"""The protocol of PaddleOCR-VL. It has no layout task, and reads one region at a time from a crop."""

from PIL.Image import Image

from .....layout.geometry import Box
from .....layout.pixels.ink import Ink
from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from .....vlm_engine import Answer, Picture, Request
from ....document.schema import Block
from ....text.scripts import is_written_in
from ...blocks import vlm_block
from ..interface import Ask, Crop, View
from .answers import answer_block, has_ended_well
from .crops import fitted, region_crop, trimmed
from .regions import regions_of

TEXT_TASK = "OCR:"
TASKS = {Kind.TABLE: "Table Recognition:", Kind.FORMULA: "Formula Recognition:"}
MAX_TOKENS = 4096

SCRIPTS = frozenset(
    {"LATIN", "GREEK", "CYRILLIC", "ARABIC", "DEVANAGARI", "TAMIL", "TELUGU", "THAI"}
    | {"CJK", "HIRAGANA", "KATAKANA", "HANGUL"}
)


class PaddleProtocol:
    stronger_model: str | None = None
    finds_layout = False

    def reads(self, text: str) -> bool:
        return is_written_in(text, SCRIPTS)

    def resolves(self, box: Box, ink: Ink, is_whole_page: bool) -> bool:
        """It never sees more than one region."""
        return True

    def read_pages(self, views: list[View], ask: Ask) -> list[list[Block]]:
        return [_read_regions(view, ask) for view in views]

    def read_crops(self, crops: list[Crop], ask: Ask) -> list[Block | None]:
        answers = ask([_request(view.image, kind) for view, kind in crops])
        return [_crop_block(crop, answer) for crop, answer in zip(crops, answers, strict=True)]


def _read_regions(view: View, ask: Ask) -> list[Block]:
    regions = regions_of(view)
    requests = {
        index: _request(region_crop(view, region, regions), region.kind, _draft(region))
        for index, region in enumerate(regions)
        if region.kind is not Kind.FIGURE
    }
    answers = dict(zip(requests, ask(list(requests.values())), strict=True))
    blocks = []
    for index, region in enumerate(regions):
        if region.kind is Kind.FIGURE:
            blocks.append(region.model_copy())
        elif (answer := answers[index]) and (block := answer_block(answer, region)):
            blocks.append(block)
    return blocks


def _crop_block(crop: Crop, answer: Answer | None) -> Block | None:
    """A second reading that was cut at the same loop as the first must not confirm it."""
    if not answer or not has_ended_well(answer, crop.kind):
        return None
    block = answer_block(answer, vlm_block(crop.kind, crop.view.location, confidence=0))
    return block if block and block.kind is crop.kind else None


def _request(image: Image, kind: Kind, draft: str = "") -> Request:
    """Greedy, without penalties."""
    picture = Picture(fitted(trimmed(image) if kind is Kind.FORMULA else image))
    return Request.about(picture, TASKS.get(kind, TEXT_TASK), MAX_TOKENS, draft)


def _draft(region: Block) -> str:
    if region.kind in TASKS:
        return rf"\[{region.text}\]" if region.is_latex else ""
    return "".join(rf"\({span.text}\)" if Style.MATH in span.styles else span.text for span in region.spans)
