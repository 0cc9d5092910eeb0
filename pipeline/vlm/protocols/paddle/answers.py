"""PaddleOCR-VL's answers. Their grammar is MinerU2.5's: OTSL for tables, and LaTeX between brackets."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from .....vlm_engine import Answer
from ....document.schema import Block, Cell
from ...blocks import unread_block
from ...verify.confidence import DISPUTED_CONFIDENCE
from ..picture_codes import codes_in, put_back
from ..region_answers import region_block
from .crops import coded_pictures
from .loops import loop_start

MIN_LOOPING_TABLE = 5000  # characters; a shorter table's rows may really be alike

_SLOT = re.compile(r"<[feulx]cel>")


def has_ended_well(answer: Answer, kind: Kind) -> bool:
    is_exempt = kind is Kind.TABLE and len(answer.text) < MIN_LOOPING_TABLE
    return answer.finish_reason == "stop" and (is_exempt or not loop_start(answer.text))


def answer_block(answer: Answer, region: Block) -> Block | None:
    """The region as the model read it. None if it saw nothing there."""
    kind = Kind.TABLE if _SLOT.match(answer.text.lstrip()) else region.kind
    location = region.locations[0]
    if not has_ended_well(answer, kind):
        return _before_loop(answer, kind, region)
    if not (block := region_block(kind, answer, location, region.is_algorithm)):
        return unread_block(kind, location) if region.text else None  # it keeps the witness's place
    if _is_display_formula(block, answer):
        return region_block(Kind.FORMULA, answer, location)
    if block.cells:
        block.cells = _within(block.cells, _likeliest_width(answer.text, block.cells))
    pictures = coded_pictures(region)
    if not _has_each_once(block, pictures):
        return unread_block(kind, location)
    put_back(block, pictures)
    # The model is blind to these, and the passes rank headings by them.
    block.level = region.level
    block.font_size = region.font_size
    block.writing_mode = region.writing_mode
    return block


def _before_loop(answer: Answer, kind: Kind, region: Block) -> Block | None:
    """Prose without a witness keeps what came before its loop, in doubt. Half a table is of no use."""
    location = region.locations[0]
    start = loop_start(answer.text)
    is_looping = start or answer.finish_reason == "loop"
    if region.text or kind in (Kind.TABLE, Kind.FORMULA) or not is_looping:
        return unread_block(kind, location)
    block = region_block(kind, _first_characters(answer, start or len(answer.text)), location)
    if block:
        block.confidence = min(block.confidence, DISPUTED_CONFIDENCE)
    return block


def _first_characters(answer: Answer, count: int) -> Answer:
    tokens = []
    for token in answer.tokens:
        if count <= 0:
            break
        tokens.append(token._replace(text=token.text[:count]))
        count -= len(token.text)
    return replace(answer, tokens=tuple(tokens), finish_reason="stop")


def _is_display_formula(block: Block, answer: Answer) -> bool:
    """Neither ink nor line OCR can always tell one from prose, and the model writes it either way."""
    is_all_math = [span.styles for span in block.spans] == [(Style.MATH,)]
    return (
        block.kind in (Kind.PARAGRAPH, Kind.HEADING)
        and is_all_math
        and answer.text.lstrip().startswith(r"\[")
    )


def _likeliest_width(otsl: str, cells: list[Cell]) -> int:
    """Of a ragged table: the one that needs the fewest slots added or cut, and loses no text."""
    lengths = [length for row in otsl.split("<nl>") if (length := len(_SLOT.findall(row)))]
    needed = max((cell.column + 1 for cell in cells if cell.spans), default=1)
    widths = range(max(cell.column + cell.column_span for cell in cells), needed - 1, -1)
    return min(widths, key=lambda width: sum(abs(length - width) for length in lengths))


def _within(cells: list[Cell], width: int) -> list[Cell]:
    return [
        cell.model_copy(update={"column_span": min(cell.column_span, width - cell.column)})
        for cell in cells
        if cell.column < width
    ]


def _has_each_once(table: Block, codes: Iterable[str]) -> bool:
    read = Counter(code for cell in table.cells for code in codes_in(cell.spans))
    return all(read[code] == 1 for code in codes)
