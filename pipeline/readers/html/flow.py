"""Running text to blocks: white space collapsed as a browser does, and each block of its context's kind."""

import re
from itertools import groupby
from typing import NamedTuple

from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.schema import Block, Span
from ...document.spans import LINE_END, SPACE, sliced
from ...text.symbol_fonts import meanings_in
from ..flowing.content import PageContent
from .lists import Counter, Item
from .typography import DEFAULT_SIZE

MAX_HEADING_LENGTH = 400  # a longer one is a paragraph under a tag that was never closed

_UNPRINTED = re.compile("[\u00ad\u200b\ufeff]")
_SPACES = re.compile("[ \t\n\r\f\u00a0]+")
_UNSPACED_SCRIPT = "[\u3001-\u30ff\u4e00-\u9fff\uff01-\uff60]"
_WRAP_IN_UNSPACED_SCRIPT = re.compile(rf"(?<={_UNSPACED_SCRIPT})\n[ \t]*(?={_UNSPACED_SCRIPT})")
_TYPED_BULLET = re.compile(r"[•●▪■◦‣·➢\uf0b7\uf0a7] (?=\S)")


class Context(NamedTuple):
    """What an element hands down to its content."""

    kind: Kind = Kind.PARAGRAPH
    level: int | None = None  # of a heading
    language: str | None = None  # of code
    counter: Counter | None = None
    item: Item | None = None
    styles: tuple[Style, ...] = ()
    link: str | None = None
    size: float = DEFAULT_SIZE
    font: str = ""  # the first of its family
    keeps_lines: bool = False
    is_term: bool = False  # of a definition list: bold, and yet no heading
    is_visible: bool = True
    has_boxes: bool = False  # its children are set apart, as in a flex container


class _Run(NamedTuple):
    text: str
    styles: tuple[Style, ...] = ()
    link: str | None = None
    note: str | None = None


class Flow:
    """The blocks of a page, a cell or a note."""

    def __init__(self, page: PageContent) -> None:
        self.blocks: list[Block] = []
        self._page = page
        self._runs: list[_Run] = []
        self._context = Context()  # of the open block's first text
        self._size = 0.0  # of its smallest text
        self._gap = ""  # what comes before the next text: nothing, a space or a line end

    def write(self, text: str, context: Context) -> None:
        if context.kind is Kind.CODE:
            self._add(_Run(text.replace("\u00a0", " ")), context)
            return
        if meanings := meanings_in(context.font):
            text = "".join(_meaning(letter, meanings) for letter in text)
        if not text.isascii():
            text = _UNPRINTED.sub("", text)
        if not context.keeps_lines:
            self._write_line(text if text.isascii() else _WRAP_IN_UNSPACED_SCRIPT.sub("", text), context)
            return
        for index, line in enumerate(text.split("\n")):
            if index:
                self.break_line(context)
            self._write_line(line, context)

    def write_span(self, span: Span, context: Context) -> None:
        """A formula or a note's marker, as it is."""
        self._add(_Run(span.text, span.styles, None, span.note), context)

    def space(self) -> None:
        self._gap = self._gap or " "

    def end_line(self) -> None:
        if self._runs and not self._runs[-1].text.endswith("\n"):
            self._gap = "\n"

    def break_line(self, context: Context) -> None:
        """An empty line ends a paragraph."""
        if context.kind is Kind.CODE:
            self.write("\n", context)
        elif self._gap == "\n" and not context.kind.is_heading:
            self.end_block()
        else:
            self.end_line()

    def add_blocks(self, blocks: list[Block], context: Context) -> None:
        self.end_block()
        if blocks:
            self.show_label(context)
        self.blocks += blocks

    def show_label(self, context: Context) -> None:
        """An item that begins with something other than text still has its number."""
        item = context.item
        if item and item.label and not item.block:
            item.block = self._page.text([Span(text=item.label)], Kind.LIST_ITEM, level=item.level)
            self.blocks.append(item.block)

    def end_block(self) -> None:
        runs = self._runs
        self._gap = ""
        if not runs:
            return
        self._runs = []
        text = "".join(run.text for run in runs)
        if not text.strip():
            return
        if self._context.kind is Kind.CODE:
            self.show_label(self._context)
            self.blocks.append(self._page.code(text.rstrip(), self._context.language))
        else:
            self._add_text(_spans(runs), text, self._context)

    def _write_line(self, text: str, context: Context) -> None:
        text = _SPACES.sub(" ", text)
        if text.startswith(" "):
            self.space()
        if words := text.strip(" "):
            self._add(_Run(words, context.styles, context.link), context)
            if text.endswith(" "):
                self.space()

    def _add(self, run: _Run, context: Context) -> None:
        if not self._runs:
            self._context = context
            self._size = context.size
        elif self._gap:
            last = self._runs[-1]
            is_within = last[1:] == run[1:] and not run.note and Style.MATH not in run.styles
            self._runs.append(run._replace(text=self._gap) if is_within else _Run(self._gap))
        self._gap = ""
        self._size = min(self._size, context.size)
        self._runs.append(run)

    def _add_text(self, spans: list[Span], text: str, context: Context) -> None:
        item = context.item
        kind = context.kind
        if kind.is_heading and len(text) > MAX_HEADING_LENGTH:
            kind = Kind.PARAGRAPH
        if kind is not Kind.PARAGRAPH:
            is_numbered = item and item.label and not item.block
            label = [Span(text=item.label), SPACE] if item and item.label and is_numbered else []
            block = self._page.text([*label, *spans], kind, level=context.level if kind.is_heading else None)
        elif item and not item.block:
            block = self._page.text(spans, Kind.LIST_ITEM, level=item.level, label=item.label)
        elif item and self._is_open(item):
            self.blocks[-1].spans += [LINE_END, *spans]
            return
        elif "\n" not in text and (bullet := _TYPED_BULLET.match(text)):
            block = self._page.text(sliced(spans, bullet.end()), Kind.LIST_ITEM, level=1)
        else:
            block = self._page.text(spans)
            block.font_size = None if context.is_term else round(self._size, 1)
        if item:
            item.block = item.block or block
        self.blocks.append(block)

    def _is_open(self, item: Item) -> bool:
        return bool(self.blocks) and self.blocks[-1] is item.block and self.blocks[-1].kind is Kind.LIST_ITEM


def _meaning(letter: str, meanings: dict[str, str]) -> str:
    """A page gives a symbol by its place in the font, either plainly or among the private codes."""
    return meanings.get(letter) or (ord(letter) < 0x100 and meanings.get(chr(0xF000 + ord(letter)))) or letter


def _spans(runs: list[_Run]) -> list[Span]:
    return [
        Span(text="".join(run.text for run in group), styles=styles, link=link, note=note)
        for (styles, link, note), group in groupby(runs, key=lambda run: run[1:])
    ]
