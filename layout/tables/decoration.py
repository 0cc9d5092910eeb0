"""Text in a table that is only decoration: dot leaders, typed rulings and underlines."""

import re
from dataclasses import replace
from itertools import groupby

from ..box_index import BoxIndex
from ..geometry import Box
from ..text.lines import reader_lines
from ..text.words import Word, box_of, index_of
from .rulings import Ruling

MIN_LEADER_DOTS = 4  # fewer stand for a missing value
MIN_SLANTED_WIDTH = 2.0  # in type sizes
MAX_LABEL_INSET = 1.5  # likewise
UNDERLINE_SLACK = 0.3  # in type sizes, between an underline's ends and those of its words

_LEADER = re.compile(rf"[.·]{{{MIN_LEADER_DOTS},}}|…{{3,}}[.…]*")
_TYPED_RULING = re.compile(r"[-_=+|─━═—]{4,}")
_LONG_TYPED_RULING = re.compile(r"[-_=+|─━═—]{10,}")


def typed_rulings(words: list[Word]) -> list[Ruling]:
    return [Ruling(word.box.centre[1], word.box.x0, word.box.x1) for word in _ruling_words(words)]


def undecorated(words: list[Word]) -> list[Word]:
    """The words without dot leaders and typed rulings."""
    rulings = {id(word) for word in _ruling_words(words)}
    kept: list[Word] = []
    for is_dot, group in groupby(words, key=lambda word: word.text in (".", "·")):
        run = [word for word in group if id(word) not in rulings and not (rulings and word.text == "|")]
        if not is_dot or len(run) < MIN_LEADER_DOTS:
            kept += (_shrunk_if_slanted(part) for word in run for part in _between_leaders(word))
    return _with_labels_gathered(kept)


def _with_labels_gathered(words: list[Word]) -> list[Word]:
    """Shrink a label that runs up the side of several rows to its middle, so that it is in one of them."""
    if not any(word.angle for word in words):
        return words
    left = min((word.box.x0 for word in words if word.is_horizontal and len(word.text) > 1), default=0)
    gathered: list[Word] = []
    for line in reader_lines(words):
        box = box_of(line)
        size = line[0].size
        if line[0].angle in (90, 270) and box.x0 < left + MAX_LABEL_INSET * size:
            middle = box._replace(y0=box.centre[1] - size / 2, y1=box.centre[1] + size / 2)
            line = [
                replace(word, glyphs=[replace(glyph, box=middle) for glyph in word.glyphs]) for word in line
            ]
        gathered += line
    return gathered


def is_underline(ruling: Ruling, words: BoxIndex[Word]) -> bool:
    near = words.meeting(Box(ruling.start, ruling.at, ruling.end, ruling.at))
    over = [w for w in near if w.box.centre[1] < ruling.at <= w.box.y1 and ruling.covers(w.box.centre[0])]
    if not over:
        return False
    left = min(word.box.x0 for word in over)
    right = max(word.box.x1 for word in over)
    is_filled = sum(word.box.width + word.size for word in over) >= right - left
    return is_filled and max(left - ruling.start, ruling.end - right) <= UNDERLINE_SLACK * over[0].size


def _shrunk_if_slanted(word: Word) -> Word:
    """Shrink a slanted heading to its lower left corner, as the rest of it leans over other columns."""
    if word.is_horizontal or word.box.width < MIN_SLANTED_WIDTH * word.size:
        return word
    foot = word.box._replace(x1=word.box.x0 + word.size, y0=word.box.y1 - word.size)
    return replace(word, glyphs=[replace(glyph, box=foot) for glyph in word.glyphs])


def _ruling_words(words: list[Word]) -> list[Word]:
    """The words that draw a ruling. A short run of dashes beside other text is a value instead."""
    dashes = [word for word in words if _TYPED_RULING.fullmatch(word.text)]
    if not dashes:
        return []
    texts = index_of(word for word in words if not _TYPED_RULING.fullmatch(word.text))

    def is_beside_text(word: Word) -> bool:
        y = word.box.centre[1]
        return any(other.box.y0 < y < other.box.y1 for other in texts.between_heights(y, y))

    return [word for word in dashes if _LONG_TYPED_RULING.fullmatch(word.text) or not is_beside_text(word)]


def _between_leaders(word: Word) -> list[Word]:
    if not _LEADER.search(word.text):
        return [word]
    cuts = [edge for leader in _LEADER.finditer(word.text) for edge in leader.span()]
    glyph_at = [glyph for glyph in word.glyphs for _ in glyph.text]  # a ligature has several places
    starts = [0, *cuts[1::2]]
    stops = [*cuts[::2], None]
    parts = []
    for start, stop in zip(starts, stops, strict=True):
        distinct = {id(glyph): glyph for glyph in glyph_at[start:stop]}
        if distinct:
            parts.append(replace(word, glyphs=list(distinct.values())))
    return parts
