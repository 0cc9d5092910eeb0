"""A serial number as a date, a time or a duration."""

import functools
import math
from collections.abc import Callable
from datetime import date
from typing import Literal, NamedTuple

from babel import Locale, UnknownLocaleError

from .digits import Writer
from .numerals import digit_by_digit, spelled
from .sections import Role, Section, Token

DAY_SECONDS = 86_400
EPOCH_1900 = date(1899, 12, 30).toordinal()
EPOCH_1904 = date(1904, 1, 1).toordinal()
FALSE_LEAP_DAY = 60  # 29 February 1900, which Excel has from Lotus 1-2-3
MAX_SERIAL = date.max.toordinal() - EPOCH_1904
MIN_SERIAL = date.min.toordinal() - EPOCH_1900
BUDDHIST_OFFSET = 543
TAIWAN_OFFSET = -1911

_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}
_JAPANESE_ERAS = {  # by their first day: as g, gg and ggg write them
    (2019, 5, 1): ("R", "令", "令和"),
    (1989, 1, 8): ("H", "平", "平成"),
    (1926, 12, 25): ("S", "昭", "昭和"),
    (1912, 7, 30): ("T", "大", "大正"),
    (1868, 1, 1): ("M", "明", "明治"),
}
_EAST_ASIAN = ("zh", "ja", "ko")


class _Moment(NamedTuple):
    year: int
    month: int
    day: int
    weekday: int  # Monday is 0
    seconds: int  # since the epoch
    decimals: str  # of the second


_Field = Callable[[_Moment], str]


def date_writer(section: Section, is_1904: bool) -> Writer:
    tokens = section.tokens
    fields = [_in_numerals(_field(section, index), token, section) for index, token in enumerate(tokens)]
    places = sum(token.role is Role.DIGIT for token in tokens)

    def write(serial: float) -> str:
        moment = _moment(serial, places, is_1904)
        return "".join([field(moment) for field in fields])

    return write


def _moment(serial: float, places: int, is_1904: bool) -> _Moment:
    """Rounded to the last decimal of a second that is shown. Minutes and days are not rounded."""
    seconds, decimals = divmod(math.floor(serial * DAY_SECONDS * 10**places + 0.5), 10**places)
    days = seconds // DAY_SECONDS
    ordinal = days + (EPOCH_1904 if is_1904 else EPOCH_1900)
    if is_1904 or not 0 <= days <= FALSE_LEAP_DAY:
        day = date.fromordinal(min(ordinal, date.max.toordinal()))
        calendar = (day.year, day.month, day.day)
    else:
        calendar = (1900, 1, days) if days <= 31 else (1900, 2, days - 31)
    return _Moment(*calendar, (ordinal - 1) % 7, seconds, str(decimals).zfill(places))


def _field(section: Section, index: int) -> _Field:
    role, text = section.tokens[index]
    letter = text[:1].lower()
    width = len(text)
    if role is Role.DIGIT:
        place = sum(token.role is Role.DIGIT for token in section.tokens[:index])
        return lambda moment: moment.decimals[place]
    if role is Role.ELAPSED:
        return lambda moment: str(moment.seconds // _UNIT_SECONDS[letter]).zfill(width)
    if role is Role.MERIDIEM:
        halves = _halves_of_day(text, section.language)
        return lambda moment: halves[2 * (moment.seconds % DAY_SECONDS) // DAY_SECONDS]
    if role is not Role.DATE:
        return lambda _: text
    if letter in "hs" or (letter == "m" and width <= 2 and _is_minute(section.tokens, index)):
        return _clock_field(letter, min(width, 2), section.has(Role.MERIDIEM))
    if letter in "yebg":
        return _year_field(letter, width, section.locale)
    if width <= 2:
        return lambda moment: str(moment.month if letter == "m" else moment.day).zfill(width)
    if letter == "m":
        months = _month_names(section, width)
        return lambda moment: months[moment.month]
    weekdays = _weekday_names(letter, width, section.locale if letter == "a" else section.language)
    return lambda moment: weekdays[moment.weekday]


def _is_minute(tokens: list[Token], index: int) -> bool:
    """An `m` is a month, unless it follows hours or precedes seconds."""

    def letters(part: list[Token]) -> str:
        return "".join(text[0].lower() for role, text in part if role in (Role.DATE, Role.ELAPSED))

    return letters(tokens[:index]).endswith("h") or letters(tokens[index + 1 :]).startswith("s")


def _clock_field(letter: str, width: int, is_twelve_hour: bool) -> _Field:
    unit = _UNIT_SECONDS[letter]
    if letter == "h" and is_twelve_hour:
        return lambda moment: str(moment.seconds // unit % 12 or 12).zfill(width)
    count = 24 if letter == "h" else 60
    return lambda moment: str(moment.seconds // unit % count).zfill(width)


def _year_field(letter: str, width: int, locale: str) -> _Field:
    is_japanese = locale.startswith("ja")
    if letter == "g":
        return lambda moment: _JAPANESE_ERAS[_era_start(moment)][min(width, 3) - 1] if is_japanese else ""
    if letter == "e" and is_japanese:
        return lambda moment: str(moment.year - _era_start(moment)[0] + 1).zfill(width)
    if letter == "e":
        return lambda moment: str(moment.year + (TAIWAN_OFFSET if locale == "zh_TW" else 0))
    offset = BUDDHIST_OFFSET if letter == "b" else 0
    digits = 2 if width <= 2 else 4
    return lambda moment: str(moment.year + offset)[-digits:]


def _era_start(moment: _Moment) -> tuple[int, int, int]:
    return next((start for start in _JAPANESE_ERAS if start <= moment[:3]), min(_JAPANESE_ERAS))


def _halves_of_day(text: str, locale: str) -> list[str]:
    if text.upper() != "AM/PM":
        return text.split("/")
    return {"zh": "上午/下午", "ja": "午前/午後", "ko": "오전/오후"}.get(locale[:2], "AM/PM").split("/")


def _month_names(section: Section, width: int) -> dict[int, str]:
    """Slavic languages decline a month's name beside a day."""
    has_day = any(role is Role.DATE and text.lower() in ("d", "dd") for role, text in section.tokens)
    months = _names(section.language).months["format" if has_day else "stand-alone"]
    return dict(months[{3: "abbreviated", 5: "narrow"}.get(width, "wide")])


def _weekday_names(letter: str, width: int, locale: str) -> dict[int, str]:
    length: Literal["wide", "narrow", "abbreviated"] = "wide"
    if width == 3:
        length = "narrow" if letter == "a" and locale.startswith(_EAST_ASIAN) else "abbreviated"
    return dict(_names(locale).days["format"][length])


@functools.cache
def _names(locale: str) -> Locale:
    """The names of months and days. Those of English are the same everywhere in Excel, and not in CLDR."""
    try:
        return Locale.parse("en" if locale.startswith("en") else locale)
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def _in_numerals(field: _Field, token: Token, section: Section) -> _Field:
    if not section.numerals or token.role is not Role.DATE:
        return field
    spell = digit_by_digit if token.text[0] in "yY" else spelled
    return lambda moment: spell(field(moment), section.numerals, section.locale)
