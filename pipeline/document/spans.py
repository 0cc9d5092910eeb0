"""Working with runs of styled text."""

import re
from collections.abc import Iterable
from itertools import groupby

from ...layout.text.glyphs import Style
from ...layout.text.writing_systems import breaks_without_space
from .schema import Span, plain_text

SOFT_HYPHEN = "\u00ad"
# A hyphen at a line's end. A later pass decides whether it belongs to the word.
OPEN_HYPHEN = "-" + SOFT_HYPHEN
SPACE = Span(text=" ")
LINE_END = Span(text="\n")  # a deliberate one, as in an address

_BROKEN_WORD = re.compile(r"(\S*[^\W\d_])[-\u2010]$")
_OPEN_END = re.compile(r"\S[-\u2010–—/]$")  # a line may break after these without a space
_WORD_START = re.compile(r"[\w-]+")


def merged(spans: Iterable[Span]) -> list[Span]:
    """Neighbours with the same formatting as one span, even if a plain space stands between them."""
    runs = [span for span in spans if span.text]
    if len(runs) < 2:
        return runs
    for index in range(1, len(runs) - 1):
        before = runs[index - 1]
        after = runs[index + 1]
        if runs[index].text == " " and _formatting(before) == _formatting(after) and not before.note:
            runs[index] = before.with_text(" ")
    groups = (list(group) for _, group in groupby(runs, key=_formatting))
    return [group[0].with_text(plain_text(group)) if group[1:] else group[0] for group in groups]


def _formatting(span: Span) -> tuple[object, ...]:
    return span.styles, span.link, span.note


def sliced(spans: list[Span], start: int, stop: int | None = None) -> list[Span]:
    """The spans of `plain_text(spans)[start:stop]`."""
    start, stop, _ = slice(start, stop).indices(len(plain_text(spans)))
    kept = []
    offset = 0
    for span in spans:
        if text := span.text[max(0, start - offset) : max(0, stop - offset)]:
            kept.append(span.with_text(text))
        offset += len(span.text)
    return kept


def split_lines(spans: list[Span]) -> list[list[Span]]:
    """Parted at deliberate line ends. A formula's own line feeds are only space."""
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *others = [span.text] if Style.MATH in span.styles else span.text.split("\n")
        lines[-1].append(span.with_text(first) if others else span)
        lines += ([span.with_text(text)] for text in others)
    return lines


def on_one_line(spans: list[Span]) -> list[Span]:
    return [span.with_text(span.text.replace("\n", " ")) for span in spans]


def continued(before: list[Span], after: list[Span]) -> list[Span]:
    """The two texts, joined across a line break."""
    before = [span for span in before if span.text]
    after = [span for span in after if span.text]
    if not before or not after:
        return before + after
    last = before[-1]
    head = plain_text(after)
    if last.text.endswith(SOFT_HYPHEN):
        return merged([*sliced(before, 0, -1), *after])
    if Style.MATH not in last.styles:
        if _may_be_one_word(last.text, head):
            return merged([*before[:-1], last.with_text(last.text[:-1] + OPEN_HYPHEN), *after])
        is_one_address = last.link and last.link == after[0].link and last.text.strip() in last.link
        if _OPEN_END.search(plain_text(before[-2:])[-2:]) or is_one_address:
            return merged([*before, *after])
    if breaks_without_space(last.text[-1], head[0]):
        return merged([*before, *after])
    return merged([*before, SPACE, *after])


def _may_be_one_word(tail: str, head: str) -> bool:
    """Whether the hyphen may be only a line break's. Compounds and addresses break at their own hyphens."""
    start = _BROKEN_WORD.search(tail.rpartition(" ")[2])
    rest = _WORD_START.match(head)
    if not start or not rest or any(mark in start[1] + rest[0] for mark in "-/"):
        return False
    return rest[0][0].islower() or (start[1] + rest[0]).isupper()
