"""A second reading, by the VLM, of the prose that line OCR is far from sure of."""

from ..document.schema import Block
from ..routing.analysis import Reason
from .session import VlmSession
from .verify.witness import held_against


def with_doubts_settled(blocks: list[Block], session: VlmSession) -> list[Block]:
    boxes = session.pending(Reason.DOUBTED)
    doubted = [index for index, block in enumerate(blocks) if block.bbox in boxes]
    crops = [(blocks[index].bbox, blocks[index].kind) for index in doubted]
    readings = dict(
        zip(doubted, session.read_crops(crops, [blocks[index] for index in doubted]), strict=True)
    )
    settled: list[Block] = []
    for index, block in enumerate(blocks):
        if read := readings.get(index):
            read.locations = block.locations
            read.font_size = block.font_size
            settled += held_against([read], [block], session)
        else:
            settled.append(block)
    return settled
