"""The words that put a block in doubt."""

import re

from pydantic import BaseModel
from rapidfuzz.distance import Postfix

PREFIX_CHARACTERS = 12
MAX_DOUBTS = 30  # of a block on one page; with more, all of it is in doubt
_WORD_CHARACTER = re.compile(r"[^\W_]")


class Doubt(BaseModel, frozen=True):
    """It quotes its words, as a W3C text quote selector does. Offsets would not survive the passes."""

    text: str
    prefix: str = ""  # the letters and digits just before it, to tell it from its equals
    confidence: float | None = None  # the OCR's, for its least sure character
    other_reading: str | None = None  # empty if the other witness saw nothing there

    def found_in(self, text: str) -> re.Match[str] | None:
        """Where it stands, if that text still has it. A part of a word counts only after its prefix."""

        def fit(match: re.Match[str]) -> tuple[int, bool]:
            prefix = prefix_at(text, match.start())
            shared = Postfix.similarity(prefix, self.prefix)
            neighbours = text[max(0, match.start() - 1) : match.start()] + text[match.end() : match.end() + 1]
            return shared + (prefix == self.prefix), not _WORD_CHARACTER.search(neighbours)

        words = r"\s+".join(map(re.escape, self.text.split()))
        best = max(re.finditer(words, text), key=fit, default=None)
        return best if best and any(fit(best)) else None


def prefix_at(text: str, offset: int) -> str:
    before = text[max(0, offset - 3 * PREFIX_CHARACTERS) : offset]
    return "".join(_WORD_CHARACTER.findall(before))[-PREFIX_CHARACTERS:]
