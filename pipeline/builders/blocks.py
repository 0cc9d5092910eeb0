"""From regions and their words to blocks, in reading order."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from statistics import median

from ...layout.forms.fields import FieldRow
from ...layout.geometry import Box
from ...layout.order import NO_GUIDES, Guides, in_reading_order
from ...layout.order.tiles import Role
from ...layout.regions import Kind, Region
from ...layout.text.glyphs import Style
from ...layout.text.lines import is_right_to_left, lines_of
from ...layout.text.marginalia import Marginalia
from ...layout.text.words import Word, box_of
from ..document.schema import PSEUDOCODE, Block, BlockState, Location, Span
from .algorithms import algorithm_spans
from .assignment import assign
from .bidi import mirrored
from .cells import cells_from
from .confidence import layer_confidence, ocr_confidence, ocr_doubts
from .fields import field_spans
from .lettering import is_legible, lettering_of
from .math.displays import ordering_boxes, with_whole_displays
from .math.failed_runs import FailedRun
from .math.formulas import display_latex, formula_numbers
from .running_text import MIN_CODE_SHARE, monospaced_share, preformatted_text, running_text

# A page that is all monospaced is a typescript, unless it has a listing's share of brackets and operators.
MAX_CODE_PAGE_SHARE = 0.95
MIN_CODE_PUNCTUATION = 0.04
MIN_PROSE_BYTES = 120  # in UTF-8, where a Chinese character counts for the word that it nearly is
MIN_COLUMN_LINES = 12  # as in an index
OVERHANG = 0.2  # of a figure's width, at each side, may reach into the next column

_SECTION_NUMBER = re.compile(r"(\d{1,2}(\.\d{1,2})*)[.)]? ")
_ROLES = {
    Kind.TITLE: Role.HEADING,
    Kind.HEADING: Role.HEADING,
    Kind.FIGURE: Role.PICTURE,
    Kind.CAPTION: Role.CAPTION,
    Kind.TABLE: Role.TABLE,
    Kind.FORMULA: Role.PROSE,
    Kind.CODE: Role.PROSE,
}


def blocks_from(
    words: list[Word],
    regions: list[Region],
    page: int,
    suspect_fonts: Collection[str] = (),
    guides: Guides = NO_GUIDES,
    field_rows: Collection[FieldRow] = (),
    failed: list[FailedRun] | None = None,
) -> list[Block]:
    """The inline formulas that fail their check are added to `failed`."""
    if monospaced_share(words) >= MAX_CODE_PAGE_SHARE and not _has_code_punctuation(words):
        words = [_as_prose(word) for word in words]
    filled = with_whole_displays(assign(words, regions))
    blocks = [_block(region, own, page, suspect_fonts, failed) for region, own in filled]
    widened = {id(block): box for block, box in zip(blocks, ordering_boxes(filled), strict=True)}
    blocks += [_field_block(row, page, suspect_fonts) for row in field_rows]
    # Furniture is ordered apart, as a page number in a corner would pass for a column.
    headers = [block for block in blocks if block.kind is Kind.PAGE_HEADER]
    footers = [block for block in blocks if block.kind is Kind.PAGE_FOOTER]
    body = [block for block in blocks if not block.kind.is_furniture]
    right_to_left = is_right_to_left(words)

    def core(block: Block) -> Box:
        return widened.get(id(block)) or _core(block)

    return [
        block
        for part in (headers, body, footers)
        for block in in_reading_order(part, core, right_to_left, _role, guides, _section_number)
    ]


def marginalia_blocks(marginalia: list[Marginalia], page: int) -> list[Block]:
    return [_block(Region(kind, box_of(words)), words, page) for kind, words in marginalia]


def _role(block: Block) -> Role:
    if block.kind in _ROLES:
        return _ROLES[block.kind]
    lines = block.text.split("\n")
    is_long = len(block.text.encode()) >= MIN_PROSE_BYTES * len(lines) or len(lines) >= MIN_COLUMN_LINES
    return Role.PROSE if is_long else Role.TEXT


def _section_number(block: Block) -> tuple[int, ...]:
    found = _SECTION_NUMBER.match(block.text) if block.kind.is_heading else None
    return tuple(map(int, found[1].split("."))) if found else ()


def _core(block: Block) -> Box:
    """The box by which a block is ordered: for a figure, without its overhang."""
    box = block.bbox
    if block.kind is not Kind.FIGURE:
        return box
    overhang = OVERHANG * box.width
    return box._replace(x0=box.x0 + overhang, x1=box.x1 - overhang)


def _block(
    region: Region,
    words: list[Word],
    page: int,
    suspect_fonts: Collection[str] = (),
    failed: list[FailedRun] | None = None,
) -> Block:
    is_drawn = region.kind in (Kind.FIGURE, Kind.TABLE, Kind.FORMULA)  # these hold more than their words
    has_ocr = bool({glyph.confidence for word in words for glyph in word.glyphs} - {None})
    block = Block(
        kind=region.kind,
        source="model" if has_ocr else "text_layer",
        reader="ocr" if has_ocr else "pdf",
        confidence=layer_confidence(words, suspect_fonts),
        locations=[Location(page=page, bbox=region.box if is_drawn else box_of(words))],
        level=region.level,
        font_size=round(median(word.size for word in words), 1) if words else None,
    )
    if region.grid and (
        cells := cells_from(words, region.grid, Location(page=page, bbox=region.box), failed)
    ):
        block.cells = mirrored(cells) if is_right_to_left(words) else cells
    elif _may_be_code(region.kind) and monospaced_share(words) >= MIN_CODE_SHARE:
        block.kind = Kind.CODE
        block.spans = [Span(text=preformatted_text(words))]
    elif region.kind is Kind.CODE:
        block.language = PSEUDOCODE
        block.spans = algorithm_spans(words, failed)
    elif region.kind is Kind.FORMULA:
        _fill_formula(block, words, failed)
    elif region.kind is Kind.TABLE:
        block.spans = _bare_words(list(chain(*lines_of(words))))
    else:
        block.spans = running_text(words, region.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM), failed)
    block.state = _state(block)
    if has_ocr:
        block.confidence = min(block.confidence, ocr_confidence(words))
    if has_ocr and block.is_doubtful:
        block.doubts = ocr_doubts(list(chain(*lines_of(words))))
    if block.kind is Kind.FIGURE and is_legible(words, block.confidence):
        block.lettering = lettering_of(words)
    return block


def _field_block(row: FieldRow, page: int, suspect_fonts: Collection[str]) -> Block:
    block = _block(Region(Kind.PARAGRAPH, row.box), row.words, page, suspect_fonts)
    block.kind = Kind.PARAGRAPH
    block.spans = field_spans(row)
    return block


def _state(block: Block) -> BlockState:
    """The confidence of a text layer is the share of its glyphs that can be believed."""
    if block.kind is Kind.FIGURE:
        return BlockState.READ if block.confidence > 0 else BlockState.UNREAD
    if block.confidence < 1 and block.kind is not Kind.FORMULA:
        return BlockState.GARBLED
    return BlockState.NEEDS_STRUCTURE if block.needs_structure else BlockState.READ


def _fill_formula(block: Block, words: list[Word], failed: list[FailedRun] | None) -> None:
    if len(numbers := formula_numbers(words)) == 1:
        (number,) = numbers
        words = [word for word in words if word is not number]
        body = box_of(words)
        room = number.box.grown(number.size / 2)
        box = block.bbox
        if room.x0 > body.x1:
            box = box._replace(x1=room.x0)
        elif room.x1 < body.x0:
            box = box._replace(x0=room.x1)
        block.label = number.text
        block.locations = [Location(page=block.page, bbox=box)]
    # The OCR has no fonts and no scripts to make LaTeX from.
    latex = display_latex(words, failed) if block.reader == "pdf" else None
    block.spans = latex or _bare_words(words)


def _bare_words(words: list[Word]) -> list[Span]:
    """The words without structure, for a block that the VLM is to read. Its reading is checked by them."""
    return [Span(text=" ".join(word.text for word in words))]


def _may_be_code(kind: Kind) -> bool:
    return kind in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.FORMULA, Kind.TABLE, Kind.CODE)


def _has_code_punctuation(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    return sum(character in "{}[]()=;<>" for character in text) >= MIN_CODE_PUNCTUATION * len(text)


def _as_prose(word: Word) -> Word:
    """The word without the style of code."""
    glyphs = []
    for glyph in word.glyphs:
        styles = tuple(style for style in glyph.styles if style is not Style.CODE)
        glyphs.append(replace(glyph, styles=styles))
    return replace(word, glyphs=glyphs)
