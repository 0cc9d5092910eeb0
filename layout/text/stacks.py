"""Scripts, fractions and limits, which stand over each other within one line.

Places alone cannot tell a sum's limit from a word of the next line. Typesetters draw such parts right after
what they belong to, so here, and only here, the order of drawing decides the order of reading.
"""

import unicodedata

from .glyphs import Alphabet
from .pieces import Piece

SCRIPT_SIZE = 0.85  # of the line's type size, at most
MAX_SIZE_RATIO = 2.1  # within a line. A drop capital or a stamp is larger.
MAX_SCRIPT_PIECES = 12  # before a script, among which its base is sought

# In type sizes.
MAX_GAP = 0.8
MAX_NUMERATOR_GAP = 4.0  # it is centred over a denominator that is yet to be drawn
MAX_OVERHANG = 0.5  # of a script under or over its base
MAX_SCRIPT_SHIFT = 0.7  # off the baseline
MAX_SHIFT = 0.9  # likewise, in a formula
MAX_LIMIT_SHIFT = 1.45  # likewise, of a tall sign and its limits


def stacks_of(pieces: list[Piece]) -> dict[Piece, list[Piece]]:
    """Each piece that stands by itself, with those off its baseline that were drawn right after it."""
    stacks: dict[Piece, list[Piece]] = {}
    base = None
    end = 0.0
    for piece in pieces:
        if base and _is_near(base, end, piece) and _is_stacked(base, stacks[base], piece):
            stacks[base].append(piece)
            end = max(end, piece.end)
        else:
            base = piece
            end = piece.end
            stacks[base] = []
    return stacks


def _is_near(base: Piece, end: float, piece: Piece) -> bool:
    is_numerator = piece.size < base.size and piece.baseline < base.baseline and _is_mathematical(piece)
    reach = MAX_NUMERATOR_GAP if is_numerator else MAX_GAP
    return base.start - base.size < piece.start < end + reach * base.size


def _is_stacked(base: Piece, stack: list[Piece], piece: Piece) -> bool:
    shift = abs(piece.baseline - base.baseline) / (base.size or 1)
    is_after = piece.start > base.end - MAX_OVERHANG * base.size
    if piece.is_tall:
        return shift < MAX_LIMIT_SHIFT
    if piece.size * SCRIPT_SIZE > base.size or (base.size > MAX_SIZE_RATIO * piece.size and not stack):
        return False
    is_small = piece.size <= SCRIPT_SIZE * base.size
    if piece.shares_baseline(base) and not (is_small and stack):
        return False
    if not any(map(_is_mathematical, (base, *stack[-2:], piece))):
        return is_small and is_after and shift < MAX_SCRIPT_SHIFT
    if is_small:
        return shift < MAX_LIMIT_SHIFT
    return is_after and shift < MAX_SHIFT and not base.is_tall


def _is_mathematical(piece: Piece) -> bool:
    glyphs = piece.glyphs
    return any(
        glyph.alphabet is not Alphabet.TEXT or unicodedata.category(glyph.text[0]) == "Sm" for glyph in glyphs
    )
