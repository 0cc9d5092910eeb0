"""Tall delimiters, and what they enclose: a group, a binomial, a matrix or cases."""

from dataclasses import replace
from math import inf

from .atoms import (
    BIG_OPERATORS,
    CLOSING,
    MIN_FULL_SIZE,
    OPENING,
    UPRIGHT,
    Atom,
    Parse,
    full_sized,
    gap,
    joined,
    left_to_right,
    without,
)
from .rows import MIN_COLUMN_GAP, Row, column_starts, crowded, environment, rows_of

# In type sizes.
MAX_MISMATCH = 0.15  # between the tops of a pair, and between their bottoms
MAX_AXIS_OFFSET = 0.05  # of a delimiter from what it encloses
MIN_SCRIPT_OVERLAP = 0.1  # in height, with a delimiter
MAX_LIMIT_GAP = 0.7
MAX_LIMIT_WIDTH = 8.0
MIN_SMALL_COLUMN_GAP = 0.3  # in a matrix of script size
MIN_BINOMIAL_PITCH = 1.25  # a matrix's rows are closer
_SIZES = {r"\big": 1.5, r"\Big": 2.1, r"\bigg": 2.7, r"\Bigg": inf}  # and their greatest heights

_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix"}


def is_fence(atom: Atom) -> bool:
    return atom.is_centred and (atom.sign in OPENING or atom.sign in CLOSING or atom.sign in UPRIGHT)


def with_fences(atoms: list[Atom], parse: Parse) -> list[Atom]:
    """The lowest go first, as they are the innermost."""
    atoms = _with_small_fences(_with_borrowed_fences(atoms))
    while fences := [atom for atom in atoms if is_fence(atom)]:
        lowest = min(fences, key=lambda fence: fence.box.height)
        alike = left_to_right(fence for fence in fences if _are_alike(fence, lowest))
        if pair := _first_pair(alike):
            atoms = _with_pair(atoms, *pair, parse)
        else:
            atoms = _with_single(atoms, alike[-1], parse)
    return atoms


def _with_small_fences(atoms: list[Atom]) -> list[Atom]:
    """Brackets of the ordinary size are high enough for a binomial or a matrix in small type."""
    fences = []
    for left in (atom for atom in atoms if atom.sign in OPENING and not atom.is_centred):
        after = [atom for atom in atoms if atom.x > left.x and abs(atom.axis - left.axis) < left.size]
        right = min(
            (atom for atom in after if atom.size >= MIN_FULL_SIZE * left.size),
            key=lambda atom: atom.x,
            default=None,
        )
        if right and right.sign in CLOSING and abs(right.axis - left.axis) < MAX_MISMATCH * left.size:
            held = [atom for atom in after if atom.x < right.x]
            fences += [left, right] if held and len(rows_of(held)) == 2 else []
    return [replace(atom, is_centred=True) if atom in fences else atom for atom in atoms]


def _with_borrowed_fences(atoms: list[Atom]) -> list[Atom]:
    """In small type, TeX's next size of a delimiter is the ordinary one of larger type."""
    largest = left_to_right(full_sized(atoms))
    if not all(atom.sign in OPENING | CLOSING | UPRIGHT for atom in largest):
        return atoms
    first = largest[0]
    held = [
        atom for atom in without(atoms, largest) if first.x < atom.x < largest[-1].x and not atom.is_centred
    ]
    level = [atom.size for atom in held if abs(atom.axis - first.axis) < MAX_AXIS_OFFSET * first.size]
    if not level or any(atom.is_centred for atom in largest):
        return atoms
    return [replace(atom, size=max(level), is_centred=True) if atom in largest else atom for atom in atoms]


def _are_alike(first: Atom, second: Atom) -> bool:
    mismatch = max(abs(first.box.y0 - second.box.y0), abs(first.box.y1 - second.box.y1))
    return mismatch < MAX_MISMATCH * first.size


def _first_pair(fences: list[Atom]) -> tuple[Atom, Atom] | None:
    unclosed: list[Atom] = []
    for fence in fences:
        if unclosed and fence.sign in CLOSING:
            return next((left for left in reversed(unclosed) if left.sign in OPENING), unclosed[-1]), fence
        if (
            unclosed
            and fence.sign in UPRIGHT
            and unclosed[-1].sign == fence.sign
            and gap(unclosed[-1], fence) > MAX_MISMATCH
        ):
            return unclosed[-1], fence
        if fence.sign not in CLOSING:
            unclosed.append(fence)
    return None


def _level_with(atoms: list[Atom], fence: Atom) -> list[Atom]:
    """A delimiter of a fixed size can be lower than the scripts and limits that it encloses."""
    inside = [atom for atom in atoms if atom is not fence and fence.box.y0 < atom.axis < fence.box.y1]
    outside = without(atoms, [*inside, fence])
    scripts = []
    for atom in (atom for atom in outside if atom.size < MIN_FULL_SIZE * fence.size):
        overlap = atom.box.clipped(fence.box).height / atom.size
        own = _operator_distance(atom, inside)
        reaches_in = (overlap > MIN_SCRIPT_OVERLAP and not atom.is_centred) or own < MAX_LIMIT_GAP
        if reaches_in and min(own, MAX_LIMIT_GAP) <= _operator_distance(atom, outside):
            scripts.append(atom)
    return inside + scripts


def _operator_distance(limit: Atom, atoms: list[Atom]) -> float:
    """Up or down, to the nearest big operator that may be its own."""
    operators = (atom for atom in atoms if atom.sign in BIG_OPERATORS and atom is not limit)
    near = [atom.box for atom in operators if abs(atom.x - limit.x) < MAX_LIMIT_WIDTH * atom.size / 2]
    return min((max(box.y0 - limit.box.y1, limit.box.y0 - box.y1) / limit.size for box in near), default=inf)


def _with_pair(atoms: list[Atom], left: Atom, right: Atom, parse: Parse) -> list[Atom]:
    held = _level_with([atom for atom in atoms if left.x < atom.x < right.x], left)
    rows = rows_of(held) if held and not any(map(is_fence, held)) else []
    signs = left.sign + right.sign
    is_small = bool(rows) and rows[0][0].size < MIN_FULL_SIZE * left.size and not rows[0][0].is_centred
    starts = column_starts(rows, MIN_SMALL_COLUMN_GAP if is_small else MIN_COLUMN_GAP) if rows else []
    if len(rows) == 2 and signs == "()" and not starts and (is_small or _is_binomial(*rows)):
        parts = [parse(row) for row in rows]
        latex = rf"\binom{{{parts[0].latex}}}{{{parts[1].latex}}}"
    elif len(rows) > 1 and signs in _MATRICES:
        parts = [environment(_MATRICES[signs], rows, starts, parse)]
        latex = parts[0].latex
    else:
        parts = [_matrix(rows, parse)] if len(rows) > 1 else [parse(held)] if held else []
        latex = rf"\left{left.latex} {''.join(part.latex for part in parts)} \right{right.latex}"
    whole = joined(latex, [left, *parts, right])
    size = max((part.size for part in parts if not part.is_centred), default=left.size)
    return [*without(atoms, [left, *held, right]), replace(whole, size=size)]


def _matrix(rows: list[Row], parse: Parse) -> Atom:
    return environment("matrix", rows, column_starts(rows), parse)


def _is_binomial(upper: Row, lower: Row) -> bool:
    is_apart = lower[0].axis - upper[0].axis > MIN_BINOMIAL_PITCH * upper[0].size
    return is_apart and not any(atom.is_centred for atom in upper + lower)


def _with_single(atoms: list[Atom], fence: Atom, parse: Parse) -> list[Atom]:
    """A delimiter without a partner gathers the rows beside it, if there are several."""
    is_closing = fence.sign in CLOSING
    held = _level_with([atom for atom in atoms if (atom.x < fence.x) == is_closing], fence)
    rows = _rows_beside(held, fence)
    if len(rows) < 2:
        command = next(name for name, height in _SIZES.items() if fence.box.height < height * fence.size)
        return [*without(atoms, [fence]), replace(fence, latex=command + fence.latex, sign="")]
    if fence.sign == "{":
        inner = environment("cases", rows, column_starts(rows)[:1], parse)
        latex = inner.latex
    else:
        inner = _matrix(rows, parse)
        left, right = (".", fence.latex) if is_closing else (fence.latex, ".")
        latex = rf"\left{left} {inner.latex} \right{right}"
    whole = replace(joined(latex, [fence, inner]), size=inner.size)
    return [*without(atoms, [fence, *(atom for row in rows for atom in row)]), whole]


def _rows_beside(held: list[Atom], fence: Atom) -> list[Row]:
    """Without what stands past their ends on the delimiter's own line, such as a full stop."""
    if not any(atom.size >= MIN_FULL_SIZE * fence.size for atom in held) or any(map(is_fence, held)):
        return []
    rows = rows_of(held)
    if not crowded(rows):
        return rows
    off_line = [row for row in rows if abs(row[0].axis - fence.axis) > MAX_MISMATCH * fence.size]
    reach = max((abs(atom.x - fence.x) for row in off_line for atom in row), default=0)
    near = [atom for atom in held if abs(atom.x - fence.x) <= reach]
    return rows_of(near) if near else rows
