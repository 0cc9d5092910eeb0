"""DocTags, granite-docling's answers: `<kind>`, four `<loc_N>`, the content, `</kind>`."""

import re
from collections import Counter
from collections.abc import Iterator

from .....layout.geometry import Box
from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from .....vlm_engine import Answer
from ....document.schema import Block, Location, Span
from ....text.latex import tidy_latex
from ....text.mixed_latex import without_nested_math
from ...blocks import unread_block, vlm_block
from ...verify.confidence import Confidence
from ..otsl import otsl_cells
from .inline import model_spans

GRID = 500  # locations count from 0 to this along each side of the image
MAX_REPEATS = 3  # blocks made of just the same characters

KINDS = {
    "title": Kind.TITLE,
    **{f"section_header_level_{level}": Kind.HEADING for level in range(7)},
    "list_item": Kind.LIST_ITEM,
    "otsl": Kind.TABLE,
    "document_index": Kind.TABLE,
    "formula": Kind.FORMULA,
    "code": Kind.CODE,
    "picture": Kind.FIGURE,
    "chart": Kind.FIGURE,
    "caption": Kind.CAPTION,
    "footnote": Kind.FOOTNOTE,
    "page_header": Kind.PAGE_HEADER,
    "page_footer": Kind.PAGE_FOOTER,
}
TICK_BOXES = {"checkbox_selected": "☒ ", "checkbox_unselected": "☐ "}
_OTHER_TAGS = (
    "doctag|text|paragraph|references?|(un)?ordered_list|group|inline|form|key_value_region|page_break|smiles"
    r"|handwritten_text|(key|value|link|loc|rec)_\d+|[feulx]cel|nl|[cr]hed|srow"
)

_OPENING = re.compile(r"<(\w+)>" + r"<loc_([0-9]{1,4})>" * 4)
# Only the grammar's own tags: a page may well say `<host>`.
_MARKUP = re.compile(rf"</?({'|'.join([*KINDS, *TICK_BOXES])}|{_OTHER_TAGS})>|<\|\w+\|>")
_LANGUAGE = re.compile(r"<_([^<>_]+)_>")


def page_blocks(answer: Answer, view: Location) -> list[Block]:
    """An element that was cut off, or a table or formula left empty, has only its place and no confidence."""
    text = answer.text
    confidence = Confidence(answer)
    openings = list(_OPENING.finditer(text))
    blocks: list[Block] = []
    for opening, end in zip(openings, [*(o.start() for o in openings[1:]), len(text)], strict=False):
        # A caption nests in its table or figure, after the content, so each element ends at the next one.
        tag = opening[1]
        content, closed, _ = text[opening.end() : end].partition(f"</{tag}>")
        location = Location(page=view.page, bbox=view.bbox.part(_fractions(opening)))
        kind = KINDS.get(tag, Kind.PARAGRAPH)
        score = confidence.of(opening.end(), opening.end() + len(content))
        is_whole = closed or end < len(text) or answer.finish_reason == "stop" or kind is Kind.FIGURE
        read = list(_blocks(kind, TICK_BOXES.get(tag, "") + content, location, score)) if is_whole else []
        if not read and (not is_whole or kind in (Kind.TABLE, Kind.FORMULA)):
            read = [unread_block(kind, location)]
        blocks += read
    return blocks if answer.finish_reason == "stop" else _without_repeated_blocks(blocks)


def _without_repeated_blocks(blocks: list[Block]) -> list[Block]:
    """An answer that never ended has often repeated one line down the page."""
    counts = Counter(frozenset(block.text) for block in blocks)
    return [b for b in blocks if not b.text or counts[frozenset(b.text)] <= MAX_REPEATS]


def crop_block(answer: Answer, kind: Kind, view: Location) -> Block | None:
    """The answer about a crop of one table or formula."""
    content = answer.text.partition("<caption>")[0]
    block = next(_blocks(kind, content, view, Confidence(answer).of(0, len(content))), None)
    return block if block and block.kind is kind else None


def _fractions(opening: re.Match[str]) -> Box:
    x0, y0, x1, y1 = (min(int(edge), GRID) / GRID for edge in opening.groups()[1:])
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _blocks(kind: Kind, content: str, location: Location, confidence: float) -> Iterator[Block]:
    """The element as a block, unless it is empty."""
    block = vlm_block(kind, location, confidence)
    if kind is Kind.TABLE and (cells := otsl_cells(content, lambda text: model_spans(_without_markup(text)))):
        block.cells = cells
    elif kind is Kind.FORMULA:
        latex = tidy_latex(without_nested_math(_without_markup(content)))
        block.spans = [Span(text=latex, styles=(Style.MATH,))]
    elif kind is Kind.CODE:
        language = _LANGUAGE.search(content)
        block.language = language[1].lower() if language and language[1] != "unknown" else None
        block.spans = [Span(text=_without_markup(_LANGUAGE.sub("", content, count=1)).strip("\n"))]
    elif kind is not Kind.FIGURE:  # a figure holds only its class, or the model's guess at a chart's data
        block.kind = Kind.PARAGRAPH if kind is Kind.TABLE else kind
        block.spans = model_spans(_without_markup(content))
    if kind is Kind.FIGURE or block.text.strip():
        yield block


def _without_markup(text: str) -> str:
    return _MARKUP.sub("", text)
