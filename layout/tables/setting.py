"""What a table's rows and spans are worked out from."""

from dataclasses import dataclass

from .columns import Columns
from .phrases import Line
from .rulings import Ruling, Rulings


@dataclass(frozen=True)
class Setting:
    """A table's lines of text, columns and rulings, before its rows are known."""

    lines: list[Line]
    columns: Columns
    rules: Rulings
    hints: list[float]  # the layout model's lines between rows

    def rules_between(self, upper: float, lower: float) -> list[Ruling]:
        return [rule for rule in self.rules.across if upper < rule.at < lower and self.under(rule)]

    def under(self, rule: Ruling) -> list[int]:
        """The columns along which a rule runs."""
        return [column for column in range(len(self.columns)) if rule.covers(self.columns.middle(column))]

    def ruled_columns(self, upper: float, lower: float) -> set[int]:
        return {column for rule in self.rules_between(upper, lower) for column in self.under(rule)}

    def walls_at(self, y: float) -> set[int]:
        """The columns that have a rule on their left at this height."""
        xs = [rule.at for rule in self.rules.down if rule.covers(y)]
        return {
            column
            for column in range(1, len(self.columns))
            if any(self.columns.middle(column - 1) < x < self.columns.middle(column) for x in xs)
        }

    def is_hinted(self, upper: Line, lower: Line) -> bool:
        """Whether the layout model puts a row boundary between the two lines."""
        return any(upper.y < y < lower.y for y in self.hints)
