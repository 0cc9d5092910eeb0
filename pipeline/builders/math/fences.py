"""Tall delimiters, and what they enclose: a group, a binomial, a matrix or cases."""

from dataclasses import replace
from math import inf

from .atoms import (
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
from .row_ends import doubtful_end, rest_of_line
from .rows import MIN_COLUMN_GAP, Row, column_starts, environment, operator_distance, rows_of

# In type sizes.
MAX_MISMATCH = 0.15  # between the tops of a pair, and between their bottoms
MAX_AXIS_OFFSET = 0.05  # of a delimiter from what it encloses
MIN_SCRIPT_OVERLAP = 0.1  # in height, with a delimiter
MAX_LIMIT_GAP = 0.7
MIN_SMALL_COLUMN_GAP = 0.3  # in a matrix of script size
MIN_BINOMIAL_PITCH = 1.25  # a matrix's rows are closer
MAX_VECTOR_HEIGHT = 2.35  # of two plain rows
MIN_FRACTION_PADDING = 0.05
MAX_BAR_OFFSET = 0.025  # of a fraction from the axis of its delimiters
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
        own = operator_distance(atom, inside)
        reaches_in = (overlap > MIN_SCRIPT_OVERLAP and not atom.is_centred) or own < MAX_LIMIT_GAP
        if reaches_in and min(own, MAX_LIMIT_GAP) <= operator_distance(atom, outside):
            scripts.append(atom)
    return inside + scripts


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
    whole = joined(latex, [left, *parts, right], strays=held if _is_lined_vector(held, left) else [])
    size = max((part.size for part in parts if not part.is_centred), default=left.size)
    return [*without(atoms, [left, *held, right]), replace(whole, size=size)]


def _is_lined_vector(held: list[Atom], fence: Atom) -> bool:
    """Two rows with an overline or an underline between them pass for a fraction.

    But a fraction's bar is on the axis, and keeps a little space from its delimiters.
    """
    if len(held) != 1 or not held[0].latex.startswith(r"\frac"):
        return False
    (fraction,) = held
    is_off_axis = abs(fraction.axis - fence.axis) > MAX_BAR_OFFSET * fence.size
    is_plain = fraction.box.height < MAX_VECTOR_HEIGHT * fraction.size
    return is_off_axis and is_plain and gap(fence, fraction) < MIN_FRACTION_PADDING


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
    whole = replace(joined(latex, [fence, inner], strays=doubtful_end(rows, fence)), size=inner.size)
    return [*without(atoms, [fence, *(atom for row in rows for atom in row)]), whole]


def _rows_beside(held: list[Atom], fence: Atom) -> list[Row]:
    """They end before any taller delimiter, and before the rest of the delimiter's own line."""
    end = min((abs(atom.x - fence.x) for atom in held if is_fence(atom)), default=inf)
    held = [atom for atom in held if abs(atom.x - fence.x) < end]
    if not any(atom.size >= MIN_FULL_SIZE * fence.size for atom in held):
        return []
    return rows_of(without(held, rest_of_line(rows_of(held), fence)))
