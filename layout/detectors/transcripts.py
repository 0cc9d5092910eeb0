"""A transcript's turns. The layout model takes its numbered lines for a list or for a table."""

from itertools import pairwise

from ..geometry import Box
from ..regions import Kind, Region
from ..text import patterns
from ..text.lines import lines_of_table_words
from ..text.page_text import PageText
from ..text.words import Word, box_of

MIN_TURNS = 3
MIN_TURN_SHARE = 0.12  # of the lines; a brief has a few lettered headings too
MIN_INDENT = 2.0  # in type sizes


def with_turns(regions: list[Region], text: PageText) -> list[Region]:
    """Beside a column of line numbers, each turn is a paragraph, in place of the regions that were there."""
    for area in _numbered_areas(text):
        words = [word for word in text.words if area.contains_centre(word.box)]
        lines = [sorted(line, key=lambda word: word.box.x0) for line in lines_of_table_words(words)]
        if sum(map(_opens_turn, lines)) < max(MIN_TURNS, MIN_TURN_SHARE * len(lines)):
            continue
        turns = [list(lines[0])]
        for upper, line in pairwise(lines):
            if _opens_turn(line) or _opens_paragraph(upper, line):
                turns.append([])
            turns[-1].extend(line)
        regions = [region for region in regions if not area.contains_centre(region.box)]
        regions += [Region(Kind.PARAGRAPH, box_of(turn)) for turn in turns]
    return regions


def _numbered_areas(text: PageText) -> list[Box]:
    """From each column of line numbers to the next: a condensed transcript has several pages on a sheet."""
    columns = [
        box_of(words)
        for kind, words in text.marginalia
        if kind is Kind.PAGE_MARGIN and len(words) > 1 and all(word.text.isdecimal() for word in words)
    ]
    return [
        column._replace(x1=min((other.x0 for other in columns if other.x0 > column.x1), default=text.box.x1))
        for column in columns
    ]


def _opens_turn(line: list[Word]) -> bool:
    """A bare "A" is a label only if a capital follows it."""
    is_labelled = (
        len(line) > 1 and patterns.TURN_LABEL.fullmatch(line[0].text) and not line[1].text[0].islower()
    )
    return bool(is_labelled or patterns.SPEAKER.match(" ".join(word.text for word in line)))


def _opens_paragraph(upper: list[Word], line: list[Word]) -> bool:
    """After a sentence: a remark in brackets, or a line that is indented under one that opened no turn."""
    if not upper[-1].text.endswith((*patterns.FULL_STOPS, "?", ")")):
        return False
    is_indented = line[0].box.x0 - upper[0].box.x0 > MIN_INDENT * line[0].size
    return line[0].text[0] in patterns.OPENING_BRACKETS or (is_indented and not _opens_turn(upper))
