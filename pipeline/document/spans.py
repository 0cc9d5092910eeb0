"""Working with runs of styled text."""

import re
from collections.abc import Iterable
from itertools import groupby

from ...layout.text.glyphs import Style
from ...layout.text.writing_systems import UNSPACED
from .schema import Span, plain_text

SOFT_HYPHEN = "\u00ad"
# A hyphen at a line's end, which only the whole document can tell from a compound's own.
OPEN_HYPHEN = "-" + SOFT_HYPHEN
SPACE = Span(text=" ")

_BROKEN_WORD = re.compile(r"(\S*[^\W\d_])[-\u2010]$")
_OPEN_END = re.compile(r"\S[-\u2010–—/]$")  # a line may break after these without a space
_WORD_START = re.compile(r"[\w-]+")


def merged(spans: Iterable[Span]) -> list[Span]:
    """Neighbours that look alike become one span, and so do those with only a space between them."""
    runs = [span for span in spans if span.text]
    for index in range(1, len(runs) - 1):
        before, after = runs[index - 1], runs[index + 1]
        if runs[index].text == " " and _look(before) == _look(after) and not before.note:
            runs[index] = before.with_text(" ")
    groups = (list(group) for _, group in groupby(runs, key=_look))
    return [group[0].with_text(plain_text(group)) if group[1:] else group[0] for group in groups]


def _look(span: Span) -> tuple[object, ...]:
    return span.styles, span.link, span.note


def sliced(spans: list[Span], start: int, stop: int | None = None) -> list[Span]:
    """The spans of `plain_text(spans)[start:stop]`."""
    start, stop, _ = slice(start, stop).indices(len(plain_text(spans)))
    kept, offset = [], 0
    for span in spans:
        if text := span.text[max(0, start - offset) : max(0, stop - offset)]:
            kept.append(span.with_text(text))
        offset += len(span.text)
    return kept


def continued(before: list[Span], after: list[Span]) -> list[Span]:
    """Join text across a line break."""
    before, after = ([span for span in part if span.text] for part in (before, after))
    if not before or not after:
        return before + after
    last, head = before[-1], plain_text(after)
    if last.text.endswith(SOFT_HYPHEN):
        return merged([*sliced(before, 0, -1), *after])
    if Style.MATH not in last.styles:
        if _may_be_one_word(last.text, head):
            return merged([*before[:-1], last.with_text(last.text[:-1] + OPEN_HYPHEN), *after])
        is_one_address = last.link and last.link == after[0].link and last.text.strip() in last.link
        if _OPEN_END.search(plain_text(before[-2:])[-2:]) or is_one_address:
            return merged([*before, *after])
    if UNSPACED.match(last.text[-1]) or UNSPACED.match(head):
        return merged([*before, *after])
    return merged([*before, SPACE, *after])


def _may_be_one_word(tail: str, head: str) -> bool:
    """Typesetters break neither a compound nor an address anywhere but at a hyphen that it has."""
    start, rest = _BROKEN_WORD.search(tail.rpartition(" ")[2]), _WORD_START.match(head)
    if not start or not rest or any(mark in start[1] + rest[0] for mark in "-/"):
        return False
    return rest[0][0].islower() or (start[1] + rest[0]).isupper()
