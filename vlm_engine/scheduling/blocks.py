"""The free list of the paged KV cache."""

import math


class BlockPool:
    """Lends blocks to block tables. A sequence's block table lists its blocks in the order of its tokens."""

    def __init__(self, num_blocks: int, block_size: int) -> None:
        self._num_blocks = num_blocks
        self.block_size = block_size
        # A stack, so that memory already touched is used again before fresh memory is.
        self._free = list(reversed(range(num_blocks)))

    @property
    def num_used(self) -> int:
        return self._num_blocks - len(self._free)

    def capacity_for(self, table: list[int]) -> int:
        """How many tokens `table` could hold if it took every free block."""
        return (len(table) + len(self._free)) * self.block_size

    def resize(self, table: list[int], tokens: int) -> None:
        """Grow or shrink `table` to the blocks that `tokens` tokens need."""
        needed = math.ceil(tokens / self.block_size)
        while len(table) < needed:
            table.append(self._free.pop())
        while len(table) > needed:
            self._free.append(table.pop())
