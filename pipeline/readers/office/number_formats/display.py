"""Choosing a format's section for a value, and writing its sign."""

import functools
import math
from dataclasses import replace

from .builtin import system_formats
from .dates import MAX_SERIAL, MIN_SERIAL, date_writer
from .digits import Writer, general, number_writer
from .numerals import digit_by_digit, spelled
from .sections import Condition, Role, Section, sections_of

ENGLISH = "en_US"
NUMBER_SECTIONS = 3  # positive, negative and zero; a fourth is for text
MAX_CODE_LENGTH = 255  # as in Excel


class NumberFormat:
    """`locale` is that of the workbook, for what the code leaves open. Padding and fills are left out."""

    def __init__(self, code: str, is_1904: bool = False, locale: str = ENGLISH) -> None:
        code = code if 0 < len(code) <= MAX_CODE_LENGTH else "General"
        sections = [_localised(section, locale) for section in sections_of(code, locale)]
        has_text_section = len(sections) > NUMBER_SECTIONS or sections[-1].has(Role.TEXT)
        self._text_section = sections.pop() if has_text_section else None
        sections = _with_conditions(sections[:NUMBER_SECTIONS] or sections_of("General", locale))
        self._sections = [(each, _writer(each, is_1904), _needs_sign(each, sections[0])) for each in sections]
        self.is_date = any(section.is_date for section in sections)

    def number(self, value: float) -> str:
        if not math.isfinite(value):
            return "#NUM!"
        for section, write, is_signed in self._sections:
            if section.condition and not section.condition.holds(value):
                continue
            if self.is_date and not MIN_SERIAL <= value <= MAX_SERIAL:
                break
            if value < 0 and is_signed and _has_calendar_date(section):  # other programs go back past 1900
                return write(value).strip()
            text = write(abs(value))
            if " " in text:
                text = " ".join(text.split())
            is_negative = value < 0 and is_signed and text != " ".join(write(0).split())
            return f"-{text}" if is_negative else text
        return ("-" if value < 0 else "") + general(abs(value))  # where Excel shows ####

    def text(self, value: str) -> str:
        if not self._text_section:
            return value
        return "".join(
            value if role is Role.TEXT else text for role, text in self._text_section.tokens
        ).strip()


@functools.lru_cache(maxsize=1024)
def number_format(code: str, is_1904: bool = False, locale: str = ENGLISH) -> NumberFormat:
    return NumberFormat(code, is_1904, locale)


def displayed(value: float, code: str, is_1904: bool = False) -> str:
    return number_format(code, is_1904).number(value)


def _localised(section: Section, locale: str) -> Section:
    """`[$-F800]` and `[$-F400]` stand for the computer's own long date and time, whatever follows them."""
    system = system_formats(locale)
    if code := {"x-sysdate": system.long_date, "x-systime": system.time}.get(section.locale):
        return sections_of(code, locale)[0]
    return section


def _with_conditions(sections: list[Section]) -> list[Section]:
    """The last section takes whatever the others leave, unless it has a condition of its own."""
    first, *others = sections
    if not others:
        return sections
    second, *third = others
    if not second.condition and (third or not first.condition):
        second = replace(second, condition=Condition("<", 0))
    if not first.condition:
        first = replace(first, condition=Condition(">" if third else ">=", 0))
    return [first, second, *third]


def _needs_sign(section: Section, first: Section) -> bool:
    """A section for negatives writes its own. If only its colour tells it apart, text needs a minus."""
    if not section.condition or not section.condition.is_for_negatives:
        return True
    return section is not first and section.colour != first.colour and _marks(section) == _marks(first)


def _marks(section: Section) -> str:
    return "".join(token.text.strip() for token in section.tokens if token.role is Role.LITERAL)


def _has_calendar_date(section: Section) -> bool:
    return section.is_date and any(role is Role.DATE and text[0] in "ydeYD" for role, text in section.tokens)


def _writer(section: Section, is_1904: bool) -> Writer:
    if section.is_date:
        return date_writer(section, is_1904)
    is_general = section.has(Role.GENERAL, Role.TEXT)
    write = _general_writer(section) if is_general else number_writer(section.tokens)
    if not section.numerals:
        return write
    spell = spelled if is_general else digit_by_digit
    return lambda number: spell(write(number), section.numerals, section.locale)


def _general_writer(section: Section) -> Writer:
    if len(section.tokens) == 1:
        return general
    stand_ins = (Role.GENERAL, Role.TEXT)
    return lambda number: "".join(
        general(number) if role in stand_ins else text for role, text in section.tokens
    )
