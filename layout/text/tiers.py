"""Vertical text in tiers: bands of lines that are read from the right, one band under the other.

A quarter turn makes a tier ordinary text, whose lines run from left to right and follow downwards.
"""

from dataclasses import replace
from itertools import chain
from statistics import median

from ..geometry import Box
from .glyphs import ASCENT, DESCENT, Glyph
from .lines import reader_lines
from .vertical import DOWNWARDS, MIN_SENTENCE_LENGTH, STOPS
from .words import Word, box_of
from .writing_systems import UNSPACED

MIN_PROSE_SHARE = 0.5  # of a tier's characters, in long lines
MIN_HEADLINE_SIZE = 1.4  # of the size of the horizontal text

Tier = list[Word]


def set_tiers_aside(words: list[Word]) -> tuple[list[Word], list[Tier]]:
    """Split off the tiers, from the top. Short vertical text, as in a table's header, stays with the rest."""
    downward = [word for word in words if word.angle == DOWNWARDS]
    if not _length(downward):
        return words, []
    rest = [word for word in words if word.angle != DOWNWARDS]
    is_page_vertical = _length(downward) > _length(rest)
    usual_size = median(word.size for word in rest or downward)
    tiers = []
    for band in _bands(reader_lines(downward)):
        if _is_running_text(band, is_page_vertical) or _is_headline(band, usual_size):
            tiers.append(list(chain(*band)))
        else:
            rest += chain(*band)
    return rest, tiers


def _length(words: list[Word]) -> int:
    """In Chinese and Japanese characters."""
    return sum(len(UNSPACED.findall(word.text)) for word in words)


def _bands(lines: list[list[Word]]) -> list[list[list[Word]]]:
    bands: list[list[list[Word]]] = []
    bottom = float("-inf")
    for line in sorted(lines, key=lambda line: box_of(line).y0):
        box = box_of(line)
        if box.y0 > bottom:
            bands.append([])
        bands[-1].append(line)
        bottom = max(bottom, box.y1)
    return [sorted(band, key=lambda line: line[0].line) for band in bands]


def _is_running_text(band: list[list[Word]], is_page_vertical: bool) -> bool:
    """Prose or verse. A horizontal table on its side runs downwards too, with several cells in each row."""
    words = list(chain(*band))
    in_long_lines = sum(length for length in map(_length, band) if length >= MIN_SENTENCE_LENGTH)
    is_prose = in_long_lines > MIN_PROSE_SHARE * _length(words)
    if is_page_vertical:
        return is_prose or len({round(line[0].box.x0) for line in band}) == len(band)
    return is_prose and len(band) > 1 and any(STOPS.search(word.text) for word in words)


def _is_headline(band: list[list[Word]], usual_size: float) -> bool:
    return all(_length(line) and line[0].size >= MIN_HEADLINE_SIZE * usual_size for line in band)


def turned(box: Box, page: Box) -> Box:
    """Where the box lies once the page is turned counter-clockwise."""
    return Box(box.y0, page.x1 - box.x1, box.y1, page.x1 - box.x0)


def turned_back(box: Box, page: Box) -> Box:
    return Box(page.x1 - box.y1, box.x0, page.x1 - box.y0, box.x1)


def turned_word(word: Word, page: Box) -> Word:
    glyphs = [turned_glyph(glyph, page) for glyph in word.glyphs]
    return replace(word, glyphs=glyphs, angle=0, space=word.space and turned_glyph(word.space, page))


def turned_glyph(glyph: Glyph, page: Box) -> Glyph:
    box = turned(glyph.box, page)
    baseline = box.centre[1] + (ASCENT - DESCENT) / 2 * glyph.size
    box = box._replace(y0=baseline - ASCENT * glyph.size, y1=baseline + DESCENT * glyph.size)
    return replace(glyph, box=box, baseline=baseline)
