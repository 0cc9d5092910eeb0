"""Keeping what the other witness read, where two readings stay in dispute."""

from collections import defaultdict

from ...document.doubts import MAX_DOUBTS, Doubt, prefix_at
from ...document.schema import Block, plain_text
from .alignment import MATH, Gap, Token
from .correction import Comparison

MAX_DISPUTED_TOKENS = 8  # a longer difference is one of order or of extent, and no other reading of a word


def with_other_readings(blocks: list[Block], others: list[Block]) -> list[Block]:
    comparison = Comparison(blocks, others)
    text = plain_text(comparison.read.spans)
    other_text = plain_text(comparison.witness.spans)
    doubts = defaultdict(list)
    for gap in comparison.differences:
        gap = gap if gap.first else _with_neighbour(gap)
        ours = comparison.read.tokens[gap.first.start : gap.first.stop]
        theirs = comparison.witness.tokens[gap.second.start : gap.second.stop]
        if not ours or max(len(ours), len(theirs)) > MAX_DISPUTED_TOKENS:
            continue
        index, *further = comparison.blocks_of(gap)
        if not further and all(token.key != MATH for token in ours):
            prefix = prefix_at(text, ours[0].start)
            doubt = Doubt(text=_quote(text, ours), prefix=prefix, other_reading=_quote(other_text, theirs))
            doubts[index].append(doubt)
    return [
        block.model_copy(update={"doubts": doubts[index][:MAX_DOUBTS] or block.doubts})
        for index, block in enumerate(blocks)
    ]


def _with_neighbour(gap: Gap) -> Gap:
    """What only the other witness has cannot be marked, so the shared token beside it is."""
    first, second = gap
    if first.start:
        return Gap(range(first.start - 1, first.stop), range(second.start - 1, second.stop))
    return Gap(range(1), range(second.stop + 1))


def _quote(text: str, tokens: list[Token]) -> str:
    return " ".join(text[tokens[0].start : tokens[-1].stop].split()) if tokens else ""
