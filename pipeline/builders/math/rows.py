"""The rows and columns of a matrix, of cases, and of a formula of several lines."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from math import inf

from ....layout.gaps import extent_of
from .atoms import (
    BIG_OPERATORS,
    BRACES,
    CLOSING,
    OPENING,
    Atom,
    Parse,
    full_sized,
    joined,
    left_to_right,
    without,
)

# In type sizes.
MAX_ROW_SHIFT = 0.52  # between the axes of one row
MIN_ROW_PITCH = 0.8
MIN_COLUMN_GAP = 0.45
MAX_MISALIGNMENT = 0.1
MIN_LIMIT_SIZE = 0.65  # the script of a script is smaller
MAX_LIMIT_WIDTH = 8.0
MAX_OWN_LIMIT_GAP = 0.4  # for an operator to take a limit from the next row

Row = list[Atom]


def rows_of(atoms: list[Atom], max_shift: float = MAX_ROW_SHIFT) -> list[Row]:
    """From the top. The full-sized atoms make the rows, and each smaller one goes to the nearest."""
    rows: list[Row] = []
    main = full_sized(atoms)
    main = [atom for atom in main if atom.has_true_size or atom.is_centred] or main
    for atom in left_to_right(main):
        if row := next((row for row in rows if abs(row[0].axis - atom.axis) < max_shift * atom.size), None):
            row.append(atom)
        else:
            rows.append([atom])
    small = without(atoms, main)
    if not any(atom.sign in BIG_OPERATORS for atom in atoms):  # or else it may be a limit
        for fraction in [atom for atom in small if atom.is_centred]:
            if not any(extent_of(row).clipped(fraction.box).height > fraction.size / 2 for row in rows):
                rows.append([fraction])
                small.remove(fraction)
    bands = [extent_of(row) for row in rows]
    for atom in small:
        outside = [max(0.0, band.y0 - atom.axis, atom.axis - band.y1) for band in bands]
        if min(outside) and atom.size > MIN_LIMIT_SIZE * main[0].size:  # it may be closer to another row
            limits = [operator_distance(atom, row) for row in rows]
            outside = limits if min(limits) < MAX_OWN_LIMIT_GAP else outside
        _, row = min(
            zip(outside, rows, strict=True), key=lambda pair: (pair[0], abs(pair[1][0].axis - atom.axis))
        )
        row.append(atom)
    return sorted(rows, key=lambda row: row[0].axis)


def operator_distance(limit: Atom, atoms: list[Atom]) -> float:
    """Up or down, to the nearest big operator or lying brace that may be its own."""
    operators = (atom for atom in atoms if atom.sign in BIG_OPERATORS | BRACES and atom is not limit)
    near = [atom.box for atom in operators if abs(atom.x - limit.x) < MAX_LIMIT_WIDTH * atom.size / 2]
    return min((max(box.y0 - limit.box.y1, limit.box.y0 - box.y1) / limit.size for box in near), default=inf)


def crowded(rows: list[Row]) -> list[Atom]:
    """The atoms of rows that stand too close to be rows: the parts of a fraction whose bar was not seen."""
    pairs = (
        pair for pair in pairwise(rows) if pair[1][0].axis - pair[0][0].axis < MIN_ROW_PITCH * pair[0][0].size
    )
    return [atom for pair in pairs for atom in min(pair, key=len)]


def column_starts(rows: list[Row], min_gap: float = MIN_COLUMN_GAP) -> list[float]:
    """Of each column but the first."""
    first, *others = left_to_right(atom for row in rows for atom in row)
    size = max(row[0].size for row in rows)
    starts = []
    end = first.box.x1
    for atom in others:
        if atom.box.x0 - end > min_gap * size:
            starts.append(atom.box.x0)
        end = max(end, atom.box.x1)
    return starts


def environment(name: str, rows: list[Row], starts: list[float], parse: Parse) -> Atom:
    """The rows, cut into cells at `starts`, and centred on the axis as a whole."""
    lines: list[str] = []
    parts: list[Atom] = []
    for row in rows:
        by_column = groupby(sorted(row, key=lambda atom: atom.x), key=lambda atom: bisect(starts, atom.x))
        cells = {column: parse(list(own)) for column, own in by_column}
        line = " & ".join(cells[column].latex if column in cells else "" for column in range(max(cells) + 1))
        lines.append("{}" + line if lines and line.startswith("[") else line)  # `\\[` would take a length
        parts += cells.values()
    body = r" \\ ".join(lines)
    whole = joined(rf"\begin{{{name}}} {body} \end{{{name}}}", parts, strays=crowded(rows))
    size = max(part.size for part in parts)
    return Atom(whole.latex, whole.box, whole.box.centre[1], size, whole.glyphs, "", True, whole.strays)


def several_lines(rows: list[Row], parse: Parse) -> Atom:
    """Aligned at a relation, or at their left ends, or else centred."""
    slack = MAX_MISALIGNMENT * rows[0][0].size
    relations = [atom.box.x0 for row in rows for atom in _outer_relations(row)]
    lefts = [extent_of(row).x0 for row in rows]

    def support(x: float) -> int:
        """From the rows that have a relation there. Half as much from those that begin further on."""
        return 2 * sum(abs(other - x) < slack for other in relations) + sum(
            left > x + slack for left in lefts
        )

    x = max(sorted(relations), key=support, default=0.0)
    is_clear = not any(atom.box.x0 + slack < x < atom.box.x1 - slack for row in rows for atom in row)
    if relations and support(x) > 2 and is_clear:
        aligned = environment("aligned", rows, [x], parse)
        # Rows that rise above the line after a relation are a matrix without delimiters.
        is_matrix = lefts[0] > x + slack and not any(_outer_relations(rows[0]))
        return replace(aligned, strays=aligned.strays or aligned.glyphs) if is_matrix else aligned
    if max(lefts) - min(lefts) < slack:
        return environment("aligned", rows, [min(lefts) - slack], parse)
    return environment("gathered", rows, [], parse)


def _outer_relations(row: Row) -> Iterator[Atom]:
    """Those that are in no script and in no brackets."""
    depth = 0
    for atom in left_to_right(full_sized(row)):
        depth += (atom.sign in OPENING) - (atom.sign in CLOSING)
        if atom.is_relation and depth <= 0:
            yield atom
