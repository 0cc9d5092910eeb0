"""Reading again, from a closer crop, the blocks that are empty or in doubt."""

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ...layout.regions import Kind
from ..document.schema import Block, Span, plain_text
from .session import VlmSession
from .verify.alignment import conflicts, tokens_of
from .verify.confidence import DISPUTED_CONFIDENCE, with_repetition_penalised
from .verify.coverage import written
from .verify.ink_fit import InkFit
from .verify.other_readings import with_other_readings
from .verify.withholding import is_illegible

MAX_SECOND_READINGS = 6  # of a page: the worst ones.
MIN_AGREEMENT = 0.4
MIN_KEPT_CONFIDENCE = 0.9  # under it, what the first reading has more may be invented
MIN_PART_GAIN = 0.5  # in percent


def with_second_readings(blocks: list[Block], session: VlmSession) -> list[Block]:
    fit = InkFit(blocks, session.ink)
    blocks = [with_repetition_penalised(fit.weighed(block)) for block in blocks]
    doubtful = [
        index for index, block in enumerate(blocks) if block.is_doubtful and block.kind is not Kind.FIGURE
    ]
    if is_illegible(blocks):  # a closer look does not help then
        return blocks
    worst = sorted(doubtful, key=lambda index: blocks[index].confidence)[:MAX_SECOND_READINGS]
    # A table that stays empty has looped. Banning repeats ends that, but would harm rows that are all alike.
    for bans_repeats in (False, True):
        wanted = [(blocks[index].bbox, blocks[index].kind) for index in worst]
        draft = [blocks[index] for index in worst]
        readings = session.read_crops(wanted, draft, bans_repeats)
        for index, second in zip(worst, readings, strict=True):
            if second:
                blocks[index] = _better(blocks[index], with_repetition_penalised(fit.weighed(second)))
        worst = [index for index in worst if blocks[index].kind is Kind.TABLE and not blocks[index].text]
    return blocks


def _better(first: Block, second: Block) -> Block:
    is_surer = second.confidence > first.confidence and not _is_cut_short(second, first)
    # Only the first reading of a table has its pictures in their cells.
    best = second if (is_surer or not first.text) and not first.cell_pictures else first
    confidence = _confidence(best, first, second) if first.text else best.confidence
    kind = best.kind if first.kind is Kind.TABLE else first.kind
    if first.text and second.text:
        (best,) = with_other_readings([best], [first if best is second else second])
    layout = {"kind": kind, "locations": first.locations, "is_continuation": first.is_continuation}
    return best.model_copy(update=layout | {"confidence": round(confidence, 3)})


def _confidence(best: Block, first: Block, second: Block) -> float:
    """Readings at two scales are seldom wrong alike. One word or number in dispute leaves the doubt."""
    agreement = _agreement(first, second)
    is_text = best.kind not in (Kind.TABLE, Kind.FORMULA)
    if is_text and best.is_doubtful and agreement < MIN_AGREEMENT:
        return agreement  # both are guesses
    if agreement == 1 and _numbers(first) == _numbers(second):
        return 1
    if is_text and not conflicts(first.spans, second.spans):  # one only says more than the other
        return best.confidence
    return min(best.confidence, DISPUTED_CONFIDENCE)


def _numbers(block: Block) -> list[str]:
    """With their signs and separators, which `written` leaves out."""
    return [token.key for token in tokens_of([Span(text=block.text)]) if token.is_number]


def _agreement(first: Block, second: Block) -> float:
    """Tables must agree cell by cell, since a right number in the wrong column is wrong."""
    cells = [["".join(plain_text(cell.spans).split()) for cell in block.cells] for block in (first, second)]
    return (
        Levenshtein.normalized_similarity(*cells)
        if all(cells)
        else Levenshtein.normalized_similarity(written(first), written(second))
    )


def _is_cut_short(second: Block, first: Block) -> bool:
    """A crop's first or last line is easily lost, and what is left is no less sure."""
    part = written(second)
    whole = written(first)
    is_part = (
        len(part) < len(whole) and fuzz.partial_ratio(part, whole) > fuzz.ratio(part, whole) + MIN_PART_GAIN
    )
    return is_part and first.confidence >= MIN_KEPT_CONFIDENCE
