"""The VLM as a second witness of structure, where neither detector's regions were sound."""

from ...layout.regions import Kind
from ...layout.repair.damage import LayoutDoubt
from ...layout.repair.signs import Sign
from ..document.schema import Block
from ..routing.analysis import Reason
from .session import VlmSession
from .verify.tables import checked_table


def with_layout_settled(blocks: list[Block], session: VlmSession) -> tuple[list[Block], list[LayoutDoubt]]:
    """The blocks, and the doubts that remain. A table that the VLM reads as we did is in doubt no more."""
    doubts = {doubt.box: doubt for doubt in session.analysis.layout_doubts}
    boxes = session.pending(Reason.LAYOUT)
    asked = [index for index, block in enumerate(blocks) if block.bbox in boxes]
    drafts = [blocks[index] for index in asked]
    readings = session.read_crops([(block.bbox, Kind.TABLE) for block in drafts], drafts)
    settled = list(blocks)
    for index, read in zip(asked, readings, strict=True):
        ours = blocks[index]
        if not (table := read and _with_layer_words(read, ours)):
            continue
        if _rows(table) == _rows(ours):
            del doubts[ours.bbox]
        elif _mends(table, ours, doubts[ours.bbox].sign):
            settled[index] = table  # still in doubt, since it has one witness
    return settled, list(doubts.values())


def _with_layer_words(read: Block, ours: Block) -> Block | None:
    """The VLM's cells, if every word of the layer has its place in them."""
    check = checked_table(read, ours.text)
    if not check or check.strays or check.unseen:
        return None
    return check.table.model_copy(update={"locations": ours.locations})


def _mends(table: Block, ours: Block, sign: Sign) -> bool:
    """Whether it parts what we ran together."""
    return sign in (Sign.ACROSS_GUTTER, Sign.FUSED_CELLS) and _cell_count(table) > _cell_count(ours)


def _cell_count(block: Block) -> int:
    return sum(map(len, _rows(block)))


def _rows(block: Block) -> list[list[str]]:
    """The cells that hold anything, without their spaces."""
    rows = (
        ["".join(cell.split()) for cell in row.split("\t") if cell.strip()] for row in block.text.split("\n")
    )
    return [row for row in rows if row]
