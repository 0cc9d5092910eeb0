from ..schema import Block
from .context import Context


def join_tables(blocks: list[Block], _: Context) -> list[Block]:
    return blocks
