"""What a table's rows and spans are worked out from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..box_index import BoxIndex
from ..geometry import Box
from .columns import Columns
from .phrases import Phrase, TableLine
from .rulings import WHITE, Ruling, Rulings, Shade


@dataclass(frozen=True)
class TableText:
    """A table's lines of text, columns and rulings, before its rows are known."""

    lines: list[TableLine]
    columns: Columns
    rulings: Rulings
    hints: Sequence[float]  # the layout model's lines between rows, top to bottom
    shades: Sequence[Shade] = ()

    def tone_behind(self, phrase: Phrase) -> float:
        behind = self._shaded.containing_centre(phrase.box)
        return round(behind[-1].tone, 2) if behind else WHITE

    def rulings_between(self, upper: float, lower: float) -> list[Ruling]:
        rulings = self.rulings.horizontal
        first = bisect_right(rulings, upper, key=lambda ruling: ruling.at)
        stop = bisect_left(rulings, lower, key=lambda ruling: ruling.at)
        return [ruling for ruling in rulings[first:stop] if self.columns_along(ruling)]

    def columns_along(self, ruling: Ruling) -> list[int]:
        """The columns along which a ruling runs."""
        return [column for column in range(len(self.columns)) if ruling.covers(self.columns.middle(column))]

    def ruled_columns(self, upper: float, lower: float) -> set[int]:
        return {
            column for ruling in self.rulings_between(upper, lower) for column in self.columns_along(ruling)
        }

    def ruled_sides_at(self, y: float) -> set[int]:
        """The columns that have a ruling on their left at this height."""
        xs = [ruling.at for ruling in self._vertical.between_heights(y, y)]
        return {
            column
            for column in range(1, len(self.columns))
            if any(self.columns.middle(column - 1) < x < self.columns.middle(column) for x in xs)
        }

    def is_hinted(self, upper: TableLine, lower: TableLine) -> bool:
        """Whether the layout model puts a row boundary between the two lines."""
        return bisect_right(self.hints, upper.y) < bisect_left(self.hints, lower.y)

    @cached_property
    def _vertical(self) -> BoxIndex[Ruling]:
        return BoxIndex(self.rulings.vertical, lambda each: Box(each.at, each.start, each.at, each.end))

    @cached_property
    def _shaded(self) -> BoxIndex[Shade]:
        return BoxIndex(self.shades, lambda shade: shade.box)
