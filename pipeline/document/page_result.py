"""One finished page, before the passes over the whole document."""

import copy
from dataclasses import dataclass, field

from ...layout.rotation import Rotation
from .schema import Block, Page


@dataclass
class PageResult:
    """The page's size and its blocks' boxes are those of the upright page, until `rotation` is undone."""

    page: Page
    rotation: Rotation
    blocks: list[Block]
    images: dict[str, bytes] = field(default_factory=dict)

    def copied(self) -> "PageResult":
        """For the passes to mutate. They leave a flowing block's cells alone, which may be millions."""
        blocks = [block.model_copy(deep=block.is_placed) for block in self.blocks]
        return PageResult(copy.deepcopy(self.page), self.rotation, blocks, self.images)
