"""The regions that PaddleOCR-VL is shown: the layout stage's blocks, or else those of the page's ink."""

from .....layout.geometry import Box
from .....layout.regions import Kind
from ....builders.placing import place_among
from ....document.schema import Block, Location
from ...blocks import vlm_block
from ...verify.ink_checks import unread_ink
from ..interface import View

# Their boxes run along or across the body, so the witness's own blocks stand for them.
NOT_SHOWN = (Kind.PAGE_MARGIN, Kind.WATERMARK)


def regions_of(view: View) -> list[Block]:
    """In reading order. Those from the ink have no text."""
    if not view.draft:
        from .....layout.detectors.ink import find_regions_in_ink  # it imports OpenCV

        found = find_regions_in_ink(view.image, view.location.bbox, view.ink)
        return [_empty_block(region.kind, region.box, view) for region in found]
    regions = [block for block in view.draft if block.kind not in NOT_SHOWN]
    for patch in unread_ink(list(view.draft), view.ink):
        regions.insert(place_among(regions, patch.box), _empty_block(Kind.PARAGRAPH, patch.box, view))
    return regions


def _empty_block(kind: Kind, box: Box, view: View) -> Block:
    return vlm_block(kind, Location(page=view.location.page, bbox=box), confidence=1)
