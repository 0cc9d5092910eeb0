"""Another reading of a page or a crop, spelled as granite-docling would answer, for speculative decoding."""

import re
from collections.abc import Iterable
from itertools import groupby

from .....layout.regions import Kind
from .....vlm_engine import DRAFT_GAP
from ....document.schema import Block, Cell
from ....document.spans import OPEN_HYPHEN, SOFT_HYPHEN
from .doctags import GRID

_TAGS = {
    Kind.TITLE: "section_header_level_1",
    Kind.HEADING: "section_header_level_1",
    Kind.LIST_ITEM: "list_item",
    Kind.TABLE: "otsl",
    Kind.FORMULA: "formula",
    Kind.FIGURE: "picture",
    Kind.CAPTION: "caption",
    Kind.FOOTNOTE: "footnote",
    Kind.PAGE_HEADER: "page_header",
    Kind.PAGE_FOOTER: "page_footer",
}
_UNKNOWN_PLACE = f"<loc_{DRAFT_GAP}>" * 4
_WHOLE_CROP = f"<loc_0><loc_0><loc_{GRID}><loc_{GRID}>"
_PLAIN_PUNCTUATION = str.maketrans("‘’–", "''-", SOFT_HYPHEN)
_LATEX_TOKEN = re.compile(r"\\(?:begin|end|text)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")


def page_draft(blocks: Iterable[Block]) -> str:
    """A block's place is 17 tokens, of which only the four numbers cannot be foreseen."""
    elements = "".join(map(_element, blocks))
    return elements and f"<doctag>{elements}</doctag>"


def crop_draft(block: Block) -> str:
    """Of a table or a formula. Nothing if it has only its words."""
    if block.is_latex:
        return f"{_WHOLE_CROP}{_content(block)}</formula>"
    return f"<otsl>{_WHOLE_CROP}{_content(block)}</otsl>" if block.cells else ""


def _element(block: Block) -> str:
    tag = _TAGS.get(block.kind, "text")
    return f"<{tag}>{_UNKNOWN_PLACE}{_content(block)}</{tag}>\n"


def _content(block: Block) -> str:
    if block.cells:
        rows = (row for _, row in groupby(block.cells, key=lambda cell: cell.row))
        return "".join("".join(map(_cell, row)) + "<nl>" for row in rows)
    if block.is_latex:
        return " ".join(_LATEX_TOKEN.findall(block.text)).replace(r"\text{", r"\text {")
    if block.kind is Kind.FORMULA:  # its bare signs would only bring wrong proposals
        return ""
    return block.text if block.kind is Kind.CODE else _prose(block.text)


def _cell(cell: Cell) -> str:
    text = _prose(cell.text)
    tag = "<ched>" if cell.header else "<fcel>"
    return (tag + text if text else "<ecel>") + "<lcel>" * (cell.column_span - 1)


def _prose(text: str) -> str:
    """The model joins a word that a line's end has broken."""
    return " ".join(text.replace(OPEN_HYPHEN, "").translate(_PLAIN_PUNCTUATION).split())
