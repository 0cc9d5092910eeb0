"""What stands over or under a bar: fractions, radicals, overlines, wide accents and lying braces.

The narrowest bar goes first, so each finds what it holds already joined.
"""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ....layout.gaps import extent_of
from ....layout.geometry import Box
from .accent_bases import accent_base, is_cut_off, is_narrow
from .atoms import (
    BIG_OPERATORS,
    BRACES,
    MIN_FULL_SIZE,
    Atom,
    Parse,
    full_sized,
    gap,
    joined,
    left_to_right,
    optional_argument,
    without,
)
from .fences import is_fence
from .rows import MAX_ROW_SHIFT, rows_of

# In type sizes.
MAX_OVERHANG = 0.3  # of an atom past the end of its bar
MAX_FRACTION_GAP = 0.7  # between a bar and its numerator or denominator
MAX_LINE_GAP = 0.3  # likewise, of an overline or an underline
MAX_MARGIN = 0.4  # by which a bar is longer than what it holds, at each end
MAX_LINE_MARGIN = 0.2
MAX_OFF_CENTRE = 0.25
MAX_LETTER_GAP = 0.05
MIN_LEVEL_OVERLAP = 0.15  # in height, of two atoms of one numerator
MAX_LIMIT_GAP = 0.4
MAX_RADICAL_SEAM = 0.3  # between the sign and its bar
MIN_INDEX_OVERLAP = 0.1  # with its sign
MAX_INDEX_SPACE = 0.3
AXIS_HEIGHTS = 0.23, 0.32  # over the baseline, in any font
MIN_SUPERSCRIPT_RISE = 0.25
MIN_SUBSCRIPT_DROP = 0.1
MIN_DENOMINATOR_DROP = 0.7  # of its baseline, under the bar
MAX_NUMERATOR_RISE = 0.55  # likewise, where the denominator is closer than that
MAX_TOUCHING_ROW_SHIFT = 0.2  # between the axes of one row, where the next row reaches into it
SAME_WIDTH = 0.2  # points

ABOVE = -1
BELOW = 1
_WIDE_ACCENTS = {
    "\u0302": r"\widehat",
    "\u0303": r"\widetilde",
    "\u030c": r"\widecheck",
    "\u0304": r"\overline",
    "\u0305": r"\overline",
    "\u20d6": r"\overleftarrow",
    "\u20d7": r"\overrightarrow",
    "⏞": r"\overbrace",
    "⏟": r"\underbrace",
}
_LYING_BRACKETS = frozenset("⎴⎵⏜⏝⏠⏡")  # KaTeX and MathJax share no command for them


class Bar(NamedTuple):
    box: Box
    accent: Atom | None = None  # if it is a glyph, and no ruling

    @property
    def y(self) -> float:
        return self.box.centre[1]


def with_bars(atoms: list[Atom], rulings: list[Box], parse: Parse) -> list[Atom]:
    accents = [atom for atom in atoms if atom.sign in _WIDE_ACCENTS and atom.is_centred]
    braces = [accent.box.grown(SAME_WIDTH) for accent in accents if accent.sign in BRACES]
    bars = [Bar(box) for box in rulings if not any(brace.contains_centre(box) for brace in braces)]
    bars += [Bar(accent.box, accent) for accent in accents]
    bars.sort(key=lambda bar: (bar.box.width, bar.y))
    atoms = without(atoms, accents)
    while bars:
        bar = _innermost(bars, atoms)
        bars.remove(bar)
        atoms = _with_bar(atoms, bar, bars, parse)
    return [_astray(atom) if _has_unknown_reach(atom) else atom for atom in atoms]


def _has_unknown_reach(atom: Atom) -> bool:
    """A radical sign that is still alone has a bar that was not seen."""
    return (atom.sign == "√" and atom.is_centred) or atom.sign in _LYING_BRACKETS


def _astray(atom: Atom) -> Atom:
    return replace(atom, strays=atom.glyphs)


def _innermost(bars: list[Bar], atoms: list[Atom]) -> Bar:
    """A fraction's bar is no wider than an overline in it, which has nothing above it."""
    for bar in bars:  # a narrow accent may be wider than its letter, and so than the bar around both
        if bar.accent and is_narrow(bar.accent) and _held(atoms, bar, bars, BELOW):
            return bar
    narrowest = [bar for bar in bars if bar.box.width < bars[0].box.width + SAME_WIDTH]
    for bar in narrowest:
        is_stacked = any(
            other is not bar and abs(other.box.x0 - bar.box.x0) < SAME_WIDTH for other in narrowest
        )
        if not is_stacked or (_held(atoms, bar, bars, BELOW) and not _held(atoms, bar, bars, ABOVE)):
            return bar
    return bars[0]


def _with_bar(atoms: list[Atom], bar: Bar, others: list[Bar], parse: Parse) -> list[Atom]:
    if radical := next((atom for atom in atoms if _is_radical_of(atom, bar, others)), None):
        return _with_radical(atoms, radical, bar, parse)
    above = _held(atoms, bar, others, ABOVE)
    below = _held(atoms, bar, others, BELOW)
    if bar.accent:
        held = above if bar.accent.sign == "⏟" else accent_base(below, bar.accent, atoms)
        return [*without(atoms, held), _accented(held, bar.accent, parse)]
    if above and below and (sides := _lined_sides(above, below, bar, atoms)):
        held = below if BELOW in sides else above
        if len(sides) > 1 or not _is_line(held, bar, sides[0]):
            return [_astray(atom) if atom in held else atom for atom in atoms]
        return _with_line(atoms, held, bar, sides[0], parse)
    if above and below:
        numerator = _no_larger(above, below)
        denominator = _no_larger(below, above)
        if _is_fraction(numerator, denominator, bar, atoms):
            fraction = _fraction(parse(numerator), parse(denominator), bar)
            return [*without(atoms, numerator + denominator), fraction]
    for held, side in ((below, BELOW), (above, ABOVE)):
        if held and _is_line(held, bar, side):
            return _with_line(atoms, held, bar, side, parse)
    # At a formula's edge it is a table's ruling, or a frame. Inside, it is something that was not understood.
    if above and below:
        return [_astray(atom) if atom in below else atom for atom in atoms]
    return atoms


def _with_line(atoms: list[Atom], held: list[Atom], bar: Bar, side: int, parse: Parse) -> list[Atom]:
    inner = parse(held)
    command = r"\overline" if side == BELOW else r"\underline"
    box = Box.around([inner.box, bar.box])
    return [*without(atoms, held), replace(inner, latex=f"{command}{{{inner.latex}}}", sign="", box=box)]


def _lined_sides(above: list[Atom], below: list[Atom], bar: Bar, atoms: list[Atom]) -> list[int]:
    """The sides that a bar may belong to, if it stands between two scripts or rows and divides nothing."""
    upper = left_to_right(full_sized(above))[0]
    lower = left_to_right(full_sized(below))[0]
    if base := next((atom for atom in atoms if _has_as_scripts(atom, upper, lower, bar)), None):
        height = (base.baseline - bar.y) / base.size
        low, high = AXIS_HEIGHTS
        return [BELOW] * (height < high) + [ABOVE] * (height > low)
    is_near = lower.baseline - bar.y < MIN_DENOMINATOR_DROP * lower.size
    is_far = all(bar.y - atom.baseline > MAX_NUMERATOR_RISE * atom.size for atom in above)
    return [BELOW] if is_near and is_far and all(atom.has_true_size for atom in above + below) else []


def _has_as_scripts(base: Atom, upper: Atom, lower: Atom, bar: Bar) -> bool:
    """Scripts touch their base, where a fraction keeps a little space."""
    is_larger = max(upper.size, lower.size) < MIN_FULL_SIZE * base.size
    start = min(lower.box.x0, bar.box.x0)
    is_touching = base.x < start < base.box.x1 + MAX_LETTER_GAP * base.size
    is_raised = base.baseline - upper.baseline > MIN_SUPERSCRIPT_RISE * base.size
    is_lowered = lower.baseline - base.baseline > MIN_SUBSCRIPT_DROP * base.size
    return is_larger and is_touching and is_raised and is_lowered


def _distance(atom: Atom, bar: Bar, side: int) -> float:
    return atom.box.y0 - bar.box.y1 if side == BELOW else bar.box.y0 - atom.box.y1


def _is_within(atom: Atom, bar: Bar) -> bool:
    slack = MAX_OVERHANG * atom.size
    is_inside = bar.box.x0 - slack < atom.box.x0 and atom.box.x1 < bar.box.x1 + slack
    return (is_inside or bar.accent is not None) and bar.box.x0 < atom.x < bar.box.x1


def _held(atoms: list[Atom], bar: Bar, others: list[Bar], side: int) -> list[Atom]:
    """The row of atoms that is next to a bar on one side."""
    x = bar.box.centre[0]
    depths = (side * (other.y - bar.y) for other in others if other.box.x0 < x < other.box.x1)
    reach = min((depth for depth in depths if depth > 0), default=float("inf"))
    column = [atom for atom in atoms if 0 < side * (atom.axis - bar.y) < reach and _is_within(atom, bar)]
    column.sort(key=lambda atom: _distance(atom, bar, side))
    if not column or _distance(column[0], bar, side) > MAX_FRACTION_GAP * column[0].size:
        return []
    held: list[Atom] = []
    reached = column[:1]
    while reached:
        held += reached
        depth = max(_distance(atom, bar, side) + atom.box.height for atom in held)
        rest = without(column, held)
        reached = [
            atom for atom in rest if _distance(atom, bar, side) < depth - MIN_LEVEL_OVERLAP * atom.size
        ]
        reached = reached or [atom for atom in rest if _has_limit(held, atom)]
    if any(map(is_fence, held)):
        return held
    shift = MAX_TOUCHING_ROW_SHIFT if _has_touching_rows(held) else MAX_ROW_SHIFT
    return rows_of(held, shift)[0 if side == BELOW else -1]


def _has_touching_rows(atoms: list[Atom]) -> bool:
    """In a matrix of fractions, a denominator may reach into the numerator under it."""
    letters = left_to_right(atom for atom in full_sized(atoms) if atom.sign.isalnum())
    return any(
        right.box.x0 < left.x and abs(left.axis - right.axis) > MAX_TOUCHING_ROW_SHIFT * left.size
        for left, right in pairwise(letters)
    )


def _has_limit(held: list[Atom], atom: Atom) -> bool:
    """Whether `atom` is a limit of an operator among `held`, or the operator of a limit there."""
    for other in held:
        limit, operator = sorted((atom, other), key=lambda each: each.size)
        takes_limits = operator.sign in BIG_OPERATORS or operator.sign in BRACES
        reach = operator.box.grown(MAX_LIMIT_GAP * limit.size)
        if takes_limits and limit.size < MIN_FULL_SIZE * operator.size and reach.touches(limit.box):
            return True
    return False


def _no_larger(part: list[Atom], other: list[Atom]) -> list[Atom]:
    """A fraction's parts are of one size. What is larger is a subscript under a fraction in an exponent."""
    if not all(atom.has_true_size for atom in other):
        return part
    size = max(atom.size for atom in other)
    fitting = [atom for atom in part if not atom.has_true_size or MIN_FULL_SIZE * atom.size < size]
    return fitting if any(atom.size > MIN_FULL_SIZE * size for atom in fitting) else part


def _spans(held: list[Atom], bar: Bar) -> bool:
    box = extent_of(held)
    margin = max(box.x0 - bar.box.x0, bar.box.x1 - box.x1)
    return margin < MAX_MARGIN * max(atom.size for atom in held)


def _is_line(held: list[Atom], bar: Bar, side: int) -> bool:
    """An overline or an underline begins where its letters do. A frame or a cell's border leaves a margin."""
    first = left_to_right(held)[0]
    is_flush = first.box.x0 - bar.box.x0 < MAX_LINE_MARGIN * first.size
    is_close = any(_distance(atom, bar, side) < MAX_LINE_GAP * atom.size for atom in held)
    return is_flush and is_close and _spans(held, bar)


def _is_fraction(numerator: list[Atom], denominator: list[Atom], bar: Bar, atoms: list[Atom]) -> bool:
    """An overline has a row above it too, in a formula of several. But that row runs on past its ends."""
    if not (_spans(numerator, bar) or _spans(denominator, bar)):
        return False
    return all(_is_centred(part, bar) and not _runs_on(part, atoms) for part in (numerator, denominator))


def _is_centred(part: list[Atom], bar: Bar) -> bool:
    return abs(extent_of(part).centre[0] - bar.box.centre[0]) < MAX_OFF_CENTRE * max(
        atom.size for atom in part
    )


def _runs_on(part: list[Atom], atoms: list[Atom]) -> bool:
    main = left_to_right(full_sized(part))
    level = [atom for atom in without(atoms, part) if (atom.axis, atom.size) == (main[0].axis, main[0].size)]
    return any(min(abs(gap(atom, main[0])), abs(gap(main[-1], atom))) < MAX_LETTER_GAP for atom in level)


def _fraction(numerator: Atom, denominator: Atom, bar: Bar) -> Atom:
    whole = joined(rf"\frac{{{numerator.latex}}}{{{denominator.latex}}}", [numerator, denominator])
    size = max(numerator.size, denominator.size)
    return replace(whole, box=Box.around([whole.box, bar.box]), axis=bar.y, size=size, is_centred=True)


def _accented(held: list[Atom], accent: Atom, parse: Parse) -> Atom:
    command = _WIDE_ACCENTS[accent.sign]
    if not held:
        return joined(command + "{}", [accent], strays=[accent])
    inner = parse(held)
    latex = f"{command}{{{inner.latex}}}"
    if accent.sign in BRACES:
        return joined(latex, [inner, accent], accent.sign)
    whole = joined(latex, [inner, accent], strays=[accent] if is_cut_off(held, accent) else [])
    return replace(whole, box=whole.box._replace(x0=inner.box.x0, x1=inner.box.x1))


def _is_radical_of(atom: Atom, bar: Bar, others: list[Bar]) -> bool:
    """An overline in the radicand, or a fraction's bar over it, begins almost as near to the sign's tip."""

    def seam(each: Bar) -> float:
        return max(abs(atom.box.x1 - each.box.x0), abs(atom.box.y0 - each.y))

    is_near = atom.sign == "√" and seam(bar) < MAX_RADICAL_SEAM * atom.size
    return is_near and all(seam(bar) <= seam(other) for other in others)


def _with_radical(atoms: list[Atom], radical: Atom, bar: Bar, parse: Parse) -> list[Atom]:
    rest = without(atoms, [radical])
    held = [atom for atom in rest if _is_within(atom, bar) and bar.y < atom.axis < radical.box.y1]
    if not held:
        return atoms
    radicand = parse(held)
    parts = [radicand, radical]
    latex = rf"\sqrt{{{radicand.latex}}}"
    if index := _index(without(rest, held), radical):
        parts.append(parse(index))
        latex = rf"\sqrt{optional_argument(parts[-1])}{{{radicand.latex}}}"
    whole = joined(latex, parts)
    return [*without(rest, held + index), replace(whole, box=Box.around([whole.box, bar.box]))]


def _index(atoms: list[Atom], radical: Atom) -> list[Atom]:
    """It ends in the crook of the sign."""
    box = radical.box
    small = [atom for atom in atoms if atom.size < MIN_FULL_SIZE * radical.size and atom.box.x1 < box.x1]
    raised = [atom for atom in small if box.y0 < atom.baseline < box.y1 - box.height / 4]
    index: list[Atom] = []
    for atom in reversed(left_to_right(raised)):
        is_in_crook = atom.box.x1 > box.x0 + MIN_INDEX_OVERLAP * radical.size
        if is_in_crook or (index and atom.axis == index[-1].axis and gap(atom, index[-1]) < MAX_INDEX_SPACE):
            index.append(atom)
    return index
