"""Stamps that are printed over the page's text, and belong to none of its sentences."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from ..geometry import Box
from ..regions import Kind
from ..text.glyphs import Alphabet
from ..text.marginalia import Marginalia
from ..text.words import Word, box_of
from .rows import Rows

MIN_LETTERS = 3  # fewer are a drop capital or a sign
MIN_COVERED_LETTERS = 3
MIN_SIZE_STEP = 1.3  # over the covered text, for a stamp in the same colour
MAX_STAMP_SHARE = 0.25  # of the page's words


class _Ink(NamedTuple):
    colour: int | None
    angle: int
    size: int


def set_stamps_aside(words: list[Word], entries: list[Box]) -> tuple[list[Word], list[Marginalia]]:
    """The body, and a note for each stamp. What was filled in at `entries` is no stamp."""
    inks = {word: _ink(word) for word in words}
    counts = Counter(inks.values())
    rare = [word for word, ink in inks.items() if counts[ink] <= MAX_STAMP_SHARE * len(words)]
    usual = counts.most_common(1)[0][0] if rare else None
    lines = [list(line) for _, line in groupby(rare, key=lambda word: (word.line, inks[word]))]
    lines = [line for line in lines if usual and _stands_out(_ink(line[0]), usual)]
    rows = Rows(words)
    stamps: list[list[Word]] = []
    for line in lines:
        if any(line[0] in stamp for stamp in stamps) or not _is_printed_over(line, rows):
            continue
        if not any(entry.contains_centre(line[0].box) for entry in entries):
            free = [other for other in lines if not any(other[0] in stamp for stamp in stamps)]
            stamps.append(_whole_stamp(line, free))
    taken = {word for stamp in stamps for word in stamp}
    return [word for word in words if word not in taken], [(Kind.FOOTNOTE, stamp) for stamp in stamps]


def _ink(word: Word) -> _Ink:
    return _Ink(word.glyphs[0].colour, word.angle, round(word.size))


def _stands_out(ink: _Ink, text: _Ink) -> bool:
    is_larger = ink.size >= MIN_SIZE_STEP * text.size
    return is_larger or (ink.size >= text.size and (ink.colour != text.colour or bool(ink.angle % 90)))


def _is_printed_over(line: list[Word], rows: Rows) -> bool:
    letters = [glyph for word in line for glyph in word.glyphs if glyph.text.isalnum()]
    if len(letters) < MIN_LETTERS or any(glyph.alphabet is not Alphabet.TEXT for glyph in letters):
        return False
    box = box_of(line)
    under = [word for word in rows.index.meeting(box) if _stands_out(_ink(line[0]), _ink(word))]
    others = [glyph for word in under for glyph in word.glyphs if glyph.text.isalnum()]
    covered = [glyph for glyph in others if any(letter.box.contains_centre(glyph.box) for letter in letters)]
    return len(covered) >= MIN_COVERED_LETTERS


def _whole_stamp(line: list[Word], lines: list[list[Word]]) -> list[Word]:
    """With its other lines, such as a date, which may cover nothing. Black ones could be the page's own."""
    ink = _ink(line[0])
    reach = box_of(line).grown(ink.size)
    is_distinct = bool(ink.colour or ink.angle)
    return [
        word
        for other in lines
        if other is line or (is_distinct and _ink(other[0])[:2] == ink[:2] and reach.touches(box_of(other)))
        for word in other
    ]
