"""Correcting the layout model's headings and list items."""

from dataclasses import replace
from itertools import combinations, groupby

from ...layout.box_index import BoxIndex
from ...layout.regions import Kind, Region
from ...layout.text.lines import lines_of
from ...layout.text.words import Word, box_of, index_of
from .region_cuts import cut_up

MAX_TAGGED_CHARACTERS = 250  # more is a paragraph in a heading's style
MIN_REPLACED_SHARE = 0.6  # of a region, inside a tagged heading
MIN_COLUMN_LINES = 3

_DIVISIBLE = (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM)


def with_headings(regions: list[Region], words: list[Word], tagged: list[Region]) -> list[Region]:
    """Split the regions that hold several things, and put in the headings that the file has `tagged`."""
    regions = [part for region, own in _with_words(regions, words) for part in _parts(region, own)]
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


def _with_words(regions: list[Region], words: list[Word]) -> list[tuple[Region, list[Word]]]:
    """Each region with its words. A word goes to the smallest region that contains it, if any does."""
    smallest_first = sorted(regions, key=lambda region: region.box.area)
    owners: list[tuple[Region, list[Word]]] = [(region, []) for region in smallest_first]
    index = BoxIndex(owners, lambda owner: owner[0].box)
    for word in words:
        if holders := index.containing_centre(word.box):
            _, own = holders[0]
            own.append(word)
    return owners


def _parts(region: Region, words: list[Word]) -> list[Region]:
    if region.kind not in _DIVISIBLE:
        return [region]
    paragraphs = [list(group) for _, group in groupby(words, key=lambda word: word.paragraph)]
    if not _stand_side_by_side(paragraphs):
        return cut_up(region, words)
    return [part for own in paragraphs for part in cut_up(replace(region, box=box_of(own)), own)]


def _stand_side_by_side(paragraphs: list[list[Word]]) -> bool:
    """Whether two paragraphs are in columns, as when the model takes a whole page for one paragraph."""
    boxes = [box_of(own) for own in paragraphs if len(lines_of(own)) >= MIN_COLUMN_LINES]
    return any(a.clipped(b).height and not a.clipped(b).width for a, b in combinations(boxes, 2))


def _with_tagged(regions: list[Region], heading: Region, words: BoxIndex[Word]) -> list[Region]:
    """The heading takes the place of the regions that it covers, and divides one that it lies in."""
    kept = [heading]
    for region in regions:
        if region.kind is Kind.FIGURE or not region.box.touches(heading.box):
            kept.append(region)
        elif region.kind in _DIVISIBLE:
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
