"""Aligning two readings of one text, token by token. A token is a word, a number or a Chinese character."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from ....layout.text.glyphs import Style
from ....layout.text.writing_systems import UNSPACED
from ...document.schema import Span

MATH = "\\math"  # the key of every formula: two spellings of one cannot be compared by their text
MIN_WORD_LETTERS = 3

_NUMBER = r"(?:(?<![\w)])[-−])?\d+(?:[.,]\d+)*%?"
_TOKEN = re.compile(rf"{_NUMBER}|[$€£¥≤≥±]|(?:(?!{UNSPACED.pattern})[^\W\d_])+|[^\W\d_]")


class Token(NamedTuple):
    key: str  # what is compared
    text: str
    start: int  # in the text of its spans
    stop: int

    @property
    def is_number(self) -> bool:
        return any(map(str.isdigit, self.key))

    @property
    def is_word(self) -> bool:
        """As against a variable, a number or a formula."""
        return self.key.isalpha() and (len(self.key) >= MIN_WORD_LETTERS or bool(UNSPACED.match(self.key)))


class Gap(NamedTuple):
    """A stretch where two sequences differ, between items that they share."""

    first: range
    second: range


def tokens_of(spans: Sequence[Span]) -> list[Token]:
    tokens = []
    offset = 0
    for span in spans:
        if Style.MATH in span.styles:
            tokens.append(Token(MATH, span.text, offset, offset + len(span.text)))
        else:
            for match in _TOKEN.finditer(span.text):
                tokens.append(Token(_key(match[0]), match[0], offset + match.start(), offset + match.end()))
        offset += len(span.text)
    return tokens


def _key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def gaps(first: Sequence[str], second: Sequence[str]) -> Iterator[Gap]:
    """Around the longest common subsequence."""
    i = j = 0
    for match in LCSseq.opcodes(first, second).as_matching_blocks():
        if (match.a, match.b) != (i, j):
            yield Gap(range(i, match.a), range(j, match.b))
        i = match.a + match.size
        j = match.b + match.size


def differences(first: Sequence[Token], second: Sequence[Token], words_only: bool = False) -> list[Gap]:
    """The gaps that matter. A word that is only split another way does not.

    At a formula, and everywhere with `words_only`, one side must have a word that the other lacks.
    """
    found = []
    for gap in gaps([token.key for token in first], [token.key for token in second]):
        ours = [first[index] for index in gap.first]
        theirs = [second[index] for index in gap.second]
        if words_only or any(token.key == MATH for token in ours + theirs):
            matters = _has_extra_word(ours, theirs) or _has_extra_word(theirs, ours)
        else:
            matters = _joined(ours) != _joined(theirs)
        if matters:
            found.append(gap)
    return found


def _joined(tokens: list[Token]) -> str:
    """Numbers stay apart, or "1/2" would pass for "12"."""
    return "".join(f" {token.key} " if token.is_number else token.key for token in tokens)


def _has_extra_word(tokens: list[Token], others: list[Token]) -> bool:
    text = "".join(token.text for token in others)
    return any(token.is_word and token.text not in text for token in tokens)


def agreement(first: Sequence[Token], second: Sequence[Token], found: list[Gap]) -> float:
    """The share of the tokens that lie in none of these differences."""
    differing = sum(len(gap.first) + len(gap.second) for gap in found)
    return 1 - differing / max(1, len(first) + len(second))


def conflicts(first: Sequence[Span], second: Sequence[Span]) -> list[list[Token]]:
    """The tokens of each place where both readings say something, and not the same."""
    ours = tokens_of(first)
    theirs = tokens_of(second)
    return [
        [ours[index] for index in gap.first] + [theirs[index] for index in gap.second]
        for gap in differences(ours, theirs)
        if gap.first and gap.second
    ]
