"""Figures that took in the text around them: a slide's text boxes, cards, or the heading below a chart."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from ..box_index import BoxIndex
from ..drawings import Drawing
from ..gaps import bands_of, columns_of, extent_of
from ..geometry import Box
from ..panels import is_panel
from ..regions import Kind, Region
from ..text import patterns
from ..text.line_ends import text_of
from ..text.lines import lines_of
from ..text.page_text import PageText
from ..text.words import Word
from ..text.writing_systems import UNSPACED
from .filling import Filled
from .gutters import MIN_GUTTER, text_blocks

# In points.
MAX_RULING_THICKNESS = 2.0
MIN_ARTWORK_SIDE = 14.0  # smaller shapes are bullets, icons and the swatches of a legend
MIN_PART_GAP = 2.0
MIN_CHART_WIDTH = 72.0
MAX_CAPTION_GAP = 40.0

MIN_PHRASE_LETTERS = 16  # in a block that is no label. A Chinese character counts twice
MIN_HEADING_SIZE = 1.2  # of the labels' size
MIN_SHADOW_COVER = 0.7
MAX_SHAPES = 2000  # a figure of more is a plot or a map, and is left as it is


class Piece(NamedTuple):
    box: Box
    words: tuple[Word, ...] = ()  # none in artwork
    is_artwork: bool = False


def with_figures_trimmed(filled: list[Filled], text: PageText) -> list[Filled]:
    """Each figure shrinks to its artwork and its labels. One with a caption is whole as it is."""
    captions = [each.region.box for each in filled if patterns.FIGURE_CAPTION.match(text_of(each.words[:3]))]
    kept = []
    for each in filled:
        near = each.region.box.grown(MAX_CAPTION_GAP)
        is_trimmed = each.region.kind is Kind.FIGURE and not any(map(near.touches, captions))
        kept += _trimmed(each, filled, text) if is_trimmed else [each]
    return kept


def _trimmed(figure: Filled, filled: list[Filled], text: PageText) -> list[Filled]:
    box = figure.region.box
    inner = [
        each for each in filled if each is not figure and each.words and box.contains_centre(each.region.box)
    ]
    words = figure.words + [word for each in inner for word in each.words]
    drawings = [drawing for drawing in text.drawings if box.contains_centre(drawing.box)]
    if not words or len(drawings) > MAX_SHAPES:
        return [figure]
    label_size = median(word.size for word in figure.words or words)
    artwork = _artwork(box, drawings, text.bitmaps, words)
    labels = [Piece(word.box, (word,)) for word in figure.words]
    parts = list(_parts(artwork + labels, label_size))
    pictures = [part for part in parts if any(piece.is_artwork for piece in part)]
    texts = [_words(part) for part in parts if not any(piece.is_artwork for piece in part)]
    if not texts and not inner:
        return [figure]
    axes = [Piece(drawing.box) for drawing in drawings if drawing.box.height <= MAX_RULING_THICKNESS]
    pictures = [chart for part in pictures for chart in _charts(part, axes)]
    return [Filled(Region(Kind.FIGURE, extent_of(part).clipped(box)), _words(part)) for part in pictures] + [
        Filled.around(block) for own in texts for block in text_blocks(_in_order(own, figure))
    ]


def _charts(pieces: list[Piece], axes: list[Piece]) -> list[list[Piece]]:
    """Charts that stand in a row, each on an axis of its own."""
    box = extent_of(pieces)
    own = [axis for axis in axes if box.contains_centre(axis.box)]
    columns = [
        [piece for piece in column if piece not in own] for column in columns_of(pieces + own, MIN_PART_GAP)
    ]
    artwork = [[piece for piece in column if piece.is_artwork] for column in columns]
    are_charts = all(each and extent_of(each).width >= MIN_CHART_WIDTH for each in artwork)
    return columns if are_charts else [pieces]


def _in_order(words: list[Word], figure: Filled) -> list[Word]:
    chosen = set(words)
    return [word for word in figure.words if word in chosen]


def _artwork(figure: Box, drawings: list[Drawing], bitmaps: list[Box], words: list[Word]) -> list[Piece]:
    """Without level rulings, small marks, and the panels that lie behind text."""
    index = BoxIndex([word for word in words if patterns.LETTERS.search(word.text)], lambda word: word.box)
    panels = [drawing.box for drawing in drawings if is_panel(drawing) and index.centred_in(drawing.box)]
    pictures = [box.clipped(figure) for box in bitmaps if box.touches(figure)]
    shapes = [box for box in pictures if not _is_shadow(box, panels)]
    shapes += [drawing.box for drawing in drawings if drawing.box not in panels]
    return [
        Piece(box, is_artwork=True)
        for box in shapes
        if box.height > MAX_RULING_THICKNESS and max(box.width, box.height) >= MIN_ARTWORK_SIDE
    ]


def _is_shadow(bitmap: Box, panels: list[Box]) -> bool:
    """Browsers print a panel's shadow as a bitmap that is a little larger."""
    return any(MIN_SHADOW_COVER <= bitmap.overlap_ratio(panel) < 1 for panel in panels)


def _parts(pieces: list[Piece], label_size: float) -> Iterator[list[Piece]]:
    """Cut off, at each edge in turn, what holds text and no artwork. Labels on the way stay."""
    if not any(piece.is_artwork for piece in pieces):
        yield from [pieces] if pieces else []
        return
    for strips in (bands_of(pieces, MIN_PART_GAP), columns_of(pieces, 2 * label_size)):
        texts = [at for at, strip in enumerate(strips) if _is_text(strip, label_size)]
        drawn = [at for at, strip in enumerate(strips) if any(piece.is_artwork for piece in strip)]
        start = max((at + 1 for at in texts if at < drawn[0]), default=0)
        stop = min((at for at in texts if at > drawn[-1]), default=len(strips))
        if start or stop < len(strips):
            for part in (strips[:start], strips[start:stop], strips[stop:]):
                yield from _parts([piece for strip in part for piece in strip], label_size)
            return
    yield pieces


def _words(pieces: list[Piece]) -> list[Word]:
    return [word for piece in pieces for word in piece.words]


def _is_text(strip: list[Piece], label_size: float) -> bool:
    """Whether it is set larger than the labels, or holds a phrase that is too long for one."""
    words = _words(strip)
    if any(piece.is_artwork for piece in strip) or not all(word.is_horizontal for word in words):
        return False
    if median(word.size for word in words) >= MIN_HEADING_SIZE * label_size:
        return True
    phrases = [phrase for line in lines_of(words) for phrase in columns_of(line, MIN_GUTTER * label_size)]
    is_legend = any(patterns.SWATCH.fullmatch(word.text) for word in words)
    return not is_legend and any(_letter_count(phrase) >= MIN_PHRASE_LETTERS for phrase in phrases)


def _letter_count(words: list[Word]) -> int:
    letters = [character for word in words for character in word.text if character.isalpha()]
    return sum(2 if UNSPACED.match(letter) else 1 for letter in letters)
