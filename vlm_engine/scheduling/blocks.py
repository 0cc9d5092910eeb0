"""The free list of the paged KV cache."""


class BlockPool:
    def __init__(self, num_blocks: int, block_size: int) -> None:
        self.block_size = block_size
        # A stack, so that memory already touched is used again before fresh memory is.
        self._free = list(reversed(range(num_blocks)))

    @property
    def num_free(self) -> int:
        return len(self._free)

    def reach(self, table: list[int]) -> int:
        """How many tokens `table` could hold if it took every free block."""
        return (len(table) + len(self._free)) * self.block_size

    def resize(self, table: list[int], tokens: int) -> None:
        """Grow or shrink `table` to the blocks that `tokens` tokens need."""
        needed = -(-tokens // self.block_size)
        while len(table) < needed:
            table.append(self._free.pop())
        while len(table) > needed:
            self._free.append(table.pop())
