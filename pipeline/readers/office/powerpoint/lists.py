"""The bullets, automatic numbers and levels of one shape's paragraphs."""

import re
from typing import NamedTuple

from ...flowing.counts import printed_count
from ..drawing_text import integer
from ..markup import Element, qn
from .geometry import points

MIN_NESTING_INDENT = 12  # points

_BULLETS = [qn(name) for name in ("a:buNone", "a:buChar", "a:buBlip", "a:buAutoNum")]
_SCHEME = re.compile(r"(.*?)(ParenBoth|ParenR|Period|Plain|Minus)?")
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}
_COUNT_FORMATS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "arabicDb": "decimalFullWidth",
    "arabic1": "arabicAlpha",
    "arabic2": "arabicAbjad",
    "circleNumDb": "decimalEnclosedCircle",
    "circleNumWdBlack": "decimalEnclosedCircle",
    "circleNumWdWhite": "decimalEnclosedCircle",
    "ea1Chs": "chineseCounting",
    "ea1Cht": "chineseCounting",
    "ea1JpnChsDb": "chineseCounting",
    "ea1JpnKor": "ideographDigital",
    "hebrew2": "hebrew2",
    "hindiNum": "hindiNumbers",
    "thaiAlpha": "thaiLetters",
    "thaiNum": "thaiNumbers",
}


class _Series(NamedTuple):
    scheme: str
    start: int


def bullet_in(properties: list[Element]) -> Element | None:
    found = next((bullet for each in properties for bullet in each.iterchildren(*_BULLETS)), None)
    return None if found is None or found.tag == qn("a:buNone") else found


class Numbering:
    """A count runs on past deeper paragraphs, and ends at any other that is not of its series."""

    def __init__(self) -> None:
        self._counts: dict[int, tuple[_Series, int]] = {}  # by level

    def label(self, bullet: Element | None, level: int, is_empty: bool) -> str | None:
        is_numbered = bullet is not None and bullet.tag == qn("a:buAutoNum")
        if is_empty and is_numbered:
            return None
        previous, count = self._counts.get(level, (None, 0))
        self._counts = {above: each for above, each in self._counts.items() if above < level}
        if bullet is None or not is_numbered:
            return None
        series = _Series(bullet.get("type", "arabicPeriod"), integer(bullet, "startAt", 1))
        count = count + 1 if series == previous else series.start
        self._counts[level] = series, count
        return _printed(count, series.scheme)


class Nesting:
    """An item is under the one before if its level is deeper, or if its bullet stands further in."""

    def __init__(self) -> None:
        self._open: list[tuple[int, float]] = []

    def depth(self, level: int, properties: list[Element]) -> int:
        """From 1, and never more than one below the item before."""
        indent = _length(properties, "marL") + _length(properties, "indent")
        while self._open and self._open[-1] >= (level, indent - MIN_NESTING_INDENT):
            self._open.pop()
        self._open.append((level, indent))
        return len(self._open)

    def close(self) -> None:
        self._open.clear()


def _length(properties: list[Element], name: str) -> float:
    return next((points(each, name) for each in properties if each.get(name)), 0)


def _printed(count: int, scheme: str) -> str:
    match = _SCHEME.fullmatch(scheme)
    numerals, punctuation = match.groups() if match else ("", "")
    number = printed_count(count, _COUNT_FORMATS.get(numerals, "decimal"))
    return _PUNCTUATION.get(punctuation, "{}").format(number)
