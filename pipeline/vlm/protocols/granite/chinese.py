"""Mending what granite-docling always gets wrong in Chinese."""

import re

_HAN = "\u3400-\u9fff"
_WIDE = f"{_HAN}，。、；：？！（）《》“”"
# It writes a space at each line's end. Short texts have real ones, as in `第一条 租金`.
_LINE_END = re.compile(f'(?<=[{_WIDE}]) (?=[{_WIDE}"])|(?<=") (?=[{_HAN}])')
MIN_LINE_CHARACTERS = 10
# It writes a hyphen for 一. These characters before it or after it leave no doubt.
_ONE = re.compile(
    "(?<=[第之同统唯每这那任万单专逐不])-(?![0-9A-Za-z])"
    f"|(?<![0-9A-Za-z-])-(?=[{_HAN}])(?=[个些次种般样起定直切致旦位只块阵番笔条项份年天步点下批张件名方部系体律句段片])"
    "|(?:^|(?<=[（(]))-(?=[、）)])"
)


def mended_chinese(text: str) -> str:
    lines = _LINE_END.split(text)
    joined = "".join(line + " " * (len(line) < MIN_LINE_CHARACTERS) for line in lines[:-1]) + lines[-1]
    return _ONE.sub("一", joined)
