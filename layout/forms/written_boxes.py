"""Tick boxes that are glyphs. Whichever font and code they have, they become ☐ and ☒."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ..geometry import Box
from ..text.glyphs import TICKED, UNTICKED, Alphabet, Glyph
from ..text.words import Word
from ..text.writing_systems import UNSPACED
from .rows import Rows
from .shapes import Shapes, is_unseen
from .signs import MAX_LABEL_GAP, without_glyphs
from .ticks import covers, glyphs_in, is_tick, strokes_on

_EMPTY = frozenset("☐□◻▢⬜")
_EMPTY_OR_BULLET = frozenset("❏❐❑❒")
_CHECKED = frozenset("☑🗹")
_CROSSED = frozenset("☒🗵⌧⊠")
_BOXES = _EMPTY | _EMPTY_OR_BULLET | _CHECKED | _CROSSED
_CHOSEN = frozenset("√✓✔■")  # in place of a box, as in "□适用 √不适用"


class _Box(NamedTuple):
    glyph: Glyph
    word: Word


class WrittenBoxes(NamedTuple):
    words: list[Word]
    ticked: list[Box]  # of those that were ticked by something laid over them


def read_written_boxes(words: list[Word], shapes: Shapes, bitmaps: list[Box]) -> WrittenBoxes:
    holders = [word for word in words if word.is_horizontal and not _BOXES.isdisjoint(word.text)]
    boxes = [_Box(glyph, word) for word in holders for glyph in word.glyphs if _is_box(glyph)]
    rows = Rows(words)
    boxes = [box for box in boxes if not _is_operator(box, rows)]
    if not boxes:
        return WrittenBoxes(words, [])
    texts: dict[int, str] = {}  # by the glyph's identity
    dropped: list[Glyph] = []
    ticked = []
    for glyph, _ in boxes:
        ticks = [other for other in glyphs_in(glyph.box, rows) if _is_laid_over(other, glyph)]
        if ticks or _is_drawn_over(glyph.box, shapes, bitmaps):
            texts[id(glyph)] = TICKED
            dropped += ticks
            ticked.append(glyph.box)
    kinds = {box.glyph.text for box in boxes}
    per_row = Counter(round(box.glyph.baseline) for box in boxes)
    is_form = bool(ticked or kinds & (_CHECKED | _CROSSED)) or max(per_row.values()) > 1
    for box in boxes:
        if text := _plain(box, kinds, is_form, rows):
            texts.setdefault(id(box.glyph), text)
        if text == UNTICKED:
            texts |= {id(glyph): TICKED for glyph in _chosen_beside(box.glyph, rows)}
    return WrittenBoxes(_spaced([_rewritten(word, texts) for word in without_glyphs(words, dropped)]), ticked)


def _is_box(glyph: Glyph) -> bool:
    return glyph.text in _BOXES


def _is_operator(box: _Box, rows: Rows) -> bool:
    """A mathematical font's square is a tick box only before a word."""
    if box.glyph.alphabet is Alphabet.TEXT and box.glyph.text != "⊠":
        return False
    after = _text_after(box, rows)[:2]
    is_labelled = len(after) == 2 and all(
        glyph.alphabet is Alphabet.TEXT and glyph.text.isalpha() for glyph in after
    )
    return not is_labelled


def _text_after(box: _Box, rows: Rows) -> list[Glyph]:
    rest = [glyph for glyph in box.word.glyphs if glyph.box.centre[0] > box.glyph.box.x1]
    right = rows.beside(box.glyph.box).within(MAX_LABEL_GAP).right
    return rest or (right.word.glyphs if right else [])


def _is_laid_over(tick: Glyph, box: Glyph) -> bool:
    return tick is not box and not _is_box(tick) and is_tick(tick)


def _is_drawn_over(box: Box, shapes: Shapes, bitmaps: list[Box]) -> bool:
    has_stroke = any(not is_unseen(shape) for shape in strokes_on(box, shapes))
    return has_stroke or any(covers(bitmap, box) for bitmap in bitmaps)


def _plain(box: _Box, kinds: set[str], is_form: bool, rows: Rows) -> str | None:
    """None for a square that is a bullet or the end of a proof."""
    glyph = box.glyph
    if glyph.text in _CHECKED:
        # Beside crossed boxes, a checked one means yes where those mean no.
        return None if kinds & _CROSSED else TICKED
    if glyph.text in _CROSSED:
        return TICKED
    if glyph.text == UNTICKED or is_form:
        return UNTICKED
    if glyph.text in _EMPTY_OR_BULLET:
        return None
    return UNTICKED if _text_after(box, rows) else None


def _chosen_beside(empty: Glyph, rows: Rows) -> list[Glyph]:
    y = empty.box.centre[1]
    glyphs = (glyph for word in rows.index.between_heights(y, y) for glyph in word.glyphs)
    return [glyph for glyph in glyphs if glyph.text in _CHOSEN and not glyph.bar]


def _rewritten(word: Word, texts: dict[int, str]) -> Word:
    if not any(id(glyph) in texts for glyph in word.glyphs):
        return word
    glyphs = [
        replace(glyph, text=texts[id(glyph)], styles=(), alphabet=Alphabet.TEXT)
        if id(glyph) in texts
        else glyph
        for glyph in word.glyphs
    ]
    return replace(word, glyphs=glyphs)


def _spaced(words: list[Word]) -> list[Word]:
    """With a space between each box and its label, in the scripts that have spaces."""
    spaced: list[Word] = []
    for word in words:
        if word.text[0] in (TICKED, UNTICKED) and _opens_a_label(word.text[1:]):
            spaced.append(replace(word, glyphs=word.glyphs[:1]))
            word = replace(word, glyphs=word.glyphs[1:], space=None)
        if spaced and spaced[-1].text in (TICKED, UNTICKED) and _opens_a_label(word.text) and not word.space:
            first = word.glyphs[0]
            word = replace(word, space=replace(first, text=" ", box=first.box._replace(x1=first.box.x0)))
        spaced.append(word)
    return spaced


def _opens_a_label(text: str) -> bool:
    return text[:1].isalnum() and not UNSPACED.match(text)
