"""The numbers and bullets that open headings, clauses and list items."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from ...layout.text.writing_systems import UNSPACED


class Rank(IntEnum):
    """How high custom sets a kind of number. Within a rank, whichever a document uses first is the higher."""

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
BULLET = re.compile(r"([•·∙●○◦▪▫■□◆◇‣⁃➢►▶\uf020-\uf0ff])\s*|(?:[-–—](?![\d-])|[*o](?=\s))\s*")
EQUATION_NUMBER = re.compile(r"[(（][A-Z]?\.?\d+([.\-–]\d+)*[a-z]?[)）]")
CONTENTS_ENTRY = re.compile(r"(\. ?){4}\s*\w{1,5}$|[…·]{2}\s*\w{1,5}$")  # leaders and a page number

_UNITS = {
    **dict.fromkeys(("part", "book", "编", "篇", "部分"), Rank.PART),
    **dict.fromkeys(("chapter", APPENDIX, "章"), Rank.CHAPTER),
    "节": Rank.DIVISION,
    **dict.fromkeys(("article", "section", "clause", "§", "条"), Rank.ARTICLE),
}
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10}
_CHINESE_DIGITS, _CHINESE_POWERS = "零一二三四五六七八九", {"十": 10, "百": 100, "千": 1000}

_CHINESE = "[零一二三四五六七八九十百千]{1,7}"
_ROMAN = "(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})"
_COUNT = rf"(?P<count>\d{{1,3}}|{_ROMAN}|{_ROMAN.lower()}|[a-zA-Z]|{_CHINESE})"
_PATH = r"(?P<path>(?:\.\d{1,2})*)"
_END = r"(?=\s|$|[\u4e00-\u9fff](?<![年月日万亿倍米元个]))"  # "1.5万" is a quantity
_NAMED = (
    re.compile(rf"第\s*(?P<count>{_CHINESE}|\d+)\s*(?P<unit>[编篇章节条]|部分){_PATH}"),
    re.compile(
        r"(?P<unit>(?i:part|book|chapter|article|section|clause|appendix|annex|schedule)(?=\s)|§|附录|附件)\s*"
        rf"(?P<count>\d{{1,3}}|{_ROMAN}|[A-Z]|{_CHINESE}|(?i:{'|'.join(_WORDS)})){_PATH}[.:：]?(?![A-Za-z\d])"
    ),
)
_DOTTED = re.compile(rf"(?P<count>\d{{1,3}}|[A-Z]|{_ROMAN})(?P<path>(?:\.\d{{1,2}})+)\.?{_END}")
_ROMAN_AND_LETTER = re.compile(rf"({_ROMAN})-([A-Z])(\d?)\.?{_END}")
_MARKED = (
    re.compile(rf"(?P<open>[(（\[]){_COUNT}(?P<close>[)）\]])"),
    re.compile(rf"(?P<open>){_COUNT}(?P<close>[)）、]|[.．](?=\s|$|[\u4e00-\u9fff]))"),
)
_BARE = re.compile(r"(?P<count>\d{1,2}|[A-Z])(?=\s+[^\sa-z\d]|$)")
_CIRCLED = re.compile("[①-⑳]")


def readings(text: str) -> list[Number]:
    """The number that opens `text`. "(i)" and "V." have two readings, of which the Roman comes first."""
    if match := _NAMED[0].match(text) or _NAMED[1].match(text):
        unit = match["unit"].lower() if match["unit"].lower() in _UNITS else APPENDIX
        return [Number(match[0], unit, (value, *_path(match)), _UNITS[unit]) for _, value in _counts(match)]
    if match := _DOTTED.match(text):
        return [_plain(match[0], f"{first}.", (value, *_path(match))) for first, value in _counts(match)]
    if match := _ROMAN_AND_LETTER.match(text):
        return [_plain(match[0], "I.", (_roman(match[1]), _letter(match[2]), *map(int, match[3])))]
    if match := _MARKED[0].match(text) or _MARKED[1].match(text):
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
        fitting = [
            (latest[n.scheme][0], n)
            for n in numbers
            if n.scheme in latest and n.values[0] - latest[n.scheme][1] == (n.depth == 1)
        ]
        chosen.append(max(fitting)[1] if fitting else next(iter(numbers), None))
        if number := chosen[-1]:
            latest[number.scheme] = index, number.values[0]
    return chosen


def in_company(numbers: list[Number | None]) -> set[int]:
    """The indices of the numbers that follow the last of their series, and of those that they follow."""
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
    elif count.lower() in _WORDS:
        yield "1", _WORDS.index(count.lower()) + 1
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
        if sign in _CHINESE_POWERS:
            total, digit = total + (digit or 1) * _CHINESE_POWERS[sign], 0
        else:
            digit = _CHINESE_DIGITS.index(sign)
    return total + digit
