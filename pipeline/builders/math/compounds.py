"""Signs that a typesetter builds from several glyphs: long arrows, negations, dots and accented letters."""

import re
import unicodedata
from dataclasses import replace

from ...text.symbols import ACCENTS
from .atoms import MIN_FULL_SIZE, Atom, gap, joined, left_to_right, without
from .latex import NEGATION, sign_latex

# In type sizes.
MIN_OVERLAP = 0.04  # of the pieces of one sign
MAX_PIECE_SHIFT = 0.6  # between their axes
MAX_INTEGRAL_GAP = 0.2  # in a double integral
ARROW_RISES = 0.4, 0.85  # of an arrow over its letters
MAX_DOT_GAP = 0.35
DOT_STEPS = 0.2, 0.5  # between the dots of a vertical or a diagonal ellipsis
MAX_ACCENT_RISE = 0.8  # over the baseline of its letter
MAX_ACCENT_DROP = 0.15

_SPACING_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚ˇ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030c",
        strict=True,
    )
)
# Pieces that overlap, from left to right.
_OVERLAPPING = {
    "[7↦]→": "↦",
    "[7↦]-+→": "⟼",
    "-+→|→-": "⟶",
    "←-+": "⟵",
    "←-*→": "⟷",
    "=+⇒": "⟹",
    "⇐=+": "⟸",
    "⇐=*⇒": "⟺",
    "[,↪]→": "↪",
    "←[-↩]": "↩",
    r"\|=": "⊨",
    "∼=|=∼": "≅",
    r"=\.": "≐",
    "/∈|∈/": "∉",
    "/=|=/": "≠",
    "⇀↽|↽⇀": "⇌",
    "[▷⊳][◁⊲]": "⋈",
    "∫∫": "∬",
    "∫∫∫": "∭",
}
_PIECES = frozenset("7↦→←⇒⇐↪↩-=∼|/∈,.⇀↽▷⊳◁⊲∫")
_ARROW_ACCENTS = {"→": "\u20d7", "⟶": "\u20d7", "←": "\u20d6", "⟵": "\u20d6"}
_ELLIPSES = {".": "…", "⋅": "⋯"}


def with_compounds(atoms: list[Atom]) -> list[Atom]:
    for join in (_with_overlaps, _with_negations, _with_ellipses, _with_accents, _with_arrow_accents):
        atoms = join(left_to_right(atoms))
    return atoms


def _sign(sign: str, pieces: list[Atom]) -> Atom:
    lowest_first = sorted(pieces, key=lambda piece: -piece.axis)
    return joined(sign_latex(sign), lowest_first, sign)


def _with_overlaps(atoms: list[Atom]) -> list[Atom]:
    chains: list[list[Atom]] = []
    for atom in (atom for atom in atoms if atom.sign in _PIECES):
        if chain := next((chain for chain in reversed(chains) if _overlap(chain[-1], atom)), None):
            chain.append(atom)
        else:
            chains.append([atom])
    for chain in (chain for chain in chains if len(chain) > 1):
        spelt = "".join(piece.sign for piece in chain)
        if whole := next(
            (sign for pieces, sign in _OVERLAPPING.items() if re.fullmatch(pieces, spelt)), None
        ):
            atoms = [*without(atoms, chain), _sign(whole, chain)]
    return atoms


def _overlap(left: Atom, right: Atom) -> bool:
    is_same_size = min(left.size, right.size) > MIN_FULL_SIZE * max(left.size, right.size)
    is_level = is_same_size and abs(left.axis - right.axis) < MAX_PIECE_SHIFT * left.size
    if left.sign == right.sign == "∫":
        return is_level and gap(left, right) < MAX_INTEGRAL_GAP
    has_no_width = left.box.width < MIN_OVERLAP * left.size
    return is_level and gap(left, right) < (MIN_OVERLAP if has_no_width else -MIN_OVERLAP)


def _with_negations(atoms: list[Atom]) -> list[Atom]:
    for stroke in [atom for atom in atoms if atom.sign == NEGATION]:
        level = [atom for atom in atoms if abs(atom.axis - stroke.axis) < MAX_PIECE_SHIFT * stroke.size]
        relations = [atom for atom in level if atom.is_relation]
        base = min(relations, key=lambda atom: abs(atom.x - stroke.x), default=None)
        if base and abs(base.x - stroke.x) < stroke.size:
            negated = _sign(unicodedata.normalize("NFC", base.sign + NEGATION), [base, stroke])
            atoms = [*without(atoms, [base, stroke]), negated]
    return atoms


def _with_ellipses(atoms: list[Atom]) -> list[Atom]:
    dots = [atom for atom in atoms if atom.sign in _ELLIPSES]
    dots.sort(key=lambda dot: (round(dot.box.x0, 1), dot.axis))
    while dots:
        first = dots.pop(0)
        for sign in (_ELLIPSES[first.sign], "⋮", "⋱"):
            second = next((dot for dot in dots if _is_next_dot(first, dot, sign)), None)
            third = second and next((dot for dot in dots if _is_next_dot(second, dot, sign)), None)
            if second and third:
                dots = without(dots, [second, third])
                atoms = [*without(atoms, [first, second, third]), _sign(sign, [first, second, third])]
                break
    return atoms


def _is_next_dot(dot: Atom, other: Atom, ellipsis: str) -> bool:
    step = (other.axis - dot.axis) / dot.size
    is_beside = -MIN_OVERLAP < gap(dot, other) < MAX_DOT_GAP
    if ellipsis in _ELLIPSES.values():
        return other.sign == dot.sign and is_beside and abs(step) < MIN_OVERLAP
    is_under = abs(other.x - dot.x) < MIN_OVERLAP * dot.size
    return DOT_STEPS[0] < step < DOT_STEPS[1] and (is_under if ellipsis == "⋮" else is_beside)


def _with_accents(atoms: list[Atom]) -> list[Atom]:
    """Those that the reader has not joined to their letters. Of two on one letter, the lower goes first."""
    accents = [atom for atom in atoms if _accent_command(atom) and not atom.is_centred]
    for accent in sorted(accents, key=lambda accent: -accent.axis):
        under = [atom for atom in atoms if not _accent_command(atom) and _is_under(atom, accent)]
        if base := min(under, key=lambda atom: abs(atom.x - accent.x), default=None):
            accented = joined(f"{_accent_command(accent)}{{{base.latex}}}", [base, accent])
            atoms = [*without(atoms, [base, accent]), replace(accented, box=base.box)]
    return atoms


def _accent_command(atom: Atom) -> str | None:
    return ACCENTS.get(_SPACING_ACCENTS.get(atom.sign, atom.sign))


def _is_under(atom: Atom, accent: Atom) -> bool:
    rise = (atom.baseline - accent.baseline) / accent.size
    is_combining = accent.sign in ACCENTS or not accent.box.width
    slack = MAX_DOT_GAP * accent.size if is_combining else 0  # such a mark may stand at a letter's edge
    is_across = atom.box.x0 - slack < accent.x < atom.box.x1 + slack and not (slack and atom.is_spaced)
    return (
        is_across and atom.size >= MIN_FULL_SIZE * accent.size and -MAX_ACCENT_DROP < rise < MAX_ACCENT_RISE
    )


def _with_arrow_accents(atoms: list[Atom]) -> list[Atom]:
    """An arrow close over letters of its own size becomes a wide accent, which is as thin as a bar."""
    written = []
    for atom in atoms:
        if atom.sign in _ARROW_ACCENTS and any(_is_under_arrow(other, atom) for other in atoms):
            shaft = atom.box._replace(y0=atom.axis, y1=atom.axis)
            written.append(replace(atom, sign=_ARROW_ACCENTS[atom.sign], box=shaft, is_centred=True))
        else:
            written.append(atom)
    return written


def _is_under_arrow(atom: Atom, arrow: Atom) -> bool:
    rise = (atom.axis - arrow.axis) / arrow.size
    is_across = arrow.box.x0 < atom.x < arrow.box.x1
    return is_across and atom.size == arrow.size and ARROW_RISES[0] < rise < ARROW_RISES[1]
