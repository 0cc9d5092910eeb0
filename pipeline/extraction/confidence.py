"""How sure the model was of a stretch of its answer."""

import math
from statistics import fmean

from ...vlm_engine import Answer
from ..schema import Block


class Confidence:
    def __init__(self, answer: Answer) -> None:
        self._token_at = [index for index, token in enumerate(answer.tokens) for _ in token.text]
        self._logprobs = [token.logprob for token in answer.tokens]

    def of(self, start: int, end: int) -> float:
        """The geometric mean of the probabilities of the tokens that wrote these characters."""
        if not self._token_at:
            return 0.0
        first, last = (self._token_at[min(place, len(self._token_at) - 1)] for place in (start, end))
        return round(min(1.0, math.exp(fmean(self._logprobs[first : last + 1]))), 3)


def mean_confidence(blocks: list[Block]) -> float:
    """By character."""
    total = sum(len(block.text) for block in blocks)
    return round(sum(block.confidence * len(block.text) for block in blocks) / total, 3) if total else 1
