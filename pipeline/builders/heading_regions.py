"""Correcting the layout model's headings and list items."""

from dataclasses import replace

from ...layout.box_index import BoxIndex
from ...layout.regions import Kind, Region
from ...layout.repair.filling import PROSE_KINDS, fill
from ...layout.text.words import Word, box_of, index_of
from .region_cuts import cut_up

MAX_TAGGED_CHARACTERS = 250  # more is a paragraph in a heading's style
MIN_REPLACED_SHARE = 0.6  # of a region, inside a tagged heading


def with_headings(regions: list[Region], words: list[Word], tagged: list[Region]) -> list[Region]:
    """Split the regions that hold several things, and put in the headings that the file has `tagged`."""
    filled, _ = fill(regions, words)
    regions = [part for region, own in filled for part in _parts(region, own)]
    if not tagged:
        return regions
    index = index_of(words)
    for heading in tagged:
        own = index.centred_in(heading.box)
        is_cell = any(
            region.kind is Kind.TABLE and region.box.contains_centre(heading.box) for region in regions
        )
        if own and not is_cell and sum(len(word.text) for word in own) <= MAX_TAGGED_CHARACTERS:
            regions = _with_tagged(regions, replace(heading, box=box_of(own)), index)
    return regions


def _parts(region: Region, words: list[Word]) -> list[Region]:
    return cut_up(region, words) if region.kind in PROSE_KINDS else [region]


def _with_tagged(regions: list[Region], heading: Region, words: BoxIndex[Word]) -> list[Region]:
    """The heading takes the place of the regions that it covers, and divides one that it lies in."""
    kept = [heading]
    for region in regions:
        if region.kind is Kind.FIGURE or not region.box.touches(heading.box):
            kept.append(region)
        elif region.kind in PROSE_KINDS:
            kept += _remains(region, heading, words)
        elif region.box.overlap_ratio(heading.box) < MIN_REPLACED_SHARE:
            kept.append(region)
    return kept


def _remains(region: Region, heading: Region, words: BoxIndex[Word]) -> list[Region]:
    """The parts of a region above and below a heading."""
    rest = [word for word in words.centred_in(region.box) if not heading.box.contains_centre(word.box)]
    above = [word for word in rest if word.box.centre[1] < heading.box.y0]
    below = [word for word in rest if word.box.centre[1] >= heading.box.y0]
    return [replace(region, box=box_of(part)) for part in (above, below) if part]
