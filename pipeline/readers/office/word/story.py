"""A story is one flow of paragraphs and tables: the body, a text box, a note or a header."""

import re
from copy import deepcopy
from itertools import takewhile

from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from ....document.findings import FindingCode
from ....document.schema import Block, Span, plain_text
from ....document.spans import SPACE, merged, sliced
from ....text.numbering import BULLET, EQUATION_NUMBER
from ...flowing.content import stripped
from ..markup import Element, local_name, qn
from .context import Context
from .drawings import in_reading_order
from .numbering import Marker
from .runs import Content, RunReader
from .styles import BODY_TEXT_LEVEL, Format, Role
from .survey import is_sentence
from .tables import read_table

MIN_INDENT_STEP = 100  # twentieths of a point, for one list to be inside another
MAX_HEADING_LENGTH = 300  # a longer paragraph is running text, whatever its style
MAX_INTERRUPTION = 3  # blocks, after which a list still goes on at its depth
DEFAULT_HALF_POINTS = 20

_SPACES = re.compile(r"[ \t]{2,}|\t")
_NUMBER_IN_EQUATION = re.compile(r"(?P<latex>.+)\\qquad ?(?P<label>\([\w.\-]+\))")


def read_story(story: Element, context: Context) -> list[Block]:
    return _Flow(context, RunReader(context)).read(story)


class _Flow:
    """The blocks of a story, or of one of its cells."""

    def __init__(self, context: Context, runs: RunReader) -> None:
        self._context = context
        self._page = context.page
        self._runs = runs
        self._blocks: list[Block] = []
        self._open_items: list[Marker] = []  # the list item before, and those that it is inside
        self._since_item = 0  # blocks
        self._code_lines: list[str] = []
        self._drop_cap: list[Span | Block] = []

    def read(self, container: Element) -> list[Block]:
        self._children(container)
        self._add(self._page.text(piece for piece in self._drop_cap if isinstance(piece, Span)))
        self._close_code()
        return self._blocks

    def _children(self, container: Element) -> None:
        for child in container:
            match local_name(child):
                case "p":
                    self._paragraph(child)
                case "tbl":
                    self._add(*read_table(child, self._cell, self._context))
                case "altChunk":
                    self._inserted_file(child)
                case "r" | "hyperlink" | "oMath" | "oMathPara":  # some programs leave out the paragraph
                    paragraph = child.makeelement(qn("w:p"))
                    paragraph.append(deepcopy(child))
                    self._paragraph(paragraph)
                case _:
                    self._children(child)

    def _cell(self, cell: Element) -> list[Block]:
        return _Flow(self._context, self._runs).read(cell)

    def _inserted_file(self, chunk: Element) -> None:
        part = self._context.part.related(chunk.get(qn("r:id")))
        blocks = self._context.read_embedded(part) if part else None
        if blocks is None:
            self._page.report(FindingCode.OBJECT_UNREAD, "a file that was inserted in the text was not read")
        self._add(*blocks or ())

    def _paragraph(self, paragraph: Element) -> None:
        format = self._context.styles.of_paragraph(paragraph.find(qn("w:pPr")))
        content = self._runs.read(paragraph, format)
        content.pieces[:0] = self._drop_cap
        self._drop_cap = []
        self._add(*content.before)
        if format.is_drop_cap:  # the first letter of the next paragraph
            self._drop_cap = content.pieces
        elif content.has_text or not self._is_unprinted(paragraph, format):
            self._text(content, format, self._context.numbering.count(format))
        self._add(*in_reading_order(content.after))

    def _is_unprinted(self, empty: Element, format: Format) -> bool:
        """Such a paragraph takes no number."""
        mark = self._context.styles.of_run(empty.find(qn("w:pPr/w:rPr")), format)
        return bool(mark.hidden) or empty.find(qn("w:pPr/w:sectPr")) is not None

    def _text(self, content: Content, format: Format, marker: Marker | None) -> None:
        spans = [piece for piece in content.pieces if isinstance(piece, Span)]
        if not marker and len(spans) == len(content.pieces) and self._is_code(spans, format):
            self._code_lines.append(plain_text(spans))
        elif not marker and _is_body_text(format) and (formula := self._lone_formula(content)):
            self._add(formula)
        else:
            self._prose(content, format, marker)

    def _prose(self, content: Content, format: Format, marker: Marker | None) -> None:
        """A displayed equation parts the paragraph, and only the first part has the marker."""
        opening = takewhile(lambda piece: isinstance(piece, Span), content.pieces)
        first = [span for span in opening if isinstance(span, Span)]
        block = self._block(_spaced(first), format, marker)
        if content.sizes:
            block.font_size = (content.sizes.most_common(1)[0][0] or DEFAULT_HALF_POINTS) / 2
        self._add(block)
        following: list[Span] = []
        for piece in content.pieces[len(first) :]:
            if isinstance(piece, Span):
                following.append(piece)
            else:
                self._add(self._page.text(_spaced(following)), self._numbered(piece))
                following = []
        self._add(self._page.text(_spaced(following)))

    def _numbered(self, formula: Block) -> Block:
        parts = _NUMBER_IN_EQUATION.fullmatch(formula.text)
        return self._page.formula(parts["latex"], parts["label"]) if parts else formula

    def _block(self, spans: list[Span], format: Format, marker: Marker | None) -> Block:
        label = marker.label if marker else None
        labelled = [Span(text=label), SPACE, *spans] if label else spans
        text = plain_text(spans).strip()
        level = BODY_TEXT_LEVEL if format.outline_level is None else format.outline_level
        if format.role is Role.TITLE and len(text) <= MAX_HEADING_LENGTH:
            return self._page.text(labelled, Kind.TITLE)
        if format.role is Role.CONTENTS_HEADING:
            return self._page.text(labelled, Kind.HEADING)
        if format.role is Role.CAPTION:
            return self._page.text(labelled, Kind.CAPTION)
        if format.role is not Role.SUBTITLE and self._is_heading(text, level):
            return self._page.text(labelled, Kind.HEADING, level=level + 1)
        if format.role is Role.CONTENTS_ENTRY and text:
            return self._item(labelled, Marker(None, "contents", format.contents_level or 0, 0))
        if marker and text:
            return self._item(spans, marker)
        if (typed := BULLET.match(text)) and typed[1] and typed[1] != "□" and typed.end() < len(text):
            return self._item(sliced(stripped(spans), typed.end()), Marker(None, "", 0, format.indent or 0))
        return self._page.text(labelled)

    def _is_heading(self, text: str, level: int) -> bool:
        if not 0 <= level < BODY_TEXT_LEVEL or level in self._context.survey.clause_levels:
            return False
        return len(text) <= MAX_HEADING_LENGTH and not is_sentence(text, MAX_HEADING_LENGTH // 2)

    def _item(self, spans: list[Span], marker: Marker) -> Block:
        self._close_code()
        is_same_list = any(item.list_id == marker.list_id for item in self._open_items)
        if self._since_item > (MAX_INTERRUPTION if is_same_list else 0):
            self._open_items.clear()
        while self._open_items and not _is_inside(marker, self._open_items[-1]):
            self._open_items.pop()
        self._open_items.append(marker)
        return self._page.text(spans, Kind.LIST_ITEM, level=len(self._open_items), label=marker.label)

    def _is_code(self, spans: list[Span], format: Format) -> bool:
        """An empty line counts within a listing."""
        written = [span for span in spans if span.text.strip()]
        if not written:
            return bool(self._code_lines)
        if format.role is Role.CODE:
            return not any(span.note or Style.MATH in span.styles for span in written)
        return _is_body_text(format) and all(Style.CODE in span.styles and not span.link for span in written)

    def _lone_formula(self, content: Content) -> Block | None:
        """An equation with at most its number beside it is displayed, though the file has it in the line."""
        pieces = content.pieces
        formulas = [each for each in pieces if isinstance(each, Block) or Style.MATH in each.styles]
        if len(formulas) != 1:
            return None
        label = "".join(each.text for each in pieces if each is not formulas[0]).strip()
        if label and not EQUATION_NUMBER.fullmatch(label):
            return None
        return self._numbered(self._page.formula(formulas[0].text, label or None))

    def _add(self, *blocks: Block) -> None:
        for block in blocks:
            if block.spans or block.cells or block.image:
                self._close_code()
                self._blocks.append(block)
                self._since_item = 0 if block.kind is Kind.LIST_ITEM else self._since_item + 1
                if block.kind.is_heading:
                    self._open_items.clear()

    def _close_code(self) -> None:
        if self._code_lines:
            self._blocks.append(self._page.code("\n".join(self._code_lines).rstrip()))
            self._code_lines.clear()
            self._since_item += 1


def _spaced(pieces: list[Span]) -> list[Span]:
    """Tabs and rows of spaces only move text along its line."""
    spans = []
    ends_in_space = False
    for span in merged(pieces):
        text = _SPACES.sub(" ", span.text).removeprefix(" " if ends_in_space else "")
        ends_in_space = text.endswith(" ") if text else ends_in_space
        spans.append(span if text == span.text else span.with_text(text))
    return spans


def _is_body_text(format: Format) -> bool:
    """A caption counts, since authors set numbered equations in its style."""
    return format.role in (None, Role.CAPTION) and format.outline_level in (None, BODY_TEXT_LEVEL)


def _is_inside(item: Marker, other: Marker) -> bool:
    if item.list_id == other.list_id and item.level != other.level:
        return item.level > other.level
    if item.indent and other.indent:
        return item.list_id != other.list_id and item.indent >= other.indent + MIN_INDENT_STEP
    return item.level > other.level
