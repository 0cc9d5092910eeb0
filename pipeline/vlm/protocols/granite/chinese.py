"""Removing the spaces that granite-docling writes at the ends of Chinese lines."""

import re

_HAN = "\u3400-\u9fff"
_WIDE = f"{_HAN}，。、；：？！（）《》“”"
# It writes a space at each line's end. Short texts have real ones, as in `第一条 租金`.
_LINE_END = re.compile(f'(?<=[{_WIDE}]) (?=[{_WIDE}"])|(?<=") (?=[{_HAN}])')
MIN_LINE_CHARACTERS = 10


def mended_chinese(text: str) -> str:
    lines = _LINE_END.split(text)
    return "".join(line + " " * (len(line) < MIN_LINE_CHARACTERS) for line in lines[:-1]) + lines[-1]
