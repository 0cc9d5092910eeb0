"""Rectangles of cells, and their A1 references. Rows and columns count from 1."""

import functools
import re
from string import ascii_uppercase
from typing import NamedTuple

from ....document.errors import ErrorCode, ReadError

MAX_COLUMNS = 16_384

_AREA = re.compile(r"([A-Z]{1,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?")


class Area(NamedTuple):
    """With its last row and column."""

    top: int
    left: int
    bottom: int
    right: int

    def contains(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def overlaps(self, other: "Area") -> bool:
        shares_rows = self.top <= other.bottom and other.top <= self.bottom
        return shares_rows and self.left <= other.right and other.left <= self.right


def area_of(reference: str | None) -> Area | None:
    if not (match := _AREA.fullmatch((reference or "").replace("$", "").upper())):
        return None
    top, bottom = sorted([int(match[2]), int(match[4] or match[2])])
    left, right = sorted([column_number(match[1]), column_number(match[3] or match[1])])
    return Area(top, left, bottom, right)


@functools.lru_cache(maxsize=MAX_COLUMNS)
def column_number(letters: str) -> int:
    if not re.fullmatch(r"\$?[A-Za-z]{1,3}\$?", letters):
        raise _damaged(f"a cell is in the column {letters[:9]!r}")
    number = 0
    for letter in letters.upper().strip("$"):
        number = 26 * number + ascii_uppercase.index(letter) + 1
    return number


def whole_number(text: str) -> int:
    """An index or a count in the file."""
    try:
        return int(text)
    except ValueError:
        raise _damaged(f"it has {text[:9]!r} where a number belongs") from None


def _damaged(detail: str) -> ReadError:
    return ReadError(ErrorCode.FILE_DAMAGED, f"the workbook is damaged ({detail}); get a new copy")


def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before > 0 else "") + ascii_uppercase[last]


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"
