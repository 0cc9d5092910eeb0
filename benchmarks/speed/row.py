"""One line of the table."""

from typing import NamedTuple

HEADER = "| Work | Against | Pagelift | The other | Ratio | Aim | Met |\n" + "| --- " * 7 + "|"


class Row(NamedTuple):
    work: str
    against: str
    ours: float
    theirs: float
    aim: float | None = None  # for `ratio`, at least
    unit: str = "s"
    stages: dict[str, float] | None = None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def as_markdown(self) -> str:
        amounts = (
            f"{amount:.{0 if amount >= 20 else 2}f} {self.unit}" for amount in (self.ours, self.theirs)
        )
        verdict = (f"{self.aim:g}", "yes" if self.ratio >= self.aim else "**no**") if self.aim else ("", "")
        return f"| {' | '.join((self.work, self.against, *amounts, f'{self.ratio:.2f}', *verdict))} |"
