"""Where a line's words end. The gaps decide, and a space that was drawn only settles a narrow one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from ..geometry import Box
from .glyphs import Alphabet, Glyph
from .pieces import MAX_KERN, MAX_TOUCHING_GAP, Piece
from .stacks import MAX_SCRIPT_PIECES
from .words import SPACE_WIDTH
from .writing_systems import UNSPACED, has_right_to_left

# In type sizes.
CANCELLED_SPACE = (-0.12, 0.05)  # such a gap shows no space, even if one was drawn
MIN_DRAWN_SPACE = 0.02  # some producers put a space of no size at every kern
MIN_SPACE_AFTER_HAN = 0.5  # typesetters leave less before a Latin word
MAX_DECIMAL_GAP = 0.3  # after a decimal point
MIN_WORD_SPACE = 0.2  # a narrower gap between all the letters is letter-spacing, whatever they spell
MIN_SPACED_WORD_GAP = 0.17  # beyond the letter-spacing

MAX_DECIMAL_GAP_SHARE = 0.8  # of the line's usual space
MIN_SPACED_LETTERS = 4
MIN_TYPED_SPACED_LETTERS = 6  # with a space drawn after each
MAX_KERNED_GLYPHS = 2  # that touch in a letter-spaced word
MIN_LETTER_SHARE = 0.6  # of a letter-spaced text's parts, that are single letters
VOWEL_SHARES = (0.15, 0.7)  # of a word's letters

_ACCENTS = ("Sk", "Lm")  # Unicode's categories
_DECIMAL_START = re.compile(r"\d[.．]$")


@dataclass(slots=True)
class _Part:
    """Pieces that touch."""

    pieces: list[Piece]
    glyphs: list[Glyph]
    gap: float  # before it, in type sizes
    has_drawn_space: bool  # likewise
    starts_word: bool = False


def with_spaces(pieces: list[Piece], angle: int) -> list[Glyph]:
    """A line's glyphs, with one space between each two words."""
    if len(pieces) == 1:
        return pieces[0].glyphs
    parts = _parts(pieces)
    for before, part in pairwise(parts):
        part.starts_word = _is_space(before, part, parts)
    for spaced in _letter_spaced(parts):
        _close_up(spaced, is_horizontal=not angle)
    glyphs: list[Glyph] = []
    for before, part in pairwise([parts[0], *parts]):
        if part.starts_word:
            glyphs.append(_space(before, part))
        glyphs += _in_reading_order(part)
    return glyphs


def _parts(pieces: list[Piece]) -> list[_Part]:
    parts = [_Part([pieces[0]], list(pieces[0].glyphs), 0, has_drawn_space=False)]
    end = pieces[0].end
    for at, (before, piece) in enumerate(pairwise(pieces), 1):
        gap = (piece.start - end) / (max(before.size, piece.size) or 1)
        has_drawn_space = _has_drawn_space(before, piece, gap) or _starts_lower_row(pieces, at)
        if has_drawn_space or gap >= MAX_TOUCHING_GAP:
            parts.append(_Part([piece], list(piece.glyphs), gap, has_drawn_space))
        else:
            parts[-1].pieces.append(piece)
            parts[-1].glyphs += piece.glyphs
        end = max(end, piece.end)
    return parts


def _has_drawn_space(before: Piece, piece: Piece, gap: float) -> bool:
    """A scan's invisible glyphs, and Arabic ones, have boxes that are too rough to overrule a space."""
    least, most = CANCELLED_SPACE
    if (
        least < gap < most
        and piece.glyphs[0].opacity
        and not (before.is_right_to_left or piece.is_right_to_left)
    ):
        return False
    for start, end, baseline in before.spaces + piece.spaces:
        is_between = before.start + before.end < start + end < piece.start + piece.end
        if (
            is_between
            and end - start > MIN_DRAWN_SPACE * piece.size
            and abs(baseline - piece.baseline) < piece.size / 2
        ):
            return True
    return False


def _starts_lower_row(pieces: list[Piece], at: int) -> bool:
    """As a denominator does. A subscript under a superscript stays with its base, unless digits meet."""
    upper = pieces[at - 1]
    lower = pieces[at]
    if lower.start > upper.end - lower.size / 4 or upper.shares_baseline(lower):
        return False
    if any(
        piece.is_mark or unicodedata.category(piece.glyphs[-1].text[0]) in _ACCENTS
        for piece in (upper, lower)
    ):
        return False
    if upper.glyphs[-1].text.isdigit() and lower.glyphs[0].text.isdigit():
        return True
    bases = (base for base in pieces[max(0, at - MAX_SCRIPT_PIECES) : at] if base.size > lower.size)
    return not any(-MAX_KERN < (lower.start - base.end) / base.size < MAX_TOUCHING_GAP for base in bases)


def _is_space(before: _Part, part: _Part, line: list[_Part]) -> bool:
    if part.has_drawn_space:
        return True
    first = part.glyphs[0].text
    if UNSPACED.match(before.glyphs[-1].text):
        return part.gap >= MIN_SPACE_AFTER_HAN and not UNSPACED.match(first)
    if first.isdecimal() and part.gap < MAX_DECIMAL_GAP and _DECIMAL_START.search(_text(before)):
        spaces = [right.gap for left, right in pairwise(line) if _is_word_space(left, right)]
        return bool(spaces) and part.gap >= MAX_DECIMAL_GAP_SHARE * median(spaces)
    return part.gap > SPACE_WIDTH


def _is_word_space(left: _Part, right: _Part) -> bool:
    around = left.glyphs[-1].text + right.glyphs[0].text
    return right.gap > SPACE_WIDTH and around.isalpha() and not UNSPACED.search(around)


def _letter_spaced(parts: list[_Part]) -> Iterator[list[_Part]]:
    """The stretches of a line in which the letters of words stand apart."""
    for is_short, group in groupby(parts, key=lambda part: len(part.glyphs) <= MAX_KERNED_GLYPHS):
        stretch = list(group)
        if is_short and len(stretch) >= MIN_SPACED_LETTERS and _is_letter_spaced(stretch):
            yield stretch


def _is_letter_spaced(parts: list[_Part]) -> bool:
    glyphs = [glyph for part in parts for glyph in part.glyphs]
    if any(glyph.alphabet is not Alphabet.TEXT or UNSPACED.match(glyph.text) for glyph in glyphs):
        return False
    if not all(left.pieces[0].shares_baseline(right.pieces[0]) for left, right in pairwise(parts[:-1])):
        return False  # a formula in text fonts. The last part may be a footnote's mark.
    is_typed = _is_typed_apart(parts)
    if not is_typed and _spacing(parts) < MIN_WORD_SPACE:
        return sum(len(text) == 1 and text.isalnum() for text in map(_text, parts)) >= MIN_LETTER_SHARE * len(
            parts
        )
    letters = "".join(text for text in map(_text, parts) if len(text) == 1 and text.isalpha())
    needed = max(MIN_TYPED_SPACED_LETTERS if is_typed else MIN_SPACED_LETTERS, MIN_LETTER_SHARE * len(parts))
    return len(letters) >= needed and _could_be_words(letters)


def _could_be_words(letters: str) -> bool:
    """Unlike the options `A B C D E`, the days `M T W T F`, or a word in a script that has no capitals."""
    plain = [unicodedata.normalize("NFD", letter)[0] for letter in letters.lower()]
    if letters.lower() == letters.upper() or plain == sorted(plain):
        return False
    least, most = VOWEL_SHARES
    vowels = sum(letter in "aeiouyаеиоуыэюяαεηιουω" for letter in plain)
    return least <= vowels / len(plain) <= most


def _is_typed_apart(parts: list[_Part]) -> bool:
    return sum(part.has_drawn_space for part in parts[1:]) > len(parts) / 2


def _spacing(parts: list[_Part]) -> float:
    return median(part.gap for part in parts[1:])


def _close_up(parts: list[_Part], is_horizontal: bool) -> None:
    """The spacing becomes part of each glyph's width, so that no later stage takes it for a gap."""
    spacing = _spacing(parts)
    is_typed = _is_typed_apart(parts)
    for before, part in pairwise(parts):
        is_wide = part.gap > spacing + MIN_SPACED_WORD_GAP
        if is_typed:  # short words may stand beside the spaced one
            part.starts_word = is_wide or any(
                len(_text(own)) > 1 and _text(own).isalpha() for own in (before, part)
            )
        else:
            part.starts_word = is_wide or part.has_drawn_space
        if is_horizontal:
            last = before.glyphs[-1]
            room = part.glyphs[0].box.x0 - last.box.x1
            added = (
                min(2 * spacing * last.size, room - MIN_WORD_SPACE * last.size) if part.starts_word else room
            )
            last.box = last.box._replace(x1=last.box.x1 + max(0, added))


def _text(part: _Part) -> str:
    return "".join(glyph.text for glyph in part.glyphs)


def _in_reading_order(part: _Part) -> list[Glyph]:
    if len(part.pieces) == 1 or not has_right_to_left(_text(part)):
        return part.glyphs
    return [glyph for piece in reversed(part.pieces) for glyph in piece.glyphs]


def _space(before: _Part, after: _Part) -> Glyph:
    last = max(before.glyphs, key=attrgetter("box.x1"))
    _, top, start, bottom = last.box
    box = Box(start, top, max(start, min([glyph.box.x0 for glyph in after.glyphs])), bottom)
    return Glyph(" ", box, last.size, last.baseline, last.styles, colour=last.colour, font=last.font)
