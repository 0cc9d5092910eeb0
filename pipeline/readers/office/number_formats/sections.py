"""A format code as its sections, each a list of tokens."""

import locale
import operator
import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple


class Role(StrEnum):
    """Named as the groups of `_TOKEN`."""

    LITERAL = auto()
    GENERAL = auto()
    TEXT = auto()  # @
    DIGIT = auto()  # 0, # or ?
    POINT = auto()
    COMMA = auto()
    PERCENT = auto()
    SLASH = auto()
    EXPONENT = auto()
    DATE = auto()  # a run of one letter, such as yyyy or ss
    ELAPSED = auto()  # [h], [mm] or [ss]
    MERIDIEM = auto()  # AM/PM


class Token(NamedTuple):
    role: Role
    text: str


_TOKEN = re.compile(
    r"""
    "(?P<quoted>[^"]*)"? | [\\!](?P<escaped>.) | _(?P<padding>.) | \*(?P<fill>.) | (?P<end>;)
    | \[(?P<elapsed>h+|m+|s+)\] | \[(?P<bracket>[^\]]*)\] | (?P<calendar>b[12])
    | (?P<general>general|g/通用格式|g/標準|g/표준) | (?P<meridiem>am/pm|a/p|上午/下午)
    | (?P<exponent>(?<=[0\#?.,])e[+-]) | (?P<date>y+|m+|d+|h+|s+|e+|g+|b{2,}|a{3,})
    | (?P<digit>[0\#?]) | (?P<point>\.) | (?P<comma>,) | (?P<percent>%) | (?P<slash>/) | (?P<text>@)
    | (?P<literal>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\s*(<=|>=|<>|<|>|=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*", re.IGNORECASE)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_LOCALE_ID = re.compile(r"[0-9a-f]{1,8}", re.IGNORECASE)
_LANGUAGE_BITS = 0xFFFF  # of a locale id; the rest choose a calendar and digits
_SYSTEM_LOCALES = {0xF800: "x-sysdate", 0xF400: "x-systime"}


class Condition(NamedTuple):
    comparison: str
    bound: float

    def holds(self, number: float) -> bool:
        return bool(_COMPARISONS[self.comparison](number, self.bound))

    @property
    def is_for_negatives(self) -> bool:
        """Such a section writes the sign itself."""
        if self.comparison == "=":
            return self.bound < 0
        return self.comparison in ("<", "<=") and self.bound <= 0


@dataclass
class Section:
    locale: str  # such as "de_DE"
    language: str = "en"  # of months, days and AM/PM, which only the code's own locale changes
    tokens: list[Token] = field(default_factory=list)
    condition: Condition | None = None
    numerals: int = 0  # the N of [DBNumN]
    colour: str | None = None

    def has(self, *roles: Role) -> bool:
        return any(token.role in roles for token in self.tokens)

    @property
    def is_date(self) -> bool:
        return self.has(Role.DATE, Role.ELAPSED, Role.MERIDIEM) and not self.has(Role.GENERAL)


def sections_of(code: str, default_locale: str) -> list[Section]:
    sections = [Section(default_locale)]
    for match in _TOKEN.finditer(code):
        group = match.lastgroup or ""
        text = match[group]
        section = sections[-1]
        if group == "end":
            sections.append(Section(default_locale))
        elif group == "bracket":
            _apply_bracket(section, text)
        elif group in ("quoted", "escaped"):
            section.tokens.append(Token(Role.LITERAL, text))
        elif group == "padding":
            section.tokens.append(Token(Role.LITERAL, " "))
        elif group not in ("fill", "calendar"):
            section.tokens.append(Token(Role(group), text))
    return sections


def _apply_bracket(section: Section, text: str) -> None:
    if condition := _CONDITION.fullmatch(text):
        section.condition = Condition(condition[1], float(condition[2]))
    elif text.startswith("$"):
        currency, _, tag = text[1:].partition("-")
        if currency:
            section.tokens.append(Token(Role.LITERAL, currency))
        if stated := _locale_of(tag):
            section.locale = section.language = stated
    elif numerals := re.fullmatch(r"dbnum([1-3])", text, re.IGNORECASE):
        section.numerals = int(numerals[1])
    else:
        section.colour = text.lower()


def _locale_of(tag: str) -> str | None:
    """From a Windows locale id, as in `[$-407]`, or from a language tag, as in `[$-de-DE]`."""
    if _LOCALE_ID.fullmatch(tag):
        language = int(tag, 16) & _LANGUAGE_BITS
        return _SYSTEM_LOCALES.get(language) or locale.windows_locale.get(language)
    if tag in _SYSTEM_LOCALES.values():
        return tag
    return "_".join(tag.partition(",")[0].split("-")[:2])
