"""Footnotes, tied to their markers in the text of their page."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Span, plain_text
from ..document.spans import continued, sliced
from ..text import lexicon
from .context import Context
from .merging import absorb, have_same_reader

MIN_DEPTH = 0.5  # of the page's height, for a paragraph that begins with a marker to be a note
MAX_BASE_LENGTH = 8  # characters before a raised number that tell whether it is an exponent

_HOSTS = (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.CAPTION)


class _Marker(NamedTuple):
    block: Block
    start: int  # in the block's text
    stop: int


class _Label(NamedTuple):
    mark: str
    text_start: int  # where the note's own text begins


def tie_footnotes(blocks: list[Block], context: Context) -> None:
    """Give each note and its markers a shared name, and join the notes that run over a page break.

    A note whose marker is not found stays plain text, since Markdown renderers drop such a note.
    """
    taken: set[str] = set()
    for number, group in groupby(blocks, key=lambda block: block.page):
        page = list(group)
        for index, note in enumerate(page):
            is_low = note.bbox.y0 > MIN_DEPTH * context.pages[number].height
            label = _label(note, is_low)
            if not label:
                continue
            hosts = [block for block in page if block.kind in _HOSTS and block is not note]
            if markers := _markers(label.mark, hosts):
                name = _unique_name(label.mark, number, index, taken)
                taken.add(name)
                _tie(note, label, markers, name)
    _join_continuations(blocks)


def _unique_name(mark: str, page: int, index: int, taken: set[str]) -> str:
    """The mark itself if possible, else with the page's number and the block's index on that page."""
    if _is_sign(mark):
        name = f"p{page}-{index}"
    elif mark in taken:
        name = f"p{page}-{mark}"
    else:
        name = mark
    return f"{name}-{index}" if name in taken else name


def _is_sign(mark: str) -> bool:
    return not (mark.isascii() and mark.isalnum())


def _label(block: Block, is_low: bool) -> _Label | None:
    """The mark that the block begins with, if it may be a note."""
    may_be_note = block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.PAGE_FOOTER) and is_low
    if not block.spans or not (may_be_note or block.kind is Kind.FOOTNOTE):
        return None
    first, *rest = block.spans
    is_raised = Style.SUPERSCRIPT in first.styles
    if is_raised and rest and (raised := lexicon.RAISED_NOTE_LABEL.fullmatch(first.text)):
        text = block.text[raised.end() :].lstrip()
        return _Label(raised[1], len(block.text) - len(text))
    plain = lexicon.PLAIN_NOTE_LABEL.match(block.text) if block.kind is Kind.FOOTNOTE else None
    return _Label(plain[1], plain.end()) if plain else None


def _markers(label: str, hosts: list[Block]) -> list[_Marker]:
    """Every marker with this label. Of a number only the first counts: a later one may be a citation."""
    found = [marker for block in hosts for marker in _markers_in(block, label)]
    if not label.isdigit():
        return found
    # Numbers after authors' names refer to their affiliations, so look after those first.
    start = max((at + 1 for at, block in enumerate(hosts) if _has_affiliation(block, label)), default=0)
    later = [marker for block in hosts[start:] for marker in _markers_in(block, label)]
    return (later or found)[:1]


def _has_affiliation(block: Block, label: str) -> bool:
    """An affiliation's mark stands before a name, whereas a note's marker stands after a word."""
    marks = re.finditer(rf"(?<!\S){label}(?= ?[A-Z][a-zA-Z])", block.text)  # one letter would be an isotope's
    return any(Style.SUPERSCRIPT in sliced(block.spans, *mark.span())[0].styles for mark in marks)


def _markers_in(block: Block, label: str) -> Iterator[_Marker]:
    mark = re.escape(label.replace("∗", "*")).replace(r"\*", "[*∗]")
    offset = 0
    for span in block.spans:
        found = None
        if Style.SUPERSCRIPT in span.styles and offset:
            before = block.text[:offset][-MAX_BASE_LENGTH:]
            is_exponent = label.isalnum() and lexicon.EXPONENT_BASE.search(before)
            if not is_exponent:
                found = re.search(rf"(?<![^,\s(]){mark}(?![^,\s)])", span.text)
        elif _is_sign(label) and not {Style.MATH, Style.CODE} & set(span.styles):
            # A star or a circled number need not be raised.
            found = re.search(rf"(?<=[^\s*∗]){mark}(?![*∗a-zA-Z\d])", span.text)
        if found and not span.note:
            yield _Marker(block, offset + found.start(), offset + found.end())
        offset += len(span.text)


def _tie(note: Block, label: _Label, markers: list[_Marker], name: str) -> None:
    note.kind = Kind.FOOTNOTE
    note.label = label.mark
    note.note = name
    note.spans = sliced(note.spans, label.text_start)
    for block, start, stop in markers:
        marker = Span(text=plain_text(block.spans)[start:stop], styles=(Style.SUPERSCRIPT,), note=name)
        block.spans = [*sliced(block.spans, 0, start), marker, *sliced(block.spans, stop)]


def _join_continuations(blocks: list[Block]) -> None:
    """A long note goes on at the foot of the next page, without a marker."""
    kept: list[Block] = []
    last: Block | None = None
    for block in blocks:
        if block.kind is Kind.FOOTNOTE and last and _continues_note(last, block):
            absorb(last, block, continued(last.spans, block.spans))
            continue
        kept.append(block)
        if block.kind is Kind.FOOTNOTE:
            last = block
    blocks[:] = kept


def _continues_note(note: Block, block: Block) -> bool:
    is_next = block.page - note.locations[-1].page in (0, 1) and have_same_reader(note, block)
    is_open = not note.text.endswith(lexicon.FULL_STOPS) and block.text[:1].islower()
    return is_next and is_open and not block.note and not _label(block, is_low=True)
