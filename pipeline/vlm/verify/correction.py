"""Making the words and numbers of the VLM's prose those of its witness, and keeping the VLM's structure."""

from bisect import bisect
from itertools import accumulate

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...builders.math.signs import is_mathematical
from ...document.schema import Block, Span, plain_text
from ...document.spans import SPACE, merged, sliced
from .alignment import Gap, Token, agreement, differences, tokens_of

MAX_QUOTED_CHARACTERS = 30


class Text:
    """Several blocks as one run of tokens, with a space after each block."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        parts = [[*_spans_of(block), SPACE] for block in blocks]
        self.spans = [span for part in parts for span in part]
        self.tokens = tokens_of(self.spans)
        self.starts = [0, *accumulate(len(plain_text(part)) for part in parts)]

    def block_at(self, offset: int) -> int:
        return bisect(self.starts, offset) - 1

    def quote(self, indices: range) -> str:
        if not indices:
            return "nothing"
        text = plain_text(self.spans)[self.tokens[indices[0]].start : self.tokens[indices[-1]].stop]
        return f'"{text[:MAX_QUOTED_CHARACTERS]}"'


class Comparison:
    def __init__(self, read: list[Block], witness: list[Block]) -> None:
        self.read = Text(read)
        self.witness = Text(witness)
        # Line OCR misses scripts and signs, so it is no witness to the symbols in a sentence of mathematics.
        self.is_words_only = any(block.reader == "ocr" and is_mathematical(block.text) for block in witness)
        self.differences = differences(self.read.tokens, self.witness.tokens, self.is_words_only)
        self.agreement = agreement(self.read.tokens, self.witness.tokens, self.differences)

    def blocks_of(self, gap: Gap) -> set[int]:
        """The indices of the VLM's blocks that hold a difference. A lack goes with the token before it."""
        indices = gap.first or [max(0, gap.first.start - 1)]
        return {self.read.block_at(self.read.tokens[index].start) for index in indices}

    def conflict_of_numbers(self) -> Gap | None:
        """The first difference in which both sides have a number."""
        for gap in self.differences:
            ours = any(self.read.tokens[index].is_number for index in gap.first)
            if ours and any(self.witness.tokens[index].is_number for index in gap.second):
                return gap
        return None

    def corrected(self) -> list[Block] | None:
        """None if some difference spans several blocks, since then its words cannot be shared out."""
        blocks = [block.model_copy() for block in self.read.blocks]
        for gap in reversed(self.differences):
            index, *others = self.blocks_of(gap)
            if others or blocks[index].kind is Kind.FORMULA:
                return None
            blocks[index].spans = self._with_witness_at(gap, blocks[index], index)
        return [block for block in blocks if block.text.strip()]

    def _with_witness_at(self, gap: Gap, block: Block, index: int) -> list[Span]:
        """What lies between the shared tokens on each side is replaced, so spaces and punctuation fit."""
        offset = self.read.starts[index]
        is_inside = [
            0 <= at < len(self.read.tokens) and self.read.block_at(self.read.tokens[at].start) == index
            for at in (gap.first.start - 1, gap.first.stop)
        ]
        start, stop = _stretch(self.read.tokens, gap.first, *is_inside)
        replacement = sliced(self.witness.spans, *_stretch(self.witness.tokens, gap.second, *is_inside))
        return merged(
            [*sliced(block.spans, 0, start - offset), *replacement, *sliced(block.spans, stop - offset)]
        )


def _stretch(tokens: list[Token], indices: range, from_before: bool, to_after: bool) -> tuple[int, int]:
    """The offsets of these tokens, widened to the neighbour on either side if asked."""
    edges = [offset for index in indices for offset in (tokens[index].start, tokens[index].stop)]
    if from_before:
        edges.append(tokens[indices.start - 1].stop)
    if to_after:
        edges.append(tokens[indices.stop].start)
    return min(edges, default=0), max(edges, default=0)


def _spans_of(block: Block) -> list[Span]:
    if block.kind is Kind.FORMULA and block.text:
        return [Span(text=block.text, styles=(Style.MATH,))]
    return block.spans or [Span(text=block.text)]
