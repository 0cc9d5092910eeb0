"""Footnotes, tied to their markers in the text of their page."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Span, plain_text
from ..document.spans import continued, sliced
from .context import Context
from .joins import absorb

MIN_DEPTH = 0.5  # of the page's height, for a paragraph that begins with a marker to be a note

_MARK = r"\d{1,3}|[*∗†‡§¶]{1,3}|[①-⑳]"
_PLAIN_LABEL = re.compile(rf"({_MARK})(?:(?<=\d)[.)]?\s+|(?<!\d)\s*)(?=\S)")
_RAISED_LABEL = re.compile(rf"\s*\(?({_MARK}|[a-z])\)?\s*")
# What a raised number is the exponent of: a short number, a variable or a unit.
_BASE = re.compile(r"((?<![\d.,])\d{1,3}|(?<![^\W\d])([kcmdµμ]?m|ft|[A-Za-zΑ-ω]))$")
_HOSTS = (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.CAPTION)


class _Marker(NamedTuple):
    block: Block
    start: int  # in the block's text
    stop: int


def tie_footnotes(blocks: list[Block], context: Context) -> list[Block]:
    """A note whose marker is not found stays plain text, since renderers drop a note that has none."""
    taken: set[str] = set()
    for number, group in groupby(blocks, key=lambda block: block.page):
        page = list(group)
        for index, note in enumerate(page):
            is_low = note.bbox.y0 > MIN_DEPTH * context.pages[number].height
            if label := _label(note, is_low):
                hosts = [block for block in page if block.kind in _HOSTS and block is not note]
                if markers := _markers(label[0], hosts):
                    name = label[0] if label[0].isascii() and label[0].isalnum() else ""
                    name = name if name and name not in taken else f"p{number}-{name or index}"
                    taken.add(name := name if name not in taken else f"{name}-{index}")
                    _tie(note, label, markers, name)
    return _with_continuations(blocks)


def _label(block: Block, is_low: bool) -> tuple[str, int] | None:
    """The marker that a note begins with, and where its text starts."""
    may_be_note = block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.PAGE_FOOTER) and is_low
    if not block.spans or not (may_be_note or block.kind is Kind.FOOTNOTE):
        return None
    first = block.spans[0]
    if (
        Style.SUPERSCRIPT in first.styles
        and block.spans[1:]
        and (raised := _RAISED_LABEL.fullmatch(first.text))
    ):
        return raised[1], len(block.text) - len(block.text[raised.end() :].lstrip())
    plain = _PLAIN_LABEL.match(block.text) if block.kind is Kind.FOOTNOTE else None
    return (plain[1], plain.end()) if plain else None


def _markers(label: str, hosts: list[Block]) -> list[_Marker]:
    """The first, if it is a number: a later one is as likely a citation. Other marks are shared."""
    found = [marker for block in hosts for marker in _markers_in(block, label)]
    if not label.isdigit():
        return found
    # Authors' marks are answered by the affiliations under them, and the notes count afresh.
    start = max((at + 1 for at, block in enumerate(hosts) if _has_affiliation(block, label)), default=0)
    return ([marker for block in hosts[start:] for marker in _markers_in(block, label)] or found)[:1]


def _has_affiliation(block: Block, label: str) -> bool:
    """Its mark stands before a name, where a note's stands after a word."""
    marks = re.finditer(rf"(?<!\S){label}(?= ?[A-Z][a-zA-Z])", block.text)  # one letter would be an isotope's
    return any(Style.SUPERSCRIPT in sliced(block.spans, *mark.span())[0].styles for mark in marks)


def _markers_in(block: Block, label: str) -> Iterator[_Marker]:
    mark = re.escape(label.replace("∗", "*")).replace(r"\*", "[*∗]")
    offset = 0
    for span in block.spans:
        if Style.SUPERSCRIPT in span.styles and offset:
            is_exponent = label.isalnum() and _BASE.search(block.text[:offset][-8:])
            found = None if is_exponent else re.search(rf"(?<![^,\s(]){mark}(?![^,\s)])", span.text)
        else:  # a star or a circled number stands high by itself
            is_sign = not label.isascii() or not label.isalnum()
            is_text = not {Style.MATH, Style.CODE} & set(span.styles)
            found = (
                re.search(rf"(?<=[^\s*∗]){mark}(?![*∗a-zA-Z\d])", span.text) if is_sign and is_text else None
            )
        if found and not span.note:
            yield _Marker(block, offset + found.start(), offset + found.end())
        offset += len(span.text)


def _tie(note: Block, label: tuple[str, int], markers: list[_Marker], name: str) -> None:
    note.kind, note.label, note.note = Kind.FOOTNOTE, label[0], name
    note.spans = sliced(note.spans, label[1])
    for block, start, stop in markers:
        marker = Span(text=plain_text(block.spans)[start:stop], styles=(Style.SUPERSCRIPT,), note=name)
        block.spans = [*sliced(block.spans, 0, start), marker, *sliced(block.spans, stop)]


def _with_continuations(blocks: list[Block]) -> list[Block]:
    """A long note goes on at the foot of the next page, without a marker."""
    kept: list[Block] = []
    last: Block | None = None
    for block in blocks:
        if block.kind is Kind.FOOTNOTE and last and _goes_on(last, block):
            absorb(last, block, continued(last.spans, block.spans))
            continue
        kept.append(block)
        last = block if block.kind is Kind.FOOTNOTE else last
    return kept


def _goes_on(note: Block, block: Block) -> bool:
    is_next = block.page - note.locations[-1].page in (0, 1) and block.source == note.source
    is_open = not note.text.endswith((".", "。")) and block.text[:1].islower()
    return is_next and is_open and not block.note and not _label(block, True)
