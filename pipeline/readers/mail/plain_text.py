"""Plain text to blocks: paragraphs with their deliberate line ends, quotations, lists and aligned columns."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ....layout.regions import Kind
from ...document.file_info import FileInfo
from ...document.schema import Block, Span
from ..detection import Input
from ..flowing.content import PageContent
from ..formats import PlainFormat
from ..interface import FlowingPage
from .mime import text_of

WRAPPED_LENGTHS = range(60, 81)  # of a line that its writer's program broke, with the next word added
MIN_ALIGNED_LINES = 2

_QUOTE = re.compile(r"(?:> ?)*")
_ITEM = re.compile(r"(?P<indent>\s*)(?:[-*•]|(?P<label>\d{1,3}[.)]|\(\w{1,3}\)|[a-z]\)))\s+(?=\S)")
_COLUMN_GAP = re.compile(r"\S(?: {3,}|\t+)\S|^\s*[|+].*[|+]$")
_FIELD = re.compile(r"[^\s:]+( [^\s:]+)?: ")
_OPEN_END = re.compile(r"(?<!\S)[^\W\d_]+,?$")
_SIGNATURE = "-- "


class _Line(NamedTuple):
    depth: int  # of quotation
    text: str


class PlainTextReader:
    """For a text file that is attached. Text has no signature, so it is no input by itself."""

    def __init__(self, source: Input) -> None:
        self._source = source

    def describe(self) -> FileInfo:
        return FileInfo(1)

    def read_page(self, number: int) -> FlowingPage:
        page = PageContent(PlainFormat.TEXT.value, number)
        text = text_of(self._source.path.read_bytes(), self._source.charset, page)
        if self._source.format is PlainFormat.LISTING:
            return page.finish([page.code("\n".join(text.splitlines()))])
        return page.finish(text_blocks(text, page))


def text_blocks(
    text: str, page: PageContent, *, is_flowed: bool = False, deletes_space: bool = False
) -> list[Block]:
    """In `format=flowed`, a space at a line's end says that it goes on. `delsp=yes` deletes that space."""
    lines = list(map(_line, text.splitlines()))
    if is_flowed:
        lines = list(_flowed(lines, deletes_space))
    blocks: list[Block] = []
    for (depth, has_text), group in groupby(lines, key=lambda line: (line.depth, bool(line.text.strip()))):
        if has_text:
            blocks += _blocks([line.text.rstrip() for line in group], depth, page)
    return blocks


def _line(text: str) -> _Line:
    marks = _QUOTE.match(text)
    assert marks
    return _Line(marks[0].count(">"), text[marks.end() :])


def _flowed(lines: list[_Line], deletes_space: bool) -> Iterator[_Line]:
    for depth, group in groupby(lines, key=lambda line: line.depth):
        pieces: list[str] = []
        for line in group:
            text = line.text if depth else line.text.removeprefix(" ")
            goes_on = text.endswith(" ") and text != _SIGNATURE
            pieces.append(text[:-1] if goes_on and deletes_space else text)
            if not goes_on:
                yield _Line(depth, "".join(pieces))
                pieces = []
        if pieces:
            yield _Line(depth, "".join(pieces))


def _blocks(lines: list[str], depth: int, page: PageContent) -> Iterator[Block]:
    """Of lines with no blank one between them. A quotation keeps its marks, to tell it from the reply."""
    if depth:
        marks = ">" * depth
        yield page.text([Span(text="\n".join(f"{marks} {line}" for line in _unwrapped(lines)))])
    elif sum(bool(_COLUMN_GAP.search(_without_marker(line))) for line in lines) >= MIN_ALIGNED_LINES:
        yield page.code("\n".join(lines))
    else:
        yield from _paragraphs_and_items(lines, page)


def _without_marker(line: str) -> str:
    item = _ITEM.match(line)
    return line[item.end() :] if item else line


def _paragraphs_and_items(lines: list[str], page: PageContent) -> Iterator[Block]:
    runs: list[list[str]] = []
    for line in lines:
        if runs and _continues(runs[-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    indents: list[int] = []
    for run in runs:
        text = "\n".join(_unwrapped(run))
        if item := _ITEM.match(run[0]):
            indent = len(item["indent"].expandtabs())
            indents = [*(outer for outer in indents if outer < indent), indent]
            spans = [Span(text=_without_marker(text))]
            yield page.text(spans, Kind.LIST_ITEM, level=len(indents), label=item["label"])
        else:
            yield page.text([Span(text=text)])


def _continues(run: list[str], line: str) -> bool:
    if _ITEM.match(line):
        return False
    return not _ITEM.match(run[0]) or line[0].isspace() or _is_wrapped(run[-1], line)


def _unwrapped(lines: list[str]) -> list[str]:
    joined = [[lines[0].strip()]]
    for before, line in pairwise(lines):
        if not _is_wrapped(before, line):
            joined.append([])
        joined[-1].append(line.strip())
    return list(map(" ".join, joined))


def _is_wrapped(line: str, following: str) -> bool:
    """In doubt a line end is kept, which harms less than two lines run together."""
    following = following.strip()
    if len(line) >= WRAPPED_LENGTHS.stop or _ITEM.match(following) or _FIELD.match(following):
        return False
    is_full = len(line) + 1 + len(following.split()[0]) >= WRAPPED_LENGTHS.start and " " in line.strip()
    is_open = bool(_OPEN_END.search(line)) and line.split()[-1].islower()
    begins_low = following.split()[0].rstrip(".,;").isalpha() and following[0].islower()
    return is_full and (is_open or begins_low)
