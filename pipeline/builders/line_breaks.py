"""Which of a region's lines were ended on purpose: by a paragraph, a listing or an entry."""

import re
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from ...layout.geometry import Box
from ...layout.text.words import Word, box_of
from ...layout.text.writing_systems import PHRASE_SPACED, UNSPACED, runs_right_to_left
from ..document.schema import Span, plain_text
from ..document.text_style import TextStyle, style_of
from ..text.lexicon import COLONS, CONTENTS_ENTRY, SENTENCE_OR_ITEM_END
from .running_text import monospaced_share, running_text

MAX_SHORT_LINE = 0.85  # of the region's width, for a line to have been ended on purpose
NEIGHBOURS = 2  # lines above and below that show where the margin is, as text may flow around a figure
# In type sizes.
MIN_SPARE_ROOM = 3.0  # at a line's end, had the next word been set there
MIN_EXTRA_GAP = 0.45  # between paragraphs, over the least between lines
MIN_INDENT = 0.7
MAX_INDENT = 3.0

_TICK_BOX = re.compile("[☐☑☒]")


class RegionLine(NamedTuple):
    """A line of a region, with what tells whether it was ended on purpose."""

    text: str
    box: Box
    style: TextStyle
    is_short: bool
    is_code: bool
    lead: float  # the width of what could not be broken at its start

    @classmethod
    def of(cls, words: list[Word], whole: Box) -> "RegionLine":
        box = box_of(words)
        first = words[0]
        style = style_of(_font_spans(words), median(word.size for word in words))
        is_short = box.x1 - whole.x0 < MAX_SHORT_LINE * whole.width
        lead = first.size if UNSPACED.match(first.text) else first.box.width
        text = " ".join(word.text for word in words)
        if runs_right_to_left(text):
            text = plain_text(running_text(words))
            is_short = whole.x1 - box.x0 < MAX_SHORT_LINE * whole.width
        return cls(text, box, style, is_short, monospaced_share(words) == 1, lead)


def paragraph_starts(lines: list[RegionLine]) -> set[int]:
    """The indices of the lines that begin a paragraph, but for the first."""
    gaps = _set_off(lines)
    left = min(line.box.x0 for line in lines)
    starts = set()
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        # Chinese breaks anywhere, so a short line is ended even without a stop, unless it is centred.
        is_unspaced = UNSPACED.match(upper.text[-1]) and upper.box.x0 - left < MAX_INDENT * upper.style.size
        # Thai and Lao write no full stop.
        may_end = SENTENCE_OR_ITEM_END.search(upper.text) or PHRASE_SPACED.match(upper.text[-1])
        is_closed = may_end and not lower.text[0].islower()
        indent = lower.box.x0 - upper.box.x0
        is_indented = UNSPACED.match(lower.text) and indent > MIN_INDENT * lower.style.size
        is_set_off = index in gaps or is_indented
        if (is_closed and is_set_off) or ((is_closed or is_unspaced) and _had_room(lines, index)):
            starts.add(index)
    return starts


def entry_starts(lines: list[RegionLine]) -> set[int]:
    """The indices of the lines that begin an entry in a table of contents or a column of tick boxes."""
    return {
        index
        for index, (upper, lower) in enumerate(pairwise(lines), 1)
        if CONTENTS_ENTRY.search(upper.text) or _TICK_BOX.match(lower.text)
    }


def listings(lines: list[RegionLine]) -> list[range]:
    """Monospaced lines that are displayed, unlike a long name or address that fills a line of a sentence."""
    gaps = _set_off(lines)

    def is_edge(index: int) -> bool:
        return index in (0, len(lines)) or index in gaps or _had_room(lines, index)

    def is_displayed(run: range) -> bool:
        is_announced = run.start > 0 and lines[run.start - 1].text.endswith(COLONS)
        return (is_announced and len(run) > 1) or (is_edge(run.start) and is_edge(run.stop))

    runs = [list(run) for is_code, run in groupby(range(len(lines)), lambda i: lines[i].is_code) if is_code]
    return list(filter(is_displayed, (range(run[0], run[-1] + 1) for run in runs)))


def _set_off(lines: list[RegionLine]) -> set[int]:
    """The lines with more space above them than the others have."""
    gaps = [max(0, lower.box.y0 - upper.box.y1) for upper, lower in pairwise(lines)]
    least = min(gaps, default=0)
    return {
        index for index, gap in enumerate(gaps, 1) if gap - least > MIN_EXTRA_GAP * lines[index].style.size
    }


def _had_room(lines: list[RegionLine], index: int) -> bool:
    """Whether the line's first word would easily have fitted on the line above."""
    upper = lines[index - 1]
    lower = lines[index]
    near = Box.around(line.box for line in lines[max(0, index - 1 - NEIGHBOURS) : index + NEIGHBOURS])
    room = upper.box.x0 - near.x0 if runs_right_to_left(upper.text) else near.x1 - upper.box.x1
    return room - lower.lead > MIN_SPARE_ROOM * upper.style.size


def _font_spans(words: list[Word]) -> list[Span]:
    """By font style alone, without spaces, scripts or mathematics."""
    runs = groupby([glyph for word in words for glyph in word.glyphs], key=attrgetter("styles"))
    return [Span(text="".join([glyph.text for glyph in run]), styles=styles) for styles, run in runs]
