"""Working with runs of styled text."""

import re
from collections.abc import Iterable
from itertools import groupby

from .schema import Span, plain_text

# Scripts written without spaces between words: Chinese and Japanese, with their punctuation.
UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0002ffff]")
SOFT_HYPHEN = "\u00ad"
SPACE = Span(text=" ")

_BROKEN_WORD = re.compile(r"(\S*[^\W\d_])[-\u2010]$")
_OPEN_END = re.compile(r"\S[-\u2010–—/]$")  # a line may break after these without a space
_WORD_START = re.compile(r"[\w-]+")


def merged(spans: Iterable[Span]) -> list[Span]:
    """Neighbours of one style become one span, and so do those with only a space between them."""
    runs = [span for span in spans if span.text]
    for index in range(1, len(runs) - 1):
        if runs[index].text == " " and runs[index - 1].styles == runs[index + 1].styles:
            runs[index] = Span(text=" ", styles=runs[index - 1].styles)
    return [
        Span(text=plain_text(list(group)), styles=styles)
        for styles, group in groupby(runs, key=lambda span: span.styles)
    ]


def sliced(spans: list[Span], start: int, stop: int | None = None) -> list[Span]:
    """The spans of `plain_text(spans)[start:stop]`."""
    start, stop, _ = slice(start, stop).indices(len(plain_text(spans)))
    kept, offset = [], 0
    for span in spans:
        if text := span.text[max(0, start - offset) : max(0, stop - offset)]:
            kept.append(Span(text=text, styles=span.styles))
        offset += len(span.text)
    return kept


def continued(before: list[Span], after: list[Span], compounds: frozenset[str] = frozenset()) -> list[Span]:
    """Join text across a line break. `compounds` are words known to have a hyphen, in lower case."""
    if not before or not after:
        return before + after
    tail, head = before[-1].text, plain_text(after)
    broken, rest = _BROKEN_WORD.search(tail.rpartition(" ")[2]), _WORD_START.match(head)
    if tail.endswith(SOFT_HYPHEN) or (broken and rest and _is_one_word(broken[1], rest[0], compounds)):
        return merged([*sliced(before, 0, -1), *after])
    if _OPEN_END.search(tail[-2:]) or UNSPACED.match(tail[-1]) or UNSPACED.match(head):
        return merged([*before, *after])
    return merged([*before, SPACE, *after])


def _is_one_word(start: str, rest: str, compounds: frozenset[str]) -> bool:
    """Typesetters break neither a compound nor an address anywhere but at a hyphen that it has."""
    has_own_hyphen = any(mark in start + rest for mark in "-/") or f"{start}-{rest}".lower() in compounds
    return rest[0].islower() and not has_own_hyphen


def compounds_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b\w+-\w+", text.lower()))
