"""A formula's glyphs and bars in, its checked LaTeX out: for inline formulas, displays and cells alike."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from ....layout.gaps import extent_of
from ....layout.geometry import Box
from ....layout.text.glyphs import AXIS_HEIGHT, Alphabet, Glyph, Style
from ...text.latex import tidy_latex
from ...text.latex_syntax import is_well_formed
from ...text.symbols import is_meaningless
from .atoms import BIG_OPERATORS, Atom, joined, left_to_right
from .bars import MAX_MARGIN, with_bars
from .compounds import with_compounds
from .fences import with_fences
from .latex import glyph_latex, is_styled, sign_of
from .line import parse_line
from .rows import rows_of, several_lines

# Past these, the glyphs are written in a row, and the formula fails its check.
MAX_GLYPHS = 1500
MAX_BARS = 200
MAX_DEPTH = 16

_MODULUS = re.compile(r"(?:\\q?quad|\\ )?\s*\(\s*\\bmod\b((?:[^(){}]|\{[^(){}]*\})*)\)")


class Fault(StrEnum):
    UNKNOWN_GLYPH = "a glyph whose meaning is not known"
    UNPLACED_GLYPH = "a glyph or a bar that has no place in the structure"
    MALFORMED = "LaTeX that does not parse"


@dataclass(frozen=True)
class Formula:
    latex: str  # the best attempt, even if it failed its check
    glyphs: tuple[Glyph, ...]  # without spaces
    fault: Fault | None = None
    faulty: tuple[Glyph, ...] = ()  # the glyphs that the fault is about

    @property
    def passed(self) -> bool:
        return self.fault is None

    @property
    def box(self) -> Box:
        return Box.around(glyph.box for glyph in self.glyphs)


def parse_formula(glyphs: Sequence[Glyph], bars: Iterable[Box] = ()) -> Formula:
    """The glyphs may come in any order, and one at least is no space. `bars` add to those that they carry."""
    written = tuple(glyph for glyph in glyphs if not glyph.is_space)
    whole = _parse(_atoms(written, bars))
    latex = _MODULUS.sub(r"\\pmod{\1}", whole.latex)
    return _checked(Formula(tidy_latex(latex), written), whole)


def formula_rows(glyphs: Sequence[Glyph]) -> list[list[Glyph]]:
    """From the top. A fraction or a matrix is within one row."""
    rows = rows_of(with_fences(_atoms(glyphs, ()), _parse))
    return [[glyph for atom in row for glyph in atom.glyphs] for row in rows]


def _atoms(glyphs: Sequence[Glyph], bars: Iterable[Box]) -> list[Atom]:
    """With what needs no knowledge of rows already joined: compound signs, and all that has a bar."""
    has_italics = any(Style.ITALIC in glyph.styles or is_styled(glyph.text) for glyph in glyphs)
    atoms = [_atom(glyph, has_italics) for glyph in glyphs]
    own_bars = _own_bars(atoms, bars)
    if len(atoms) > MAX_GLYPHS or len(own_bars) > MAX_BARS:
        return [_unparsed(atoms)]
    return with_bars(with_compounds(atoms), own_bars, _parse)


def _atom(glyph: Glyph, among_italics: bool) -> Atom:
    sign = sign_of(glyph)
    size = glyph.size or 1.0
    is_centred = glyph.alphabet is Alphabet.EXTENSION or sign in BIG_OPERATORS
    axis = glyph.baseline - AXIS_HEIGHT * size
    return Atom(glyph_latex(glyph, among_italics), glyph.box, axis, size, (glyph,), sign, is_centred)


def _own_bars(atoms: list[Atom], given: Iterable[Box]) -> list[Box]:
    """A ruling that runs on past the formula belongs to a table, or underlines a sentence."""
    glyphs = [glyph for atom in atoms for glyph in atom.glyphs]
    bars = {*given, *(bar for glyph in glyphs for bar in (*glyph.rulings, glyph.bar) if bar)}
    reach = extent_of(atoms).grown(MAX_MARGIN * max(atom.size for atom in atoms))
    return [bar for bar in bars if reach.x0 < bar.x0 and bar.x1 < reach.x1]


def _parse(atoms: list[Atom], depth: int = 0) -> Atom:
    """The one recursive step, for a whole formula and for each numerator, script and cell in it."""
    if len(atoms) == 1 and not atoms[0].is_centred:
        return atoms[0]
    if depth > MAX_DEPTH:
        return _unparsed(atoms)
    parse = partial(_parse, depth=depth + 1)
    atoms = with_fences(atoms, parse)
    rows = rows_of(atoms)
    return several_lines(rows, parse) if len(rows) > 1 else parse_line(atoms, parse)


def _unparsed(atoms: list[Atom]) -> Atom:
    atoms = left_to_right(atoms)
    return joined(" ".join(atom.latex for atom in atoms), atoms, strays=atoms)


def _checked(formula: Formula, whole: Atom) -> Formula:
    if unknown := tuple(glyph for glyph in formula.glyphs if any(map(is_meaningless, glyph.text))):
        return replace(formula, fault=Fault.UNKNOWN_GLYPH, faulty=unknown)
    if whole.strays or sorted(map(id, whole.glyphs)) != sorted(map(id, formula.glyphs)):
        return replace(formula, fault=Fault.UNPLACED_GLYPH, faulty=whole.strays)
    return formula if is_well_formed(formula.latex) else replace(formula, fault=Fault.MALFORMED)
