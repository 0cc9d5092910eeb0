"""Which table, figure or listing each caption belongs to."""

from ...layout.regions import Kind
from ...layout.text.patterns import FIGURE_CAPTION
from .schema import Block

CAPTIONED = (Kind.FIGURE, Kind.TABLE, Kind.CODE)


def link_captions(blocks: list[Block]) -> None:
    """Set each caption's `caption_of` to a neighbour in reading order, past furniture and footnotes."""
    flow = [index for index, block in enumerate(blocks) if _is_in_flow(block)]
    owners = [index if blocks[index].kind in CAPTIONED else None for index in flow]
    for before, index, after in zip([None, *owners], flow, [*owners[1:], None], strict=False):
        caption = blocks[index]
        if caption.kind is not Kind.CAPTION:
            continue
        if before is None:
            caption.caption_of = after
        elif after is None or _is_nearer_to_first(blocks[before], caption, blocks[after]):
            caption.caption_of = before
        else:
            caption.caption_of = after


def _is_in_flow(block: Block) -> bool:
    return not block.kind.is_furniture and block.kind is not Kind.FOOTNOTE


def _is_nearer_to_first(first: Block, caption: Block, second: Block) -> bool:
    if second.page != caption.page:
        return True
    if not caption.is_placed:  # a table's caption comes before it, and a figure's after
        return second.kind is not Kind.TABLE or bool(FIGURE_CAPTION.match(caption.text))
    end = first.locations[-1]
    gap_above = abs(caption.bbox.y0 - end.bbox.y1)
    gap_below = abs(second.bbox.y0 - caption.bbox.y1)
    return end.page == caption.page and gap_above <= gap_below
