"""How sure the model was of a stretch of its answer."""

import math
import re

from ....layout.regions import Kind
from ....vlm_engine import Answer
from ...document.schema import Block
from ...text.symbols import letters_and_digits

DISPUTED_CONFIDENCE = 0.9  # at most, for a text that another reading contradicts or lacks
PROSE = Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.CAPTION, Kind.FOOTNOTE
# Of a text's runs of so many characters, the share that come for the first time.
REPEAT_LENGTH = 8
MAX_FRESH_SHARE = 0.8

_TAG = re.compile(r"<[^<>]+>")


class Confidence:
    def __init__(self, answer: Answer) -> None:
        self._tokens = answer.tokens
        self._token_at = [index for index, token in enumerate(answer.tokens) for _ in token.text]

    def of(self, start: int, end: int) -> float:
        """The probability of the tokens that wrote these characters, as a geometric mean by character.

        By token, one wrong letter in an English word would weigh as much as a wrong Chinese character.
        """
        if not self._token_at:
            return 0.0
        first, last = (self._token_at[min(place, len(self._token_at) - 1)] for place in (start, end))
        tokens = self._tokens[first : last + 1]
        characters = sum(1 if _TAG.fullmatch(token.text) else len(token.text) for token in tokens)
        return round(min(1.0, math.exp(sum(token.logprob for token in tokens) / characters)), 3)


def mean_confidence(blocks: list[Block]) -> float:
    """By character."""
    total = sum(len(block.text) for block in blocks)
    return round(sum(block.confidence * len(block.text) for block in blocks) / total, 3) if total else 1


def with_repetition_penalised(block: Block) -> Block:
    """Lowers the confidence of repetitive text. A model that cannot read repeats itself, and is sure of it.

    A page's own repeats are read without doubt, and are left alone.
    """
    text = letters_and_digits(block.text)
    runs = [text[start : start + REPEAT_LENGTH] for start in range(len(text) - REPEAT_LENGTH + 1)]
    fresh = len(set(runs)) / len(runs) if runs else 1
    if not block.is_doubtful or block.kind not in PROSE or fresh > MAX_FRESH_SHARE:
        return block
    return block.model_copy(update={"confidence": round(block.confidence * fresh**2, 3)})
