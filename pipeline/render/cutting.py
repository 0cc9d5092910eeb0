"""Cutting a block of text that is too long for a chunk into shorter blocks of its kind."""

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Span
from ..document.spans import sliced
from ..text import lexicon
from .visible import other_words

Fits = Callable[[Block], bool]

MIN_FILL = 0.4  # of the room, before a preferred break
MIN_REST = 0.25  # of the room, for the last part


def text_parts(block: Block, fits: Fits) -> Iterator[Block]:
    """`fits` is asked about each part only after the one before it was taken."""
    if block.kind is not Kind.FIGURE:
        return _parts(block, fits)
    lines = "\n".join(filter(None, [other_words(block), *block.lettering]))
    words = block.model_copy(update={"spans": [Span(text=lines)], "lettering": []})
    return map(_as_lettering, _parts(words, lambda part: fits(_as_lettering(part))))


def _as_lettering(figure: Block) -> Block:
    if figure.kind is not Kind.FIGURE:
        return figure
    return figure.model_copy(update={"spans": [], "lettering": figure.text.splitlines()})


def _parts(block: Block, fits: Fits) -> Iterator[Block]:
    text = _Text(_with_short_markup(block, fits))

    def part_fits(start: int, count: int) -> bool:
        return fits(text.part(start, count))

    start = 0
    room = 1
    while True:
        head = partial(text.part, start)
        rest = text.length - start
        room = longest(rest, partial(part_fits, start), guess=room)
        # A whole text may be a little shorter in Markdown than its start, as a bare link is.
        if rest <= 1 or (rest <= 2 * room and fits(head(rest))):
            yield head(rest)
            return
        most = max(1, min(room, rest - int(MIN_REST * room)))
        count = _best_cut(head(most), is_last_span=text.is_in_last_span(start))
        if not fits(head(count)):  # a word's start may have more tokens than the word
            count = room
        yield head(count)
        start += count


def opening(block: Block, fits: Fits) -> Block:
    """As much of its start as fits."""
    return block if fits(block) else next(text_parts(block, fits))


def ending(block: Block, fits: Fits) -> Block | None:
    """As much of its end as fits, from the start of a sentence or at least of a word."""
    text = _Text(block)
    room = longest(text.length, lambda count: fits(text.part(text.length - count, count)))
    start = text.length - room
    if start > 0:
        words = block.text
        stop = text.length - int(room * MIN_FILL)
        breaks = (mark.search(words, start - 1, stop) for mark in lexicon.TEXT_BREAKS)
        start = next((found.end() for found in breaks if found), start)
        start = text.past_formula(start)
    part = text.part(start, text.length - start)
    return part if part.text.strip() and fits(part) else None


def _with_short_markup(block: Block, fits: Fits) -> Block:
    """Markup cannot be cut. An address or a label that leaves no room for text becomes text itself."""
    spans = []
    if not fits(block.model_copy(update={"spans": [Span(text="x")]})):
        spans.append(Span(text=f"{block.label} " if block.label else ""))
        plain = {"kind": Kind.PARAGRAPH, "label": None, "image": None, "note": None}
        block = block.model_copy(update=plain)
    for span in block.spans:
        if span.link and not fits(block.model_copy(update={"spans": [span.with_text(span.link)]})):
            text = span.text if span.text.strip() == span.link else f"{span.text} ({span.link})"
            span = span.model_copy(update={"text": text, "link": None})
        spans.append(span)
    return block.model_copy(update={"spans": spans})


class _Text:
    """A block's text, from which a part is taken without reading the rest."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._offsets = [0, *accumulate(len(span.text) for span in block.spans)]
        self.length = self._offsets[-1]

    def part(self, start: int, count: int) -> Block:
        """Only the first part has the block's label and picture."""
        first = bisect(self._offsets, start) - 1
        spans = self._block.spans[first : bisect(self._offsets, start + count)]
        skipped = start - self._offsets[first]
        part = self._block.model_copy(update={"spans": sliced(spans, skipped, skipped + count)})
        return part.model_copy(update={"label": None, "image": None}) if start else part

    def is_in_last_span(self, position: int) -> bool:
        return position >= self._offsets[-2]

    def past_formula(self, position: int) -> int:
        """The end of the inline mathematics that `position` would cut, or else `position`."""
        index = bisect(self._offsets, position) - 1
        is_inside = position > self._offsets[index] and Style.MATH in self._block.spans[index].styles
        return self._offsets[index + 1] if is_inside else position


def longest(most: int, fits: Callable[[int], bool], guess: int = 1) -> int:
    """The greatest count that fits, and 1 if none does. Galloping from a guess renders few parts."""
    fitting = 0
    too_long = most + 1
    count = min(guess, most)
    step = 1
    while fitting < count < too_long:
        if fits(count):
            fitting = count
            count += step
        else:
            too_long = count
            count -= step
        step *= 2
    more = bisect(range(fitting + 1, too_long), False, key=lambda count: not fits(count))
    return max(1, fitting + more)


def _best_cut(block: Block, is_last_span: bool) -> int:
    """The last break of the best kind, outside inline mathematics unless nothing else is left."""
    ends = list(accumulate(len(span.text) for span in block.spans))
    room = ends[-1]
    for mark in lexicon.TEXT_BREAKS:
        stops = [match.end() for match in mark.finditer(block.text, int(room * MIN_FILL), room)]
        for stop in reversed(stops):
            if Style.MATH not in block.spans[bisect(ends, stop - 1)].styles or is_last_span:
                return stop
    return room
