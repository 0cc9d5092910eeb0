"""The numbers and bullets that open headings, clauses and list items."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from ...layout.text.writing_systems import UNSPACED
from . import lexicon


class Rank(IntEnum):
    """The conventional rank of a kind of number. Within a rank, the one used first is the higher."""

    PART = 0
    CHAPTER = 1
    DIVISION = 2  # 第一节
    ARTICLE = 3  # also "Section 2"
    MAJOR = 4  # "I." and "一、"
    MINOR = 5  # "（一）"
    PLAIN = 6


class Number(NamedTuple):
    label: str  # as printed
    scheme: str  # what the numbers of one series share, such as "(a)" or "chapter"
    values: tuple[int, ...]  # "2.1" has two
    rank: Rank = Rank.PLAIN

    @property
    def depth(self) -> int:
        return len(self.values)

    @property
    def series(self) -> tuple[str, int]:
        return self.scheme, self.depth

    @property
    def is_first(self) -> bool:
        return self.values[-1] <= 1

    @property
    def is_named(self) -> bool:
        return self.rank <= Rank.ARTICLE

    def follows(self, other: "Number") -> bool:
        return self.scheme == other.scheme and self.values == (*other.values[:-1], other.values[-1] + 1)


APPENDIX = "appendix"
# Symbol fonts give their bullets private-use codes. A dash before a digit is a sign; two open an option.
# A square with another box after it is a tick box.
BULLET = re.compile(
    r"([•·∙●○◦▪▫■◆◇‣⁃➢➤►▶▸❖\uf020-\uf0ff]|□(?!.*[□☐☑☒√]))\s*|(?:[-‒–—](?![\d-])|[*o](?=\s))\s*"
)
EQUATION_NUMBER = re.compile(r"[(（]([A-Z]?\.?\d+([.\-–]\d+)*[a-z]?[′’']?|[*∗⋆†]{1,3})[)）]")

_UNITS = {
    **dict.fromkeys(lexicon.PART_WORDS, Rank.PART),
    **dict.fromkeys((*lexicon.CHAPTER_WORDS, APPENDIX), Rank.CHAPTER),
    **dict.fromkeys(lexicon.DIVISION_WORDS, Rank.DIVISION),
    **dict.fromkeys(lexicon.ARTICLE_WORDS, Rank.ARTICLE),
}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10}

_SPELLED_OUT = f"(?i:{'|'.join(lexicon.NUMBER_WORDS)})"
_CHINESE = f"[{lexicon.CHINESE_DIGITS}{''.join(lexicon.CHINESE_POWERS)}]{{1,7}}"
_ROMAN = "(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
_COUNT = rf"(?P<count>\d{{1,3}}|{_ROMAN}|{_ROMAN.lower()}|[a-zA-Z]|{_CHINESE})"
_PATH = r"(?P<path>(?:\.\d{1,2})*)"
_END = rf"(?=\s|$|[\u4e00-\u9fff](?<![{lexicon.MEASURE_WORDS}]))"
_COUNT_AND_UNIT = re.compile(
    rf"{lexicon.ORDINAL_PREFIX}\s*(?P<count>{_CHINESE}|\d+)\s*(?P<unit>{lexicon.UNIT_AFTER_NUMBER}){_PATH}"
)
_UNIT_AND_COUNT = re.compile(
    rf"(?P<unit>{lexicon.UNIT_BEFORE_NUMBER})\s*"
    rf"(?P<count>\d{{1,3}}|{_ROMAN}|[A-Z]|{_CHINESE}|{_SPELLED_OUT}){_PATH}[.:：]?(?![A-Za-z\d])"
)
_DOTTED = re.compile(rf"(?P<count>\d{{1,3}}|[A-Z]|{_ROMAN})(?P<path>(?:\.\d{{1,2}})+)\.?{_END}")
_ROMAN_AND_LETTER = re.compile(rf"({_ROMAN})-([A-Z])(\d?)\.?{_END}")
_BRACKETED = re.compile(rf"(?P<open>[(（\[]){_COUNT}(?P<close>[)）\]])")
_PUNCTUATED = re.compile(rf"(?P<open>){_COUNT}(?P<close>[)）、]|[.．](?=\s|$|[\u4e00-\u9fff]))")
_BARE = re.compile(r"(?P<count>\d{1,2}|[A-Z])(?=\s+[^\sa-z\d]|$)")
_CIRCLED = re.compile("[①-⑳]")


def readings(text: str) -> list[Number]:
    """The number that opens `text`. "(i)" and "V." have two readings, of which the Roman comes first."""
    if match := _COUNT_AND_UNIT.match(text) or _UNIT_AND_COUNT.match(text):
        unit = match["unit"].lower() if match["unit"].lower() in _UNITS else APPENDIX
        return [Number(match[0], unit, (value, *_path(match)), _UNITS[unit]) for _, value in _counts(match)]
    if match := _DOTTED.match(text):
        return [_plain(match[0], f"{first}.", (value, *_path(match))) for first, value in _counts(match)]
    if match := _ROMAN_AND_LETTER.match(text):
        return [_plain(match[0], "I.", (_roman(match[1]), _letter(match[2]), *map(int, match[3])))]
    if match := _BRACKETED.match(text) or _PUNCTUATED.match(text):
        form = unicodedata.normalize("NFKC", f"{match['open']}#{match['close']}")
        return [_plain(match[0], form.replace("#", first), (value,)) for first, value in _counts(match)]
    if match := _CIRCLED.match(text):
        return [Number(match[0], "①", (int(unicodedata.numeric(match[0])),))]
    return []


def heading_readings(text: str) -> list[Number]:
    """A heading's number needs no full stop: "2 Methods", "B Proofs"."""
    bare = _BARE.match(text)
    plain = [_plain(bare[0], f"{first}.", (value,)) for first, value in _counts(bare)] if bare else []
    return readings(text) or plain


def is_outline(number: Number, text: str) -> bool:
    """Whether it may mark a heading that is set like the text. In Chinese, "1." is a third level."""
    is_third_level = number.scheme in ("1.", "1、") and bool(UNSPACED.search(text))
    return number.rank < Rank.PLAIN or number.depth > 1 or is_third_level


def in_sequence(choices: Iterable[list[Number]]) -> list[Number | None]:
    """For each text, the reading that goes on from an earlier number: "(i)" after "(h)" is a letter."""
    latest: dict[str, tuple[int, int]] = {}  # by scheme: where its last number stood, and its first value
    chosen: list[Number | None] = []
    for index, numbers in enumerate(choices):
        fitting = []
        for number in numbers:
            if number.scheme not in latest:
                continue
            position, value = latest[number.scheme]
            expected = value + 1 if number.depth == 1 else value  # "2.1" stays within "2"
            if number.values[0] == expected:
                fitting.append((position, number))
        best = max(fitting)[1] if fitting else next(iter(numbers), None)
        chosen.append(best)
        if best:
            latest[best.scheme] = index, best.values[0]
    return chosen


def in_company(numbers: list[Number | None]) -> set[int]:
    """The indices of the numbers that have a predecessor or a successor in their series."""
    latest: dict[tuple[str, int], tuple[int, Number]] = {}
    found: set[int] = set()
    for index, number in enumerate(numbers):
        if number:
            if (before := latest.get(number.series)) and number.follows(before[1]):
                found |= {before[0], index}
            latest[number.series] = index, number
    return found


def _plain(label: str, scheme: str, values: tuple[int, ...]) -> Number:
    ranks = {"I.": Rank.MAJOR, "一、": Rank.MAJOR, "(一)": Rank.MINOR}
    return Number(label, scheme, values, ranks.get(scheme, Rank.PLAIN))


def _path(match: re.Match[str]) -> list[int]:
    return [int(part) for part in match["path"].split(".")[1:]]


def _counts(match: re.Match[str]) -> Iterator[tuple[str, int]]:
    """Each way to read the count: how such a series begins, and the count's place in it."""
    count = match["count"]
    if count.isdecimal():
        yield "1", int(count)
    elif count.lower() in lexicon.NUMBER_WORDS:
        yield "1", lexicon.NUMBER_WORDS.index(count.lower()) + 1
    elif not count.isascii():
        yield "一", _chinese(count)
    else:
        if set(count.lower()) <= set(_ROMAN_DIGITS):
            yield "I" if count.isupper() else "i", _roman(count)
        if len(count) == 1:
            yield "A" if count.isupper() else "a", _letter(count)


def _letter(count: str) -> int:
    return ord(count.lower()) - ord("a") + 1


def _roman(count: str) -> int:
    digits = [_ROMAN_DIGITS[digit] for digit in count.lower()]
    return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))


def _chinese(count: str) -> int:
    total = digit = 0
    for sign in count:
        if sign in lexicon.CHINESE_POWERS:
            total += (digit or 1) * lexicon.CHINESE_POWERS[sign]
            digit = 0
        else:
            digit = lexicon.CHINESE_DIGITS.index(sign)
    return total + digit
