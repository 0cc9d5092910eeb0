"""The parts of a formula, from single glyphs up to whole matrices. As in TeX, each is an atom."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ....layout.gaps import extent_of
from ....layout.geometry import Box
from ....layout.text.glyphs import AXIS_HEIGHT, Glyph

MIN_FULL_SIZE = 0.88  # of a line's type size; what is smaller is a script

BIG_OPERATORS = frozenset("∑∏∐∫∬∭∮∯⋃⋂⋀⋁⨀⨁⨂⨄⨆")
BRACES = frozenset("⏞⏟")
OPENING = frozenset("([{⟨⌊⌈⟦")
CLOSING = frozenset(")]}⟩⌋⌉⟧")
UPRIGHT = frozenset("|‖")
PUNCTUATION = frozenset(",;:")
_BINARY = frozenset("+-±∓×÷⋅∘∙⋆*⊕⊖⊗⊘⊙∩∪⊎⊓⊔∧∨∖⋉⋊")
_NOT_RELATIONS = frozenset("|‖∂𝜕𝛁∇∞∀∃∄¬∅√⊤∠⋮⋯⋱ℜℑ℘/") | _BINARY | BIG_OPERATORS


@dataclass(frozen=True, eq=False)
class Atom:
    latex: str
    box: Box
    axis: float  # its y
    size: float
    glyphs: tuple[Glyph, ...]
    sign: str = ""  # what it shows, if it is one sign or one name
    is_centred: bool = (
        False  # on the axis, as fractions and tall signs are, whose size does not tell a script
    )
    strays: tuple[Glyph, ...] = ()  # of its glyphs, those whose place fits no structure

    @property
    def x(self) -> float:
        return self.box.centre[0]

    @property
    def baseline(self) -> float:
        return self.axis + AXIS_HEIGHT * self.size

    @property
    def has_true_size(self) -> bool:
        """To enclose a fraction in a script, TeX takes a bracket of the text's size."""
        return not (self.is_centred or self.sign in OPENING or self.sign in CLOSING or self.sign in UPRIGHT)

    @property
    def is_relation(self) -> bool:
        return is_relation(self.sign)

    @property
    def is_spaced(self) -> bool:
        """Whether a typesetter puts space beside it unasked."""
        return is_infix(self.sign) or self.sign in PUNCTUATION


Parse = Callable[[list[Atom]], Atom]


def is_relation(sign: str) -> bool:
    if not sign or sign[0] in _NOT_RELATIONS:
        return False
    return unicodedata.category(sign[0]) == "Sm" or "←" <= sign[0] <= "⇿"


def is_infix(sign: str) -> bool:
    return sign in _BINARY or is_relation(sign)


def joined(latex: str, parts: list[Atom], sign: str = "", strays: Iterable[Atom] = ()) -> Atom:
    """One atom of several, which stands on the line of the first."""
    first = parts[0]
    unplaced = [glyph for part in parts for glyph in part.strays]
    unplaced += [glyph for stray in strays for glyph in stray.glyphs]
    glyphs = tuple(glyph for part in parts for glyph in part.glyphs)
    return Atom(
        latex, extent_of(parts), first.axis, first.size, glyphs, sign, first.is_centred, tuple(unplaced)
    )


def optional_argument(atom: Atom) -> str:
    return f"[{{{atom.latex}}}]" if "]" in atom.latex else f"[{atom.latex}]"


def left_to_right(atoms: Iterable[Atom]) -> list[Atom]:
    return sorted(atoms, key=lambda atom: (atom.box.x0, atom.box.x1))


def without(atoms: list[Atom], taken: Iterable[Atom]) -> list[Atom]:
    gone = set(taken)
    return [atom for atom in atoms if atom not in gone]


def full_sized(atoms: list[Atom]) -> list[Atom]:
    largest = max(atom.size for atom in atoms)
    return [atom for atom in atoms if atom.size >= MIN_FULL_SIZE * largest]


def gap(left: Atom, right: Atom) -> float:
    """In type sizes. It is negative where they overlap."""
    return (right.box.x0 - left.box.x1) / max(left.size, right.size)
