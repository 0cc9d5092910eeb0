"""Giving each word to exactly one region."""

from collections.abc import Iterator
from statistics import median

from ...layout.regions import Kind, Region
from ...layout.repair.filling import Filled, fill, paragraphs_of
from ...layout.text.glyphs import Style
from ...layout.text.lines import lines_of, reader_lines
from ...layout.text.words import Word, box_of
from ...layout.text.writing_systems import UNSPACED
from ..text.lexicon import LONG_NOTE_START, NOTE_START
from .running_text import line_glyphs
from .scripts import Baseline

# In a figure, words with this many letters are prose and no label. A Chinese character counts twice.
MIN_PROSE_LETTERS = 40
MIN_PROSE_LINE_LETTERS = MIN_PROSE_LETTERS / 3  # on average
MIN_DISPLAY_SIZE = 14.0  # points; words this large are no label either
MIN_PANEL_SHARE = 0.35  # of a figure's area, under prose, for it to be a mere panel
NOTE_START_GLYPHS = 8  # at the start of a line, that are searched for a note's marker


def assign(words: list[Word], regions: list[Region]) -> list[Filled]:
    """A word goes to the smallest region that holds it. What no region holds becomes paragraphs."""
    filled, loose = fill(regions, words)
    return [part for each in filled for part in _parts(*each)] + list(
        map(Filled.around, paragraphs_of(loose))
    )


def _parts(region: Region, words: list[Word]) -> Iterator[Filled]:
    if region.kind is Kind.FIGURE:
        yield from _figure_and_prose(region, words)
    elif region.kind is Kind.FOOTNOTE and words:
        yield from (Filled.around(note, Kind.FOOTNOTE) for note in _notes(words))
    elif words:
        yield Filled(region, words)


def _figure_and_prose(figure: Region, words: list[Word]) -> Iterator[Filled]:
    """Take prose out of a figure, which may be a slide or a call-out. Its labels stay with it."""
    prose = [group for group in paragraphs_of(words) if _is_prose(group)]
    yield from map(Filled.around, prose)
    taken = {word for group in prose for word in group}
    labels = [word for word in words if word not in taken]
    if labels or sum(figure.box.overlap_ratio(box_of(group)) for group in prose) < MIN_PANEL_SHARE:
        yield Filled(figure, labels)


def _is_prose(words: list[Word]) -> bool:
    if not all(word.is_horizontal for word in words):
        return False
    alphabetic = [character for word in words for character in word.text if character.isalpha()]
    count = sum(2 if UNSPACED.match(character) else 1 for character in alphabetic)
    # The names along a chart's axis are one paragraph too, but each is a line by itself.
    runs_on = count >= MIN_PROSE_LETTERS and count / len(reader_lines(words)) >= MIN_PROSE_LINE_LETTERS
    return runs_on or (count > len(words) and median(word.size for word in words) >= MIN_DISPLAY_SIZE)


def _notes(words: list[Word]) -> list[list[Word]]:
    """Split a region into its footnotes, each of which begins a line with its marker."""
    lines = lines_of(words)
    glyphs_by_line = [line_glyphs(line) for line in lines]
    starts = ["".join(glyph.text for glyph in glyphs[:NOTE_START_GLYPHS]) for glyphs in glyphs_by_line]
    numbers = [int(found[1]) if (found := LONG_NOTE_START.match(start)) else None for start in starts]
    known = set(numbers)
    notes: list[list[Word]] = []
    for line, glyphs, start, number in zip(lines, glyphs_by_line, starts, numbers, strict=True):
        is_raised = Baseline.of(glyphs).script(glyphs[0]) is Style.SUPERSCRIPT
        is_in_sequence = number is not None and (number - 1 in known or number + 1 in known)
        if not notes or is_raised or is_in_sequence or NOTE_START.match(start):
            notes.append([])
        notes[-1] += line
    return [sorted(note, key=lambda word: word.line) for note in notes]
