from ..schema import Block
from .context import Context


def tie_footnotes(blocks: list[Block], _: Context) -> list[Block]:
    return blocks
