"""Reading again, from a closer crop, the blocks that are empty or in doubt."""

from rapidfuzz.distance import Levenshtein

from ...layout.regions import Kind
from ..schema import Block
from .coverage import written
from .eyes import Eyes
from .ink_fit import InkFit
from .withholding import is_beyond_the_model

MAX_SECOND_READINGS = 6  # of a page: the worst ones. Each costs about a third of the page.


def with_second_readings(blocks: list[Block], eyes: Eyes) -> list[Block]:
    fit = InkFit(blocks, eyes.ink)
    blocks = [fit.weighed(block) for block in blocks]
    doubtful = [index for index, block in enumerate(blocks) if block.is_doubtful]
    if is_beyond_the_model(blocks):  # a closer look does not help then
        return blocks
    worst = sorted(doubtful, key=lambda index: blocks[index].confidence)[:MAX_SECOND_READINGS]
    readings = eyes.read_crops([(blocks[index].bbox, blocks[index].kind) for index in worst])
    for index, second in zip(worst, readings, strict=True):
        if second:
            blocks[index] = _better(blocks[index], fit.weighed(second))
    return blocks


def _better(first: Block, second: Block) -> Block:
    """Two readings at different scales are seldom wrong in the same way, so what they share is right."""
    best = second if second.confidence > first.confidence or not first.text else first
    confidence = best.confidence
    if first.text:
        agreement = Levenshtein.normalized_similarity(written(first), written(second))
        confidence = max(confidence, agreement)
    kind = best.kind if first.kind is Kind.TABLE else first.kind
    return best.model_copy(
        update={"kind": kind, "locations": first.locations, "confidence": round(confidence, 3)}
    )
