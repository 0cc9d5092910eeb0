"""A person's edit of styled text. They type plain text, and what they leave keeps its formatting."""

import re
from itertools import accumulate, groupby

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from ...layout.text.glyphs import Style
from .schema import Span
from .spans import merged

_TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_PLAIN = Span(text="")


def editable(spans: list[Span]) -> str:
    """Mathematics stands between dollars."""
    return "".join(f"${span.text}$" if is_math(span) else span.text for span in spans)


def is_math(span: Span) -> bool:
    return Style.MATH in span.styles


def latex_spans(latex: str) -> list[Span]:
    return [Span(text=latex, styles=(Style.MATH,))] if latex else []


def edited(spans: list[Span], typed: str) -> list[Span]:
    """`typed` was made from `editable(spans)`. A formula stays one if both its dollars do; none is added."""
    owners = [span for span in spans for _ in editable([span])]
    kept = _kept_characters(editable(spans), typed)
    formats: list[Span | None] = []  # for each typed character; None for a formula's dollar
    after = 0
    for old, new in [*kept.items(), (len(owners), len(typed))]:
        added = typed[len(formats) : new]
        formats += [_format_of(added, owners, after, old)] * len(added)
        formats += [_PLAIN if is_math(owner) else owner for owner in owners[old : old + 1]]
        after = old + 1
    start = 0
    for span in spans:
        stop = start + len(editable([span]))
        if is_math(span) and start in kept and stop - 1 in kept:
            first = kept[start]
            last = kept[stop - 1]
            formats[first : last + 1] = [None, *[span] * (last - first - 1), None]
        start = stop
    runs = groupby(zip(formats, typed, strict=True), key=lambda pair: pair[0])
    return merged(span.with_text("".join(letter for _, letter in run)) for span, run in runs if span)


def _kept_characters(old: str, new: str) -> dict[int, int]:
    """The new offset of each. Whole words are matched first, and then the ends of those that differ."""
    old_tokens = _TOKEN.findall(old)
    new_tokens = _TOKEN.findall(new)
    old_starts = [0, *accumulate(map(len, old_tokens))]
    new_starts = [0, *accumulate(map(len, new_tokens))]
    kept: dict[int, int] = {}
    i = j = 0
    for match in LCSseq.opcodes(old_tokens, new_tokens).as_matching_blocks():
        a = old_starts[match.a]
        b = new_starts[match.b]
        head = Prefix.similarity(old[i:a], new[j:b])
        tail = Postfix.similarity(old[i + head : a], new[j + head : b])
        length = old_starts[match.a + match.size] - a
        kept |= {i + step: j + step for step in range(head)}
        kept |= {a + step: b + step for step in range(-tail, length)}
        i = a + length
        j = b + length
    return kept


def _format_of(added: str, owners: list[Span], start: int, stop: int) -> Span:
    """That of what it replaces, or of what is around it. Letters at a span's edge join its word."""
    neighbours = owners[start:stop] or owners[max(0, start - 1) : stop + 1]
    if start == stop and added.isalnum() and neighbours:
        follows_word = neighbours[0].text[-1:].isalnum()
        neighbours = neighbours[:1] if follows_word else neighbours[-1:]
    if len(set(neighbours)) != 1 or is_math(neighbours[0]) or neighbours[0].note:
        return _PLAIN
    return neighbours[0]
