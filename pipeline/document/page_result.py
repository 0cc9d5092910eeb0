"""One finished page, before the passes over the whole document."""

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
