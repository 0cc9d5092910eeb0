"""Giving each word to exactly one region."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from statistics import median

from ...layout.regions import Kind, Region
from ...layout.text.glyphs import Style
from ...layout.text.lines import lines_of
from ...layout.text.words import Word, box_of
from ...layout.text.writing_systems import UNSPACED
from .running_text import line_glyphs
from .scripts import Baseline

REGION_MARGIN = 2.0  # points
# In a figure, words with this many letters are prose and no label. A Chinese character counts twice.
MIN_PROSE_LETTERS = 40
MIN_DISPLAY_SIZE = 14.0  # points; likewise
MIN_PANEL_SHARE = 0.35  # of a figure's area, under prose, for it to be a mere panel

Filled = tuple[Region, list[Word]]

_NOTE_START = re.compile(r"[*∗†‡§¶①-⑳]|\d{1,3}[.)]?\s+[^\sa-z\d]")


def assign(words: list[Word], regions: list[Region]) -> list[Filled]:
    """A word goes to the smallest region that holds it. What no region holds becomes paragraphs."""
    regions = sorted(regions, key=lambda region: region.box.area)
    owned: defaultdict[int | None, list[Word]] = defaultdict(list)
    for word in words:
        holder = _holder(word, regions)
        is_in_table = holder is not None and regions[holder].kind is Kind.TABLE
        owned[_holder(word.label, regions) if word.label and not is_in_table else holder].append(word)
    filled = [part for index, region in enumerate(regions) for part in _parts(region, owned[index])]
    return filled + [_as_paragraph(group) for group in paragraphs_of(owned[None])]


def paragraphs_of(words: list[Word]) -> list[list[Word]]:
    """MuPDF's own grouping, with each field's value in its label's."""
    groups: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        groups[(word.label or word).paragraph].append(word)
    return list(groups.values())


def _holder(word: Word, regions: list[Region]) -> int | None:
    x, y = word.box.centre
    for margin in (0, REGION_MARGIN):
        for index, (x0, y0, x1, y1) in enumerate(region.box for region in regions):
            if y0 - margin <= y <= y1 + margin and x0 - margin <= x <= x1 + margin:
                return index
    return None


def _as_paragraph(words: list[Word]) -> Filled:
    return Region(Kind.PARAGRAPH, box_of(words)), words


def _parts(region: Region, words: list[Word]) -> Iterator[Filled]:
    if region.kind is Kind.FIGURE:
        yield from _figure_and_prose(region, words)
    elif region.kind is Kind.FOOTNOTE and words:
        yield from ((Region(Kind.FOOTNOTE, box_of(note)), note) for note in _notes(words))
    elif words:
        yield region, words


def _figure_and_prose(figure: Region, words: list[Word]) -> Iterator[Filled]:
    """The layout takes a slide or a call-out for a picture. Its labels stay with it; its prose does not."""
    prose = [group for group in paragraphs_of(words) if _is_prose(group)]
    yield from map(_as_paragraph, prose)
    taken = {word for group in prose for word in group}
    labels = [word for word in words if word not in taken]
    if labels or sum(figure.box.overlap_ratio(box_of(group)) for group in prose) < MIN_PANEL_SHARE:
        yield figure, labels


def _is_prose(words: list[Word]) -> bool:
    if not all(word.is_horizontal for word in words):
        return False
    letters = sum(1 + bool(UNSPACED.match(c)) for word in words for c in word.text if c.isalpha())
    pieces = [list(piece) for _, piece in groupby(words, key=lambda word: word.line)]
    # The names along a chart's axis are one group too, but each is a piece by itself.
    runs_on = letters >= MIN_PROSE_LETTERS and letters / len(pieces) >= MIN_PROSE_LETTERS / 3
    return runs_on or (letters > len(words) and median(word.size for word in words) >= MIN_DISPLAY_SIZE)


def _notes(words: list[Word]) -> list[list[Word]]:
    """One region often holds all the notes of a page. Each begins a line with its marker."""
    notes: list[list[Word]] = []
    for line in lines_of(words):
        letters = line_glyphs(line)
        is_raised = Baseline.of(letters).script(letters[0]) is Style.SUPERSCRIPT
        if not notes or is_raised or _NOTE_START.match("".join(letter.text for letter in letters[:8])):
            notes.append([])
        notes[-1] += line
    return [sorted(note, key=lambda word: word.line) for note in notes]
