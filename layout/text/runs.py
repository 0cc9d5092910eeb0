"""A text layer as runs: stretches of one line that no wide gap interrupts."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..geometry import Box

MIN_PROSE_LENGTH = 14.0  # in type sizes
MIN_PROSE_LETTER_SHARE = 0.6
MAX_ROW_SHIFT = 0.45  # in type sizes, between the middles of runs that stand in one row

_LABEL = re.compile(r"[^\w%$€£]|o|[(\[（]?(\d{1,2}(\.\d+)*|[a-zA-Z]|[ivxIVX]+)[.)\]）、]")


class Run(NamedTuple):
    box: Box
    text: str
    size: float
    font: str = ""
    is_bold: bool = False
    is_mathematical: bool = False  # much of it is signs, or is set in a mathematical font

    @property
    def is_prose(self) -> bool:
        is_long = self.box.width >= MIN_PROSE_LENGTH * self.size
        return is_long and sum(map(str.isalpha, self.text)) >= MIN_PROSE_LETTER_SHARE * len(self.text)

    @property
    def is_label(self) -> bool:
        """A bullet, or a list item's number."""
        return bool(_LABEL.fullmatch(self.text))

    def joined(self, right: "Run") -> "Run":
        main = max(self, right, key=lambda run: len(run.text))
        return main._replace(box=Box.around([self.box, right.box]), text=f"{self.text} {right.text}")


def box_of(runs: Iterable[Run]) -> Box:
    return Box.around(run.box for run in runs)


def rows_of(runs: Iterable[Run]) -> list[list[Run]]:
    """Top to bottom, each from left to right."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.box.centre[1]):
        first = rows[-1][0] if rows else None
        if first and run.box.centre[1] - first.box.centre[1] <= MAX_ROW_SHIFT * max(run.size, first.size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row) for row in rows]


class Type(NamedTuple):
    size: float
    font: str


def usual_type(runs: Iterable[Run]) -> Type:
    characters = Counter[Type]()
    for run in runs:
        characters[Type(round(run.size, 1), run.font)] += len(run.text)
    return max(characters, key=characters.__getitem__, default=Type(0, ""))
