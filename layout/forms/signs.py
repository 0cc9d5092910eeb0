"""A sign that is drawn and not written, and how it becomes a word of its line."""

from dataclasses import replace
from typing import NamedTuple

from ..geometry import Box
from ..text.glyphs import ASCENT, DESCENT, TICKED, UNTICKED, Glyph
from ..text.words import Word
from .rows import Neighbours, Rows, baseline_of

BULLET = "•"
BLANK = "____"
REDACTED = "[redacted]"
DRAWN = "drawn sign"  # stands for the font of a sign's glyphs

# In type sizes.
MAX_LABEL_GAP = 3.0  # from a tick box or a bullet to the text that it opens
MAX_WORD_GAP = 1.0  # to any other word of the same line
MAX_ROW_GAP = 20.0  # to the word that a sign goes with, where it is in no line
SPACE = 0.25

_CLOSING = tuple(".,;:!?)]}%’”。，；：、）")
_OPENING = tuple("([{‘“$€£¥（")


class Sign(NamedTuple):
    text: str
    box: Box
    confidence: float | None = None  # of one that was found in a scan

    @property
    def is_tick_box(self) -> bool:
        return self.text in (TICKED, UNTICKED)


def is_sign(word: Word) -> bool:
    return word.glyphs[0].font == DRAWN


def with_signs(words: list[Word], signs: list[Sign]) -> list[Word]:
    """Each sign joins the line beside it. Where it stands in a gap, the line's two pieces become one."""
    if not signs:
        return words
    rows = Rows(words)
    lines = _Lines(words)
    for sign in signs:
        beside = rows.beside(sign.box)
        near = _line_neighbours(sign, beside)
        label = beside.within(MAX_ROW_GAP).nearest
        like = near.nearest or label
        word = _as_word(sign, near, like.word if like else None, rows.usual_size)
        if near.nearest:
            lines.join(word, [side.word for side in near if side])
        else:
            lines.add(replace(word, label=label.word if label else None))
    return lines.words()


def without_glyphs(words: list[Word], dropped: list[Glyph]) -> list[Word]:
    """A word that loses glyphs from its middle becomes two."""
    identities = set(map(id, dropped))
    kept = []
    for word in words:
        pieces: list[list[Glyph]] = [[]]
        for glyph in word.glyphs if identities else ():
            if id(glyph) in identities:
                pieces.append([])
            else:
                pieces[-1].append(glyph)
        kept += [word] if len(pieces) == 1 else [replace(word, glyphs=piece) for piece in pieces if piece]
    return kept


def _line_neighbours(sign: Sign, beside: Neighbours) -> Neighbours:
    near = beside.within(MAX_WORD_GAP)
    if sign.text == BULLET:
        label = beside.nearest
        return Neighbours(label, None) if label is beside.left else Neighbours(None, label)
    if sign.is_tick_box:
        return near._replace(right=beside.within(MAX_LABEL_GAP).right)
    return near


def _as_word(sign: Sign, near: Neighbours, like: Word | None, usual_size: float) -> Word:
    size = like.size if like else usual_size
    baseline = baseline_of(like) if like else sign.box.centre[1] + (ASCENT - DESCENT) / 2 * size
    left = sign.box.x0
    if near.left:
        edge = near.left.word.box.x1
        left = edge if near.left.word.text.endswith(_OPENING) else max(left, edge + SPACE * size)
    right = sign.box.x1
    if near.right:
        edge = near.right.word.box.x0
        is_closed = near.right.word.text.startswith(_CLOSING)
        right = edge if is_closed else min(right, edge - SPACE * size)
    step = max(right - left, 0) / len(sign.text)
    glyphs = []
    for index, character in enumerate(sign.text):
        x = left + index * step
        box = Box(x, baseline - ASCENT * size, x + step, baseline + DESCENT * size)
        glyphs.append(Glyph(character, box, size, baseline, font=DRAWN, confidence=sign.confidence))
    return Word(glyphs, paragraph=0, line=0)


class _Lines:
    """The reader's lines by their numbers, as signs are added to them."""

    def __init__(self, words: list[Word]) -> None:
        self._lines: dict[int, list[Word]] = {}
        for word in words:
            self._lines.setdefault(word.line, []).append(word)
        self._numbers = {word: word.line for word in words}
        self._changed: set[int] = set()
        self._unused = min([0, *self._lines, *(word.paragraph for word in words)]) - 1

    def add(self, sign: Word) -> None:
        """As a line by itself."""
        self._lines[self._unused] = [replace(sign, paragraph=self._unused, line=self._unused)]
        self._unused -= 1

    def join(self, sign: Word, neighbours: list[Word]) -> None:
        number = self._numbers[neighbours[0]]
        other = self._numbers[neighbours[-1]]
        if other != number:
            moved = self._lines.pop(other)
            self._lines[number] += moved
            self._numbers |= dict.fromkeys(moved, number)
        self._lines[number].append(sign)
        self._changed.add(number)

    def words(self) -> list[Word]:
        words = []
        for number, line in self._lines.items():
            words += _renumbered(line, number) if number in self._changed else line
        return words


def _renumbered(line: list[Word], number: int) -> list[Word]:
    """From left to right, in the paragraph of its first piece. A sign's gaps alone make its spaces."""
    words: list[Word] = []
    for word in sorted(line, key=lambda word: word.box.x0):
        space = None if words and is_sign(words[-1]) else word.space
        words.append(replace(word, paragraph=line[0].paragraph, line=number, space=space))
    return words
