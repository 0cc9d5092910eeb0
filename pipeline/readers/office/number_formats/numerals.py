"""Chinese and Japanese numerals, which `[DBNum1]` to `[DBNum3]` ask for."""

import re
from typing import NamedTuple

GROUP = 4  # digits


class _Numerals(NamedTuple):
    digits: str
    units: str  # ten, hundred and thousand
    groups: str  # ten thousand, and its powers


_FULL_WIDTH = _Numerals("０１２３４５６７８９", "", "")
_SIMPLIFIED = [
    _Numerals("〇一二三四五六七八九", "十百千", "万亿兆"),
    _Numerals("零壹贰叁肆伍陆柒捌玖", "拾佰仟", "万亿兆"),
]
_BY_LOCALE = {
    "zh_TW": [
        _Numerals("〇一二三四五六七八九", "十百千", "萬億兆"),
        _Numerals("零壹貳參肆伍陸柒捌玖", "拾佰仟", "萬億兆"),
    ],
    "ja_JP": [
        _Numerals("〇一二三四五六七八九", "十百千", "万億兆"),
        _Numerals("〇壱弐参四伍六七八九", "拾百阡", "萬億兆"),
    ],
}


def digit_by_digit(text: str, style: int, locale: str) -> str:
    return text.translate(str.maketrans("0123456789", _numerals(style, locale).digits))


def spelled(text: str, style: int, locale: str) -> str:
    """Its whole numbers with their tens and hundreds, and decimals digit by digit."""
    numerals = _numerals(style, locale)
    if numerals.units:
        whole = re.compile(r"(?<![.\d])[1-9]\d{0,15}(?!\d)", re.ASCII)
        text = whole.sub(lambda digits: _with_units(digits[0], numerals, locale == "ja_JP"), text)
    if style == 1:
        text = re.sub("1(?=[十百千])" if locale == "ja_JP" else "^1(?=十)", "", text)
    return digit_by_digit(text, style, locale)


def _numerals(style: int, locale: str) -> _Numerals:
    return [*_BY_LOCALE.get(locale, _SIMPLIFIED), _FULL_WIDTH][style - 1]


def _with_units(digits: str, numerals: _Numerals, skips_zeros: bool) -> str:
    text = ""
    for index, digit in enumerate(digits):
        group, place = divmod(len(digits) - 1 - index, GROUP)
        text += digit + numerals.units[place - 1] if place and digit != "0" else digit
        if group and not place and int(digits[max(0, index + 1 - GROUP) : index + 1]):
            text = text.rstrip("0") + numerals.groups[group - 1]
    return re.sub("0+", "" if skips_zeros else "0", text.rstrip("0"))
