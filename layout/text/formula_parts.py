"""Giving a line all the parts of its formulas: numerators, limits, accents, the rows of a matrix.

Such a part is first found as a line of its own. It belongs to the line that it adjoins, and that leaves room
for it. A line grows part by part, so a denominator can bring its numerator, and that the rest of the line.
"""

import heapq
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ..box_index import BoxIndex
from ..drawings import Drawing
from ..geometry import Box
from .fraction_bars import is_fraction_bar, may_be_bar
from .glyphs import ASCENT, AXIS_HEIGHT, DESCENT, Alphabet, Glyph
from .lines import reader_lines
from .pieces import MAX_KERN
from .stacks import SCRIPT_SIZE
from .words import Word, box_of

# In type sizes.
MAX_GAP = 0.75  # sideways, from a part to what the line has already
MAX_COLUMN_GAP = 2.2  # likewise, in a matrix
MAX_STEP = 0.55  # likewise, up or down
MAX_LEVEL_SHIFT = 0.12  # off the baseline
MAX_SHIFT = 1.05  # of a part; the next line is further off
MAX_LABEL_SHIFT = 0.8  # of what is written over an arrow or a relation
MAX_SMALL_SHIFT = 1.4
MAX_LIMIT_SHIFT = 2.4  # of its second row
MAX_ROW_REACH = 20.0  # along a table's row
MAX_REACH = 3.0  # beyond the line's box
MIN_TALL_HEIGHT = 1.4
MAX_BAR_SLACK = 1.0  # by which a bar is longer than its fraction
MAX_LONE_BAR_SLACK = 0.4  # likewise, with no prose beside it
MAX_SCRIPT_BAR_WIDTH = 3.0
SCRIPT_FRACTION_SIZE = 0.65  # of its parts, at most
AXIS_HEIGHTS = (0.15, 0.45)  # of a fraction's bar above the baseline

BAR_SURROUNDINGS = 4.0  # points, within which its type size is sought
MAX_PART_WORDS = 2  # a line with more is prose, unless a bar or a tall bracket holds it
PROSE_WEIGHT = 3  # of a letter of prose, in the choice of a baseline
MAX_PARTS = 200  # that are tried for one line

_WORD = re.compile(r"[^\W\d_\U0001d400-\U0001d7ff]{3,}|[\u3040-\u9fff]")
_BIG_OPERATORS = "∑∏∫"
_MATHEMATICAL = re.compile(f"[{_BIG_OPERATORS}√\U0001d400-\U0001d7ff]")
_LIMITED = re.compile(r"lim|max|min|sup|inf|arg")  # names that take a limit below them
_OPENING = "([{⟨⌊⌈"
_CLOSING = ")]}⟩⌋⌉"


class _Piece:
    """A line as the reader found it."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.glyphs = [glyph for word in words for glyph in word.glyphs]
        self.box = box_of(words)
        self.is_taken = False

    @cached_property
    def word_count(self) -> int:
        texts = [_in_text_fonts(word) if word.has_math_font else word.text for word in self.words]
        return sum(len(_WORD.findall(text)) for text in texts if not _LIMITED.fullmatch(text))

    @cached_property
    def usual(self) -> Glyph:
        """One in the size and on the baseline that hold the most ink, of its prose above all."""
        if len({(glyph.size, glyph.baseline) for glyph in self.glyphs}) == 1 and _is_text(self.glyphs[-1]):
            return self.glyphs[-1]
        ink = Counter[tuple[float, float]]()
        examples: dict[tuple[float, float], Glyph] = {}
        for glyph in self.glyphs:
            place = glyph.size, glyph.baseline
            if glyph.alphabet is not Alphabet.EXTENSION:
                ink[place] += round(glyph.size**3) * (
                    PROSE_WEIGHT if _is_text(glyph) and glyph.text.isalpha() else 1
                )
                examples[place] = glyph
        return examples[max(ink, key=ink.__getitem__)] if ink else self.glyphs[0]

    @cached_property
    def has_mathematics(self) -> bool:
        return _has_mathematics(self.words)


def with_formula_parts(words: list[Word], drawings: list[Drawing]) -> list[Word]:
    """The same words. Those of a formula's parts follow their line's, and have its number."""
    bars = [drawing.box for drawing in drawings if may_be_bar(drawing)]
    if not _has_mathematics(words) and not _has_bar_in_line(words, bars):
        return words
    words = _gathered(words, bars)
    # The prose on both sides of a matrix may each have taken a share of it.
    return _gathered(words, bars) if any(word.line_middle is not None for word in words) else words


def _has_mathematics(words: list[Word]) -> bool:
    unusual = [word for word in words if word.has_math_font or not word.text.isascii()]
    return any(_is_mathematical(glyph) for word in unusual for glyph in word.glyphs)


def _has_bar_in_line(words: list[Word], bars: list[Box]) -> bool:
    """Whether one could lie on a line's axis or in a subscript, as a table's rulings do not."""
    index = BoxIndex(bars, lambda box: box)
    for line in reader_lines(words) if bars else ():
        x0, y0, x1, y1 = box_of(line)
        size = max(1, *[word.size for word in line])
        baseline = max([glyph.baseline for word in line for glyph in word.glyphs])
        near = index.meeting(Box(x0 - MAX_GAP * size, y0, x1 + MAX_GAP * size, y1))
        if line[0].is_horizontal and any(
            bar.y0 <= baseline or bar.width <= MAX_SCRIPT_BAR_WIDTH * size for bar in near
        ):
            return True
    return False


def _gathered(words: list[Word], bars: list[Box]) -> list[Word]:
    pieces = [_Piece(line) for line in reader_lines(words)]
    upright = [piece for piece in pieces if piece.words[0].is_horizontal]
    piece_index = BoxIndex(upright, lambda piece: piece.box)
    bar_index = BoxIndex(bars, lambda box: box)
    grown: dict[_Piece, list[Word]] = {}
    for host in _hosts(upright, bars, piece_index, bar_index):
        host.grow(piece_index, bar_index)
        if host.pieces:
            grown[host.pieces[0]] = host.words()
    return [word for piece in pieces for word in grown.get(piece, [] if piece.is_taken else piece.words)]


def _hosts(
    pieces: list[_Piece], bars: list[Box], index: BoxIndex[_Piece], bar_index: BoxIndex[Box]
) -> Iterator["_Host"]:
    """Lines of prose. Then, for the formulas that stand alone as in a cell, their bars and tall signs."""
    for piece in sorted(pieces, key=lambda piece: -piece.word_count):
        if piece.word_count and not piece.is_taken:
            yield _Host(piece.usual.size, piece.usual.baseline, piece)
    if not any(piece.has_mathematics for piece in pieces):
        return  # a rule between two numbers is then that of a sum
    for bar in sorted(bars, key=lambda bar: -bar.width):
        free = [piece for piece in index.meeting(bar.grown(BAR_SURROUNDINGS)) if not piece.is_taken]
        size = max((piece.usual.size for piece in free), default=0)
        is_bar = size and is_fraction_bar(bar, size, _glyphs_near(bar, size, index), MAX_LONE_BAR_SLACK)
        if is_bar and not _underlines_cell(bar, size, index, bar_index):
            yield _Host(size, bar.centre[1] + AXIS_HEIGHT * size, bar)
    for piece in pieces:
        tall = [glyph for glyph in piece.glyphs if glyph.box.height > glyph.size]
        if tall and piece.has_mathematics and not piece.is_taken:
            yield _Host(tall[0].size, tall[0].baseline, piece)


def _underlines_cell(bar: Box, size: float, pieces: BoxIndex[_Piece], bars: BoxIndex[Box]) -> bool:
    """What is above it is level with other text that has no bar, as a table's second best value is."""
    reach = MAX_ROW_REACH * size
    row = pieces.meeting(Box(bar.x0 - reach, bar.y0 - size / 2, bar.x1 + reach, bar.y0 - size / 2))
    baselines = [piece.usual.baseline for piece in row if piece.box.clipped(bar).width]
    level = [
        piece.usual.box
        for piece in row
        if any(abs(piece.usual.baseline - y) < MAX_LEVEL_SHIFT * size for y in baselines if y < bar.y0)
    ]
    return any(
        not bars.meeting(box._replace(y0=box.y1 - DESCENT * size, y1=box.y1 + MAX_STEP * size))
        for box in level
    )


def _glyphs_near(bar: Box, size: float, pieces: BoxIndex[_Piece]) -> list[Glyph]:
    return [glyph for piece in pieces.meeting(bar.grown(size)) for glyph in piece.glyphs]


class _Host:
    """A line that takes in its parts."""

    def __init__(self, size: float, baseline: float, start: _Piece | Box) -> None:
        self.pieces: list[_Piece] = []
        self._glyphs: list[Glyph] = []
        self._bars = [start] if isinstance(start, Box) else []
        self._box = start if isinstance(start, Box) else start.box
        self._size = size or 1
        self._baseline = baseline
        if isinstance(start, _Piece):
            self._add(start)

    def grow(self, pieces: BoxIndex[_Piece], rulings: BoxIndex[Box]) -> None:
        tried = 0
        while tried < MAX_PARTS:
            self._add_bars(rulings, pieces)
            near = [
                piece
                for piece in pieces.meeting(self._box.grown(MAX_REACH * self._size))
                if not piece.is_taken
            ]
            before = len(self.pieces)
            for piece in near[:MAX_PARTS]:
                if self._accepts(piece):
                    self._add(piece)
            if len(self.pieces) == before:
                break
            tried += len(near)

    def _has_mathematics(self) -> bool:
        return bool(self._bars) or any(piece.has_mathematics for piece in self.pieces)

    def _add(self, piece: _Piece) -> None:
        piece.is_taken = True
        self.pieces.append(piece)
        self._glyphs += piece.glyphs
        self._box = Box.around([self._box, piece.box])

    def _add_bars(self, rulings: BoxIndex[Box], pieces: BoxIndex[_Piece]) -> None:
        """A fraction's bar lies on the line's axis, beside its text, and has glyphs above and below it."""
        low, high = (self._baseline - height * self._size for height in AXIS_HEIGHTS)
        gap = MAX_GAP * self._size
        ends = [self._box, *self._bars]
        axis = Box(min(box.x0 for box in ends) - gap, high, max(box.x1 for box in ends) + gap, low)
        for ruling in rulings.meeting(axis):
            if ruling not in self._bars and is_fraction_bar(
                ruling, self._size, _glyphs_near(ruling, self._size, pieces), MAX_BAR_SLACK
            ):
                self._bars.append(ruling)
        for ruling in rulings.meeting(self._box.grown(MAX_STEP * self._size)):
            if ruling not in self._bars and self._is_script_bar(ruling, pieces):
                self._bars.append(ruling)

    def _is_script_bar(self, ruling: Box, pieces: BoxIndex[_Piece]) -> bool:
        """That of a fraction in a script, which has small type on both sides and is off the axis."""
        if ruling.width > MAX_SCRIPT_BAR_WIDTH * self._size:
            return False
        near = _glyphs_near(ruling, self._size, pieces)
        small = [glyph for glyph in near if glyph.size <= SCRIPT_FRACTION_SIZE * self._size]
        return is_fraction_bar(ruling, SCRIPT_FRACTION_SIZE * self._size, small, MAX_LONE_BAR_SLACK)

    def _accepts(self, piece: _Piece) -> bool:
        if not (self._has_mathematics() or piece.has_mathematics):
            return False
        off_level = [glyph for glyph in piece.glyphs if not self._is_level(glyph)]
        if piece.word_count > MAX_PART_WORDS and not self._is_level(piece.usual):
            return all(self._is_held(glyph) for glyph in off_level) and self._adjoins(piece)
        if self._is_level(piece.usual) and (piece.word_count or not piece.box.touches(self._box)):
            return self._adjoins(piece)
        return all(self._has_room_for(glyph, piece) for glyph in off_level) and self._adjoins(piece)

    def _is_level(self, glyph: Glyph) -> bool:
        return abs(glyph.baseline - self._baseline) <= MAX_LEVEL_SHIFT * self._size

    def _is_held(self, glyph: Glyph) -> bool:
        """By a fraction's bar, or by a tall bracket."""
        x, _ = glyph.box.centre
        is_near = abs(glyph.baseline - self._baseline) < MAX_SHIFT * self._size
        return (is_near and any(bar.x0 < x < bar.x1 for bar in self._bars)) or self._is_bracketed(glyph.box)

    def _is_bracketed(self, box: Box) -> bool:
        x, y = box.centre
        around = [glyph for glyph in self._glyphs if self._is_tall(glyph) and glyph.box.y0 < y < glyph.box.y1]
        before = [glyph.text for glyph in around if glyph.box.x0 < x]
        after = [glyph.text for glyph in around if glyph.box.x0 >= x]
        has_odd_bars = sum(text in "|∣‖∥" for text in before) % 2 == 1
        return _depth(before) > 0 or _depth(after) < 0 or has_odd_bars

    def _is_tall(self, glyph: Glyph) -> bool:
        return glyph.box.height > MIN_TALL_HEIGHT * self._size

    def _has_room_for(self, glyph: Glyph, piece: _Piece) -> bool:
        """Nothing is set on the baseline there, but for what takes a limit or an accent."""
        if self._is_held(glyph):
            return True
        x, _ = glyph.box.centre
        shift = abs(glyph.baseline - self._baseline) / self._size
        is_small = glyph.size <= SCRIPT_SIZE * self._size
        is_accent = not any(each.text.isalnum() for each in piece.glyphs)
        is_on_bar = any(bar.x0 < x < bar.x1 for bar in self._bars)
        full_size_shift = MAX_SMALL_SHIFT if is_on_bar else MAX_SHIFT
        if shift > (MAX_LIMIT_SHIFT if is_small else full_size_shift):
            return False
        level = [each for each in self._glyphs if self._is_level(each)]
        under = [each for each in level if each.box.clipped(glyph.box).width > MAX_KERN * glyph.size]
        beside = [each for each in level if each.box.x0 < piece.box.x1 and piece.box.x0 < each.box.x1]
        if is_small and self._takes_limits(beside, piece, shift):
            return True
        if not under:
            return is_on_bar or shift < MAX_SMALL_SHIFT
        if is_accent:
            return all(map(_is_mathematical, under)) or shift < MAX_STEP
        return is_small and shift < MAX_STEP

    def _takes_limits(self, glyphs: list[Glyph], limit: _Piece, shift: float) -> bool:
        text = "".join(glyph.text for glyph in glyphs)
        has_brace = any(each.text in "⏟⏞" and each.box.clipped(limit.box).width for each in self._glyphs)
        is_big = any(glyph.alphabet is Alphabet.EXTENSION or glyph.text in _BIG_OPERATORS for glyph in glyphs)
        is_labelled = shift < MAX_LABEL_SHIFT and any(map(_is_sign, glyphs))
        is_operator = (is_big or is_labelled) and not _WORD.search(text)
        return has_brace or is_operator or bool(_LIMITED.search(text) and limit.has_mathematics)

    def _adjoins(self, piece: _Piece) -> bool:
        """Whether it is near a bar, or near a glyph, of which it or that glyph is mathematical."""
        is_in_matrix = self._is_bracketed(piece.glyphs[0].box) or self._is_bracketed(piece.glyphs[-1].box)
        gap = (MAX_COLUMN_GAP if is_in_matrix else MAX_GAP) * self._size
        step = MAX_STEP * self._size
        x0, y0, x1, y1 = piece.box
        reach = Box(x0 - gap, y0 - step, x1 + gap, y1 + step)
        if any(bar.touches(reach) for bar in self._bars):
            return True
        near = [glyph for glyph in self._glyphs if glyph.box.touches(reach)]
        if any(_is_mathematical(glyph) or (is_in_matrix and not self._is_level(glyph)) for glyph in near):
            return True
        return piece.has_mathematics and bool(near)

    def words(self) -> list[Word]:
        """From the left. Each piece keeps its own order, in which a numerator precedes its denominator."""
        if not self._has_mathematics():
            return self.pieces[0].words
        for bar in self._bars:
            for glyph in self._glyphs:
                if bar.x0 < glyph.box.centre[0] < bar.x1:
                    glyph.bar = glyph.bar or bar
        number = self.pieces[0].words[0].line
        middle = self._baseline - (ASCENT - DESCENT) / 2 * self._size
        pieces = [piece.words for piece in self.pieces]
        if len(pieces) > 1:
            pieces = [[part for word in words for part in self._parted(word)] for words in pieces]
        words = heapq.merge(*pieces, key=lambda word: word.box.x0)
        return [replace(word, line=number, line_middle=middle) for word in words]

    def _parted(self, word: Word) -> list[Word]:
        """Before the stop or the bracket that follows a denominator, as the numerator is yet to come."""
        for at, (before, glyph) in enumerate(pairwise(word.glyphs), 1):
            is_end = glyph.text in ".,;" or glyph.text in _CLOSING
            if is_end and self._is_level(glyph) and not self._is_level(before):
                rest = replace(word, glyphs=word.glyphs[at:], space=None)
                return [replace(word, glyphs=word.glyphs[:at]), rest]
        return [word]


def _depth(signs: list[str]) -> int:
    return sum((sign in _OPENING) - (sign in _CLOSING) for sign in signs)


def _is_text(glyph: Glyph) -> bool:
    return glyph.alphabet is Alphabet.TEXT


def _in_text_fonts(word: Word) -> str:
    return "".join(glyph.text for glyph in word.glyphs if _is_text(glyph))


def _is_sign(glyph: Glyph) -> bool:
    return unicodedata.category(glyph.text[0]) == "Sm"


def _is_mathematical(glyph: Glyph) -> bool:
    """An arrow or a times sign in a text font is not enough, as slides and flyers have those too."""
    if glyph.alphabet is not Alphabet.TEXT:
        return glyph.text != "•"
    return not glyph.text.isascii() and bool(_MATHEMATICAL.match(glyph.text))
