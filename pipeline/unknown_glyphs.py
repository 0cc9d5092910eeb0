"""No `�` leaves without a finding, whichever reader, builder or model wrote it."""

from collections.abc import Iterable

from ..layout.text.glyphs import UNKNOWN
from .document.findings import Finding, FindingCode
from .document.page_result import PageResult
from .document.schema import Block, Location


def unknown_places(blocks: Iterable[Block]) -> set[Location]:
    return {location for block in blocks if _has_unknown(block) for location in block.locations}


def report_unknown_glyphs(blocks: list[Block], before: set[Location], results: list[PageResult]) -> None:
    """It comes after the passes, which drop an unknown bullet.

    `before` are the `unknown_places` from before them, which tell the part of a joined block that is meant.
    """
    by_number = {result.page.number: result for result in results}
    for block in filter(_has_unknown, blocks):
        message = f"the {block.kind.replace('_', ' ')} at {{}} has a glyph whose meaning is not known"
        for location in [each for each in block.locations if each in before] or block.locations:
            result = by_number[location.page]
            box = result.rotation.invert(location.bbox)
            finding = Finding.of(FindingCode.GARBLED_FONT, message, box if box.area else None)
            if not any(_stands_for(other, finding) for other in result.page.findings):
                result.page.add_finding(finding)


def _has_unknown(block: Block) -> bool:
    return any(UNKNOWN in text for text in (block.text, block.label or "", *block.lettering))


def _stands_for(other: Finding, finding: Finding) -> bool:
    if other.bbox and finding.bbox:
        return other.needs_review and other.bbox == finding.bbox
    return other == finding
