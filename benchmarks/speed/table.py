"""The table: its rows, printed and saved as they come."""

import json
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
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


class Table(NamedTuple):
    rows: list[Row]
    failed_groups: list[str]


def measure(groups: Mapping[str, Callable[[], Iterable[Row]]], out: Path) -> Table:
    table = Table([], [])
    print(HEADER, flush=True)
    for name, group in groups.items():
        start = time.perf_counter()
        try:
            for row in group():
                print(row.as_markdown(), flush=True)
                table.rows.append(row)
                _save(table.rows, out)
        except Exception:  # the other groups' rows are still wanted
            traceback.print_exc()
            table.failed_groups.append(name)
        print(f"the group {name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return table


def _save(rows: list[Row], out: Path) -> None:
    (out / "rows.json").write_text(json.dumps([row._asdict() for row in rows], indent=1))
    (out / "table.md").write_text("\n".join([HEADER, *(row.as_markdown() for row in rows), ""]))
