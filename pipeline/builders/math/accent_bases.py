"""What a wide accent stands on. It comes in a few widths, so its ends do not mark those of its base.

It is centred on a base of several letters, which it may not cover, and leans to the right of a single one.
"""

from ....layout.gaps import extent_of
from .atoms import BRACES, CLOSING, OPENING, PUNCTUATION, Atom, full_sized, is_infix, left_to_right, without

# In type sizes.
MAX_NARROW_WIDTH = 0.8  # of the first size, which may be wider than its letter
CENTRED_OFFSETS = -0.04, 0.06  # to the right, since an italic correction widens the base
MAX_OVERHANG = 0.15  # of the other sizes, at both ends

# Of a neighbour's width, under the accent, for it to be part of the base.
MIN_COVERED_SHARE = 0.1
MIN_NARROWLY_COVERED_SHARE = 0.45


def is_narrow(accent: Atom) -> bool:
    return accent.box.width < MAX_NARROW_WIDTH * accent.size and accent.sign not in BRACES


def accent_base(held: list[Atom], accent: Atom, atoms: list[Atom]) -> list[Atom]:
    """`held` are the atoms whose centres are under it."""
    if not held or accent.sign in BRACES:
        return held
    first = left_to_right(full_sized(held))[0]
    beside = [atom for atom in without(atoms, held) if atom.axis == first.axis and _is_covered(atom, accent)]
    for base in (held + beside, held):
        if _is_centred(accent, base) and _is_whole(base):
            return base
    return [first] if is_narrow(accent) and first.sign.isalpha() else held


def is_cut_off(base: list[Atom], accent: Atom) -> bool:
    """Whether the true base must be longer, as it can be under the widest accent."""
    box = extent_of(base)
    overhang = min(box.x0 - accent.box.x0, accent.box.x1 - box.x1)
    return not _is_whole(base) or (not is_narrow(accent) and overhang > MAX_OVERHANG * accent.size)


def _is_covered(atom: Atom, accent: Atom) -> bool:
    width = min(atom.box.x1, accent.box.x1) - max(atom.box.x0, accent.box.x0)
    return width > (MIN_NARROWLY_COVERED_SHARE if is_narrow(accent) else MIN_COVERED_SHARE) * atom.box.width


def _is_centred(accent: Atom, base: list[Atom]) -> bool:
    least, most = CENTRED_OFFSETS
    return least < (accent.x - extent_of(base).centre[0]) / accent.size < most


def _is_whole(base: list[Atom]) -> bool:
    """Its brackets are closed, and no operator or stop is left at an end."""
    signs = [atom.sign for atom in left_to_right(full_sized(base))]
    is_closed = sum(sign in OPENING for sign in signs) == sum(sign in CLOSING for sign in signs)
    is_loose = is_infix(signs[0]) or is_infix(signs[-1]) or signs[-1] in PUNCTUATION | {"."}
    return len(signs) == 1 or (is_closed and not is_loose)
