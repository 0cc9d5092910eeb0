"""Frames and shaded boxes, which hold text together and show nothing of their own."""

from .drawings import Drawing
from .geometry import Box

# In points.
MIN_PANEL_SIDE = 24.0
MAX_CORNER = 24.0  # of a rounded one
MAX_SLANT = 1.0
MAX_PAGE_SHARE = 0.9  # more is the page's background


def find_panels(drawings: list[Drawing], page: Box) -> list[Box]:
    return [
        drawing.box
        for drawing in drawings
        if min(drawing.box.width, drawing.box.height) >= MIN_PANEL_SIDE
        and page.overlap_ratio(drawing.box) <= MAX_PAGE_SHARE
        and is_panel(drawing)
    ]


def is_panel(drawing: Drawing) -> bool:
    """Whether it is a rectangle, perhaps with round corners."""
    inner = drawing.box.grown(-MAX_CORNER)
    bent = [segment.box for segment in drawing.segments if segment.is_slanted_or_curved(MAX_SLANT)]
    are_corners = all(max(box.width, box.height) <= MAX_CORNER and not box.touches(inner) for box in bent)
    return are_corners and len(bent) < len(drawing.segments)
