"""A page's drawing operations, in order. Reading them runs the whole page, so it is done once."""

from typing import NamedTuple

import pymupdf

from ....layout.geometry import Box


class Operation(NamedTuple):
    name: str  # such as "fill-path" or "stroke-text"
    box: Box

    @property
    def is_text(self) -> bool:
        return self.name.endswith("-text")

    @property
    def is_bitmap(self) -> bool:
        return self.name in ("fill-image", "fill-imgmask")


def read_operations(page: pymupdf.Page) -> list[Operation]:
    return [Operation(name, Box(*rect)) for name, rect in page.get_bboxlog()]
