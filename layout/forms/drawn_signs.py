"""Signs that are drawn and not written become words: tick boxes, bullets, blanks and black bars."""

from dataclasses import replace

from ..box_index import BoxIndex
from ..geometry import Box
from ..text.page_text import PageText
from ..text.paragraphs import in_paragraphs
from .blanks import find_blanks, without_filled_lines
from .bullets import find_bullets
from .circled import find_circled
from .combs import with_combs_read
from .drawn_boxes import find_drawn_boxes
from .redactions import find_redactions
from .rows import Rows
from .shapes import MAX_THICKNESS, Shapes, lies_in
from .signs import Sign, with_signs, without_glyphs
from .ticks import glyphs_in, is_tick, tick_area
from .written_boxes import read_written_boxes

MAX_DRAWINGS = 20_000  # more make a map or a plot


def with_drawn_signs(text: PageText, tick_boxes: list[Sign], bars: list[Box]) -> PageText:
    """The reader gives the `tick_boxes` that it knows of, and the solid black `bars`.

    What drew a sign is no longer among the drawings and bitmaps, so it cannot pass for a ruling or a figure.
    """
    text = with_combs_read(text)
    shapes = Shapes(text.drawings if len(text.drawings) <= MAX_DRAWINGS else [])
    rows = Rows(text.words)
    signs = _first_at_each_place([*tick_boxes, *find_drawn_boxes(shapes, text.bitmaps, rows)])
    replaced = [
        glyph
        for sign in signs
        for glyph in glyphs_in(sign.box, rows)
        if is_tick(glyph) or not glyph.text.isalnum()
    ]
    words, ticked = read_written_boxes(without_glyphs(text.words, replaced), shapes, text.bitmaps)
    words = without_filled_lines(words)

    rows = Rows(words)
    signs = _first_at_each_place(
        [
            *signs,
            *find_circled(shapes, rows),
            *find_redactions(bars, text.blacked_out, shapes, rows),
            *find_bullets(shapes, text.bitmaps, rows),
            *find_blanks(shapes, rows),
        ]
    )
    if not signs and not ticked:
        return replace(text, words=words)
    areas = BoxIndex([*map(_area, signs), *map(tick_area, ticked)], lambda box: box)

    def is_left(box: Box) -> bool:
        return not any(lies_in(box, area) for area in areas.containing_centre(box))

    return replace(
        text,
        words=in_paragraphs(with_signs(words, signs)),
        drawings=[drawing for drawing in text.drawings if is_left(drawing.box)],
        bitmaps=list(filter(is_left, text.bitmaps)),
    )


def _first_at_each_place(signs: list[Sign]) -> list[Sign]:
    index = BoxIndex(signs, lambda sign: sign.box)
    return [sign for sign in signs if index.containing_centre(sign.box)[0] is sign]


def _area(sign: Sign) -> Box:
    return tick_area(sign.box) if sign.is_tick_box else sign.box.grown(MAX_THICKNESS)
