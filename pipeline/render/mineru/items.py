"""A document's blocks, grouped and named as MinerU does: bodies with their captions, and lists as one."""

import hashlib
from dataclasses import dataclass, field

from ....layout.geometry import Box
from ....layout.regions import Kind
from ...document.schema import Block, Location, Page
from ...text import lexicon

TYPES = {
    Kind.TITLE: "title",
    Kind.HEADING: "title",
    Kind.PARAGRAPH: "text",
    Kind.CAPTION: "text",
    Kind.LIST_ITEM: "list",
    Kind.TABLE: "table",
    Kind.FORMULA: "interline_equation",
    Kind.CODE: "code",
    Kind.FIGURE: "image",
    Kind.FOOTNOTE: "page_footnote",
    Kind.PAGE_HEADER: "header",
    Kind.PAGE_FOOTER: "footer",
    Kind.PAGE_MARGIN: "aside_text",
    Kind.WATERMARK: "aside_text",
}
DISCARDED = ("header", "footer", "page_number", "aside_text", "page_footnote")
PICTURED = (Kind.FIGURE, Kind.TABLE, Kind.FORMULA)
BODIES = ("image", "table", "code")
MAX_CAPTION_GAP = 40.0  # points
MAX_NOTE_GAP = 40.0  # points
MAX_LEVEL = 4


@dataclass
class Item:
    type: str
    blocks: list[Block]  # several only of a list
    captions: list[Block] = field(default_factory=list)
    footnotes: list[Block] = field(default_factory=list)

    @property
    def block(self) -> Block:
        return self.blocks[0]

    @property
    def place(self) -> Location:
        return Location(page=self.block.page, bbox=Box.around(block.bbox for block in self.blocks))

    @property
    def level(self) -> int:
        return min(self.block.level or 1, MAX_LEVEL)


def items_by_page(blocks: list[Block], pages: list[Page]) -> dict[int, list[Item]]:
    """In reading order, with each page's discarded items after its body."""
    by_page: dict[int, list[Item]] = {page.number: [] for page in pages}
    notes = _notes_by_body(blocks)
    nested = {id(note) for own in notes.values() for note in own}
    for index, block in enumerate(blocks):
        if id(block) not in nested:
            _add(block, notes.get(index, []), by_page[block.page])
    for number, items in by_page.items():
        by_page[number] = sorted(_attach_captions(items), key=lambda item: item.type in DISCARDED)
    return by_page


def has_picture(block: Block) -> bool:
    """Without a page to cut it from, there is only what the file itself holds."""
    return block.kind in PICTURED if block.is_placed else bool(block.image)


def picture_name(block: Block) -> str:
    """64 hex digits, as MinerU's are, though not the same ones. Empty for a block without a picture."""
    if not has_picture(block):
        return ""
    key = f"{block.kind} {block.page} {block.bbox} {block.text}" if block.is_placed else f"{block.image}"
    return f"{hashlib.sha256(key.encode()).hexdigest()}.jpg"


def picture_path(block: Block) -> str:
    return f"images/{picture_name(block)}" if has_picture(block) else ""


def sides_of(page: Page) -> tuple[float, ...]:
    """What each edge of a box is a share of. On a page without geometry, the edges are all 0."""
    return (page.width or 1, page.height or 1) * 2


def _notes_by_body(blocks: list[Block]) -> dict[int, list[Block]]:
    """The footnotes of each figure and table, by its index: those that follow it, or its caption."""
    cited_in_text = {span.note for block in blocks if block.kind is not Kind.CAPTION for span in block.spans}
    cited_in_text.discard(None)
    notes: dict[int, list[Block]] = {}
    for body_index, body in enumerate(blocks):
        if body.kind not in (Kind.FIGURE, Kind.TABLE):
            continue
        notes[body_index] = []
        last = body
        for index in range(body_index + 1, len(blocks)):
            block = blocks[index]
            if block.kind.is_furniture:
                continue
            if block.kind is Kind.FOOTNOTE and block.note not in cited_in_text and _follows(block, last):
                notes[body_index].append(block)
            elif block.caption_of != body_index:
                break
            last = block
    return notes


def _follows(note: Block, part: Block) -> bool:
    """A note far below a figure or a caption is the page's. One that comes next to a table is the table's."""
    end = part.locations[-1]
    is_near = note.bbox.y0 - end.bbox.y1 <= MAX_NOTE_GAP
    return note.page == end.page and (is_near or part.kind is Kind.TABLE)


def _add(block: Block, footnotes: list[Block], items: list[Item]) -> None:
    last = items[-1] if items else None
    if last and last.type == "list" and block.kind is Kind.LIST_ITEM:
        last.blocks.append(block)
    elif block.kind in (Kind.PAGE_HEADER, Kind.PAGE_FOOTER) and lexicon.BARE_PAGE_NUMBER.fullmatch(
        block.text
    ):
        items.append(Item("page_number", [block]))
    else:
        items.append(Item(TYPES[block.kind], [block], footnotes=footnotes))


def _attach_captions(items: list[Item]) -> list[Item]:
    """Move linked captions into their bodies' items, and return the items that remain."""
    kept = []
    for index, item in enumerate(items):
        is_linked = item.block.caption_of is not None
        neighbours = items[max(0, index - 1) : index + 2]
        if is_linked and (body := _body_near(item.block, neighbours)):
            body.captions.append(item.block)
        else:
            kept.append(item)
    return kept


def _body_near(caption: Block, neighbours: list[Item]) -> Item | None:
    """These files nest a caption only in a body close by on its page.

    Of two, they take the nearer by height alone, which for figures side by side may not be the linked one.
    """
    bodies = [item for item in neighbours if item.type in BODIES]
    near = [item for item in bodies if _gap(caption, item.block) <= MAX_CAPTION_GAP]
    return min(near, key=lambda item: _gap(caption, item.block), default=None)


def _gap(a: Block, b: Block) -> float:
    return max(a.bbox.y0 - b.bbox.y1, b.bbox.y0 - a.bbox.y1)
