"""What a page worker needs to make a file searchable. Boxes are on the page as displayed."""

from typing import NamedTuple

from ...layout.geometry import Box
from .lines import TextLine


class Passage(NamedTuple):
    """Text that is known to lie in a box: a line, or a block whose lines were only estimated."""

    box: Box
    lines: list[TextLine]
    is_from_pixels: bool


class OutlineEntry(NamedTuple):
    level: int  # from 1, and at most one more than that of the entry before
    title: str
    page: int
    box: Box


class Overlay(NamedTuple):
    passages: dict[int, list[Passage]]  # by page, in reading order
    outline: list[OutlineEntry]
