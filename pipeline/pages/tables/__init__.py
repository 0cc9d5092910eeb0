"""Tables on a page with a text layer."""

from ....layout.figures import Path
from ....layout.regions import Region
from ..words import Word
from .cells import cells_from

__all__ = ["cells_from", "with_tables"]


def with_tables(regions: list[Region], words: list[Word], paths: list[Path]) -> list[Region]:
    return regions
