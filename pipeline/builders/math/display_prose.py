"""Parting display formulas from the prose around them."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from ....layout.box_index import BoxIndex
from ....layout.gaps import columns_of
from ....layout.geometry import Box
from ....layout.regions import Kind
from ....layout.repair.filling import Filled
from ....layout.text.glyphs import Alphabet, Style
from ....layout.text.lines import lines_of, reader_lines
from ....layout.text.words import Word, box_of
from ...text.symbols import FUNCTIONS
from ..scripts import Baseline
from .formulas import formula_numbers, has_mathematics

# In type sizes.
MIN_COLUMN_WIDTH = 12.0
MAX_COLUMN_DISTANCE = 20.0  # up or down, to the prose that shows a formula's column
MIN_GUTTER = 0.8
MAX_INDENT = 2.5  # of a line of prose
MIN_WIDE_INDENT = 0.3  # of a display that nearly fills its column
MAX_OFF_CENTRE = 1.0

COLUMN_PARAGRAPHS = 3
MAX_WORD_SHARE = 1 / 3  # of a display in a paragraph
MIN_SENTENCE_WORDS = 4
MIN_DISPLAY_GLYPHS = 3

_PLAIN_WORD = re.compile(r"[(“]?([A-Za-z][a-zà-ÿ]+|[\u3040-\u9fff]+)[.,:;)”，。：]*")


class _Group(NamedTuple):
    is_formula: bool
    words: list[Word]


def prose_index(filled: list[Filled]) -> BoxIndex[Filled]:
    return BoxIndex(filter(_is_prose, filled), lambda each: each.region.box)


def is_display(filled: Filled) -> bool:
    return filled.region.kind is Kind.FORMULA


def size_of(words: list[Word]) -> float:
    return max(word.size for word in words)


def is_plain(word: Word) -> bool:
    """Whether it is a word of a language. In italics, a short one may be a product of variables."""
    spelt = _PLAIN_WORD.fullmatch(word.text)
    if (
        not spelt
        or spelt[1] in FUNCTIONS
        or any(glyph.alphabet is not Alphabet.TEXT for glyph in word.glyphs)
    ):
        return False
    return len(spelt[1]) > 3 or Style.ITALIC not in word.glyphs[0].styles


def _is_prose(filled: Filled) -> bool:
    is_wide = filled.region.box.width > MIN_COLUMN_WIDTH * filled.words[0].size
    return is_wide and not is_display(filled) and sum(map(is_plain, filled.words)) >= MIN_SENTENCE_WORDS


def is_fragment(filled: Filled) -> bool:
    """Whether a paragraph may be a piece of a formula."""
    return not _is_prose(filled) and not is_plain(filled.words[0])


def prose_near(filled: Filled, prose: BoxIndex[Filled]) -> list[Box]:
    """The nearest paragraphs above and below, whose sides are those of the column."""
    box = filled.region.box
    reach = MAX_COLUMN_DISTANCE * filled.words[0].size
    near = [box_of(each.words) for each in prose.meeting(box._replace(y0=box.y0 - reach, y1=box.y1 + reach))]
    near.sort(key=lambda other: max(other.y0 - box.y1, box.y0 - other.y1))
    return near[:COLUMN_PARAGRAPHS]


def by_columns(filled: Filled, prose: BoxIndex[Filled]) -> list[Filled]:
    """A formula's region may reach across the gutter, to the prose of the next column."""
    if not is_display(filled):
        return [filled]
    near = prose_near(filled, prose)
    parts = columns_of(filled.words, MIN_GUTTER * size_of(filled.words))
    for at in range(1, len(parts)):
        sides = [sorted(chain(*own), key=lambda word: word.line) for own in (parts[:at], parts[at:])]
        gap = box_of(sides[0]).x1, box_of(sides[1]).x0
        is_crossed = any(box.x0 < gap[0] and gap[1] < box.x1 for box in near)
        has_prose = any(_is_wordy(line) for side in sides for line in reader_lines(side))
        if near and not is_crossed and (has_prose or all(map(formula_numbers, sides))):
            return [Filled.around(side, Kind.FORMULA) for side in sides]
    return [filled]


def apart_from_prose(filled: Filled, paragraphs: list[Box]) -> Iterator[Filled]:
    """A detector takes short lines of prose into a formula, and simple formulas into a paragraph."""
    if not (is_display(filled) or (paragraphs and has_mathematics(filled.words))):
        yield filled
        return
    grouped = _formula_groups if is_display(filled) else _paragraph_groups
    groups = list(grouped(filled.words, Box.around(paragraphs or [filled.region.box])))
    if all(group.is_formula == is_display(filled) for group in groups):
        yield filled
        return
    kind = Kind.PARAGRAPH if is_display(filled) else filled.region.kind
    for is_formula, own in groupby(groups, key=lambda group: group.is_formula):
        words = sorted((word for group in own for word in group.words), key=lambda word: word.line)
        yield Filled.around(words, Kind.FORMULA if is_formula else kind)
        kind = Kind.PARAGRAPH


def _formula_groups(words: list[Word], column: Box) -> Iterator[_Group]:
    """By baselines, as a short line of prose can be level with a numerator."""

    def baseline(line: list[Word]) -> int:
        return round(Baseline.of([glyph for word in line for glyph in word.glyphs]).y)

    for _, level in groupby(sorted(reader_lines(words), key=baseline), key=baseline):
        line = sorted(chain(*level), key=lambda word: word.box.x0)
        yield _Group(not _is_sentence(line, column), line)


def _is_at_margin(line: list[Word], column: Box) -> bool:
    return box_of(line).x0 - column.x0 < MAX_INDENT * size_of(line)


def _is_wordy(line: list[Word]) -> bool:
    return sum(map(is_plain, line)) >= max(MIN_SENTENCE_WORDS, len(line) / 2)


def _is_sentence(line: list[Word], column: Box) -> bool:
    is_short_prose = is_plain(line[0]) and not has_mathematics(line)
    return _is_at_margin(line, column) and (is_short_prose or _is_wordy(line) or line[0].text == "•")


def _paragraph_groups(words: list[Word], column: Box) -> Iterator[_Group]:
    """A display among a paragraph's lines stands clear of them, and is centred or numbered."""

    def is_inset(line: list[Word]) -> bool:
        plain = sum(map(is_plain, line))
        indent = (box_of(line).x0 - column.x0) / size_of(line)
        return indent > (MAX_INDENT if plain else MIN_WIDE_INDENT) and plain < MIN_SENTENCE_WORDS

    lines = lines_of(words)
    prose = [box_of(line) for line in lines if not is_inset(line)]
    for inset, level in groupby(lines, key=is_inset):
        own = list(chain(*level))
        is_clear = inset and not any(map(box_of(own).touches, prose))
        yield _Group(is_clear and _is_centred_formula(own, column), own)


def _is_centred_formula(words: list[Word], column: Box) -> bool:
    numbers = formula_numbers(words)
    body = [word for word in words if word not in numbers]
    glyphs = [glyph for word in body for glyph in word.glyphs]
    is_centred = abs(box_of(body).centre[0] - column.centre[0]) < MAX_OFF_CENTRE * size_of(body)
    has_font = any(glyph.alphabet is not Alphabet.TEXT for glyph in glyphs)
    is_worded = sum(map(is_plain, body)) > MAX_WORD_SHARE * len(body)
    return (is_centred or bool(numbers)) and has_font and len(glyphs) >= MIN_DISPLAY_GLYPHS and not is_worded


def with_whole_lines(parts: list[Filled]) -> list[Filled]:
    """What a detector cut out of a line of prose, as a formula, goes back to its paragraph."""
    paragraphs = [each for each in parts if not is_display(each) and not is_fragment(each)]
    owners = {word.line: each for each in paragraphs for word in each.words}
    returned: dict[int, list[Word]] = {}
    kept = []
    for each in parts:
        strays = [word for word in each.words if word.line in owners] if is_display(each) else []
        for word in strays:
            returned.setdefault(id(owners[word.line]), []).append(word)
        if not strays:
            kept.append(each)
        elif rest := [word for word in each.words if word.line not in owners]:
            kept.append(Filled.around(rest, Kind.FORMULA))
    return [with_words(each, returned[id(each)]) if id(each) in returned else each for each in kept]


def with_words(filled: Filled, words: list[Word]) -> Filled:
    whole = sorted(filled.words + words, key=lambda word: (word.line, word.box.x0))
    return Filled.around(whole, filled.region.kind)
