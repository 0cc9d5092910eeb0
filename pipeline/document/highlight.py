"""A coloured box to draw on a page."""

from typing import NamedTuple

from .schema import Location


class Highlight(NamedTuple):
    location: Location
    colour: tuple[int, int, int]
    label: str = ""
