"""Setting the layout model's headings right."""

import pymupdf

from ...layout.regions import Region
from .words import Word


def with_headings(regions: list[Region], words: list[Word], sheet: pymupdf.Page) -> list[Region]:
    return regions
