"""Where the rows beside a lone delimiter end, as those of cases do, and the formula's own line goes on.

The middle row is nearly level with that line. But rows are centred as a whole, so its baseline differs.
"""

from itertools import pairwise

from .atoms import MIN_FULL_SIZE, Atom, is_infix
from .rows import MAX_ROW_SHIFT, Row

# In type sizes.
MIN_BASELINE_STEP = 0.005
MAX_LEVEL_OFFSET = 0.02  # from a delimiter's baseline, which is only estimated
MIN_DOUBTFUL_GAP = 0.8

_IMPLICATIONS = frozenset("⇒⟹⇔⟺")


def rest_of_line(rows: list[Row], fence: Atom) -> list[Atom]:
    """The atoms that were taken for the middle row or its end, such as a full stop or "for all x"."""
    within, beyond = _middle_row(rows, fence)
    if not within:
        return beyond
    row = within + beyond
    for last, first in pairwise(_on_a_baseline(row, fence)):
        if first in beyond and abs(first.baseline - last.baseline) > MIN_BASELINE_STEP * fence.size:
            cuts = range(max(len(within), row.index(last) + 1), row.index(first) + 1)
            return row[max(cuts, key=lambda cut: _gap_before(row, cut, fence)) :]
    return []


def doubtful_end(rows: list[Row], fence: Atom) -> list[Atom]:
    """Where the middle row is level with the line, what lies past the other rows may belong to either."""
    within, beyond = _middle_row(rows, fence)
    row = within + beyond
    for cut in range(max(1, len(within)), len(row)):
        is_apart = _gap_before(row, cut, fence) > MIN_DOUBTFUL_GAP * fence.size
        goes_on = row[cut].sign in _IMPLICATIONS or (cut == len(within) and is_infix(row[cut].sign))
        if is_apart or goes_on:
            offsets = [abs(atom.baseline - fence.baseline) for atom in _on_a_baseline(row[cut:], fence)]
            return row[cut:] if min(offsets, default=0) < MAX_LEVEL_OFFSET * fence.size else []
    return []


def _on_a_baseline(atoms: list[Atom], fence: Atom) -> list[Atom]:
    return [atom for atom in atoms if atom.has_true_size and atom.size >= MIN_FULL_SIZE * fence.size]


def _middle_row(rows: list[Row], fence: Atom) -> tuple[list[Atom], list[Atom]]:
    """Its atoms from the delimiter outwards: those beside the other rows, and those beyond their ends."""
    middle = [row for row in rows if abs(row[0].axis - fence.axis) < MAX_ROW_SHIFT * fence.size]
    nearest = min(middle, key=lambda row: abs(row[0].axis - fence.axis), default=[])
    others = [atom for row in rows if row is not nearest for atom in row]
    if not others:
        return [], []
    end = max(_reach(atom, fence)[1] for atom in others)
    outwards = sorted(nearest, key=lambda atom: _reach(atom, fence))
    count = sum(_reach(atom, fence)[0] < end for atom in outwards)
    return outwards[:count], outwards[count:]


def _reach(atom: Atom, fence: Atom) -> tuple[float, float]:
    """How far from the delimiter it begins and ends."""
    near, far = sorted((abs(atom.box.x0 - fence.x), abs(atom.box.x1 - fence.x)))
    return near, far


def _gap_before(row: list[Atom], index: int, fence: Atom) -> float:
    return _reach(row[index], fence)[0] - max(_reach(atom, fence)[1] for atom in row[:index])
