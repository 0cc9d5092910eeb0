"""Which words a reader can see. The page is drawn with and without its text, and the two are compared."""

from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray

from ....layout.box_index import BoxIndex
from ....layout.drawings import Drawing
from ....layout.forms.shapes import Shapes, is_dark
from ....layout.forms.signs import without_glyphs
from ....layout.geometry import Box
from ....layout.text.glyphs import Glyph, Style
from ....layout.text.words import Word, box_of, index_of
from . import mupdf_patch
from .operations import Operation

PIXELS_PER_POINT = 1.0
MAX_SIDE_PIXELS = 2000
MIN_CONTRAST = 8  # levels of 255, in some colour channel
MIN_HIDDEN_OVERLAP = 0.3  # of a word, under a later one
MIN_COVER_SIDE = 4.0  # points
MAX_BLACK = 64  # levels of 255, in each colour channel
BAR_RIM = 1.5  # points, in which a bar's pixels blend with what is around it
MAX_BITMAP_BAR_HEIGHT = 30.0  # points


Pixels = NDArray[np.uint8]


class _Cover(NamedTuple):
    """Something that is drawn after text in its place."""

    box: Box
    is_written_on: bool


class Visibility(NamedTuple):
    shown: list[Word]
    hidden: list[Word]  # not drawn, in the colour of what lies behind them, or covered
    blacked_out: list[Word]
    bars: list[Box]  # solid black, with nothing to read on them


def find_visibility(
    words: list[Word], page: pymupdf.Page, operations: list[Operation], drawings: list[Drawing]
) -> Visibility:
    dark = _dark_areas(drawings, operations)
    if not any(word.glyphs[0].opacity for word in words) and not (words and dark):
        return Visibility([], words, [], [])
    covers = _covers(operations)
    rendering = _Rendering(page, [cover.box for cover in covers])
    words, blacked_out, bars = _without_blacked_out(words, list(filter(rendering.is_black, dark)), rendering)
    shown = [word for word in words if word.glyphs[0].opacity and rendering.shows(word)]
    kept = set(shown) - _patched_over(shown, [cover.box for cover in covers if cover.is_written_on])
    lost = [word for word in words if word not in kept]
    # A marker pen or a black highlight has no shape of a bar, but leaves its words black.
    inked_out = {word for word in lost if word.glyphs[0].opacity and rendering.is_black(_body_of(word))}
    stretches = _stretches(words, inked_out)
    return Visibility(
        shown=[word for word in words if word in kept],
        hidden=[word for word in lost if word not in inked_out],
        blacked_out=[*blacked_out, *chain(*stretches)],
        bars=bars + list(map(box_of, stretches)),
    )


def _body_of(word: Word) -> Box:
    return word.box._replace(y1=word.glyphs[0].baseline)


def _stretches(words: list[Word], chosen: set[Word]) -> list[list[Word]]:
    """The chosen words that follow one another in a line."""
    groups = groupby(words, key=lambda word: (word.line, word in chosen))
    return [list(group) for (_, is_chosen), group in groups if is_chosen]


def has_text_off_the_page(page_box: Box, operations: list[Operation]) -> bool:
    return any(each.is_text and each.box.area and not page_box.touches(each.box) for each in operations)


class _Rendering:
    def __init__(self, page: pymupdf.Page, covers: list[Box]) -> None:
        self._covers = BoxIndex(covers, lambda box: box) if covers else None
        self._scale = min(PIXELS_PER_POINT, MAX_SIDE_PIXELS / max(page.rect.width, page.rect.height))
        self._commands = page.get_displaylist()
        self._behind = _draw(self._commands, self._scale, with_text=False)

    @cached_property
    def _inked(self) -> NDArray[np.bool_]:
        """Most pages never ask: nothing covers their words, which all stand out from the paper."""
        whole = _draw(self._commands, self._scale, with_text=True)
        return np.asarray((np.maximum(whole, self._behind) - np.minimum(whole, self._behind)) >= MIN_CONTRAST)

    def shows(self, word: Word) -> bool:
        glyph = word.glyphs[0]
        if glyph.colour is None:
            return True
        # A dot or an underscore may lie outside its box. A longer word must not borrow its neighbours' ink.
        has_body = any(map(str.isalnum, word.text))
        area = self._area(word.box if has_body else word.box.grown(word.size / 2))
        if _contrasts(glyph.colour, self._behind[area]):
            # Without a cover, ink can be missing only because its font is not embedded.
            return not self._is_covered(word) or bool(self._inked[area].any())
        # An outline or a pattern may show. Otherwise ink proves nothing, as it may be another word's.
        return (Style.BOLD in glyph.styles or not glyph.colour) and bool(self._inked[area].any())

    def is_black(self, box: Box) -> bool:
        """Whether the box is solid black, but for any text on it."""
        pixels = self._behind[self._area(box.grown(-BAR_RIM))]
        return bool(pixels.size and pixels.max() <= MAX_BLACK)

    def shows_on(self, bar: Box, glyphs: list[Glyph]) -> bool:
        """What sticks out from under the bar does not count."""
        colour = glyphs[0].colour
        if colour is not None and max(colour.to_bytes(3)) < MIN_CONTRAST:
            return False
        box = Box.around(glyph.box for glyph in glyphs).grown(BAR_RIM)
        return bool(self._inked[self._area(box.clipped(bar.grown(-BAR_RIM)))].any())

    def _is_covered(self, word: Word) -> bool:
        return bool(self._covers and self._covers.containing_centre(word.box))

    def _area(self, box: Box) -> tuple[slice, slice]:
        x0, y0, x1, y1 = [int(edge * self._scale) if edge > 0 else 0 for edge in box]
        return slice(y0, y1 + 1), slice(x0, x1 + 1)


def _contrasts(colour: int, pixels: Pixels) -> bool:
    """With any of the pixels. The first one's green nearly always settles it."""
    red, green, blue = colour.to_bytes(3)
    if pixels.size and abs(pixels.item(1) - green) >= MIN_CONTRAST:
        return True
    return bool(np.abs(pixels - np.array([red, green, blue], np.int16)).max(initial=0) >= MIN_CONTRAST)


def _draw(commands: pymupdf.DisplayList, scale: float, with_text: bool) -> Pixels:
    pixmap = mupdf_patch.draw(commands, scale, with_text)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)


def _dark_areas(drawings: list[Drawing], operations: list[Operation]) -> list[Box]:
    """Where a black bar could be. A clip or a later drawing may leave little of a black shape."""
    shapes = [shape.box for shape in Shapes(list(filter(is_dark, drawings))).all]
    bitmaps = [each.box for each in operations if each.is_bitmap and each.box.height <= MAX_BITMAP_BAR_HEIGHT]
    return [box for box in dict.fromkeys(shapes + bitmaps) if min(box.width, box.height) > MIN_COVER_SIDE]


def _without_blacked_out(
    words: list[Word], black: list[Box], rendering: _Rendering
) -> tuple[list[Word], list[Word], list[Box]]:
    """The words that are left, those that are blacked out, and the bars. A bar may cover part of a word."""
    if not black:
        return words, [], []
    index = index_of(words)
    blacked_out = []
    bars = []
    for bar in black:
        is_written_on = False
        for word in index.meeting(bar):
            glyphs = [glyph for glyph in word.glyphs if bar.contains_centre(glyph.box)]
            if glyphs and rendering.shows_on(bar, glyphs):
                is_written_on = True
            elif glyphs:
                blacked_out.append(replace(word, glyphs=glyphs))
        if not is_written_on:
            bars.append(bar)
    return without_glyphs(words, [glyph for word in blacked_out for glyph in word.glyphs]), blacked_out, bars


def _patched_over(words: list[Word], patches: list[Box]) -> set[Word]:
    """Words under a patch that has new words on it, whose ink would pass for theirs."""
    if not patches:
        return set()
    patch_index = BoxIndex(patches, lambda box: box)
    patches_of = {word: set(patch_index.containing_centre(word.box)) for word in words if word.is_horizontal}
    inside = [word for word, own in patches_of.items() if own]
    index = index_of(inside)
    patched: set[Word] = set()
    for word in inside:
        near = index.meeting(Box.between(*word.box))
        for later in near[near.index(word) + 1 :]:
            is_on_same_patch = later.line != word.line and patches_of[word] & patches_of[later]
            if is_on_same_patch and word.box.overlap_ratio(later.box) > MIN_HIDDEN_OVERLAP:
                patched.add(word)
                break
    return patched


def _covers(operations: list[Operation]) -> list[_Cover]:
    texts = BoxIndex(
        (index for index, operation in enumerate(operations) if operation.is_text),
        lambda index: operations[index].box,
    )
    covers = []
    for index, operation in enumerate(operations):
        box = operation.box
        if not operation.is_text and min(box.width, box.height) > MIN_COVER_SIDE:
            inner = box.grown(-MIN_COVER_SIDE / 2)
            touched = [text for text in texts.meeting(inner) if operations[text].box.touches(inner)]
            if touched and touched[0] < index:
                covers.append(_Cover(box, operation.name.startswith("fill") and touched[-1] > index))
    return covers
