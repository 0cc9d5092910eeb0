"""Correcting the tables among a page's regions, and giving each its grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..deferred import Deferred
from ..drawings import Drawing
from ..geometry import Box
from ..regions import Grid, Kind, Region
from ..text.words import Word, prevailing_angle
from .flat_formulas import flattened, without_bars
from .grid import find_grid
from .margins import cut_at_captions, grown_to_headings, grown_to_phrases, grown_to_rulings, without_margins
from .outlines import MIN_SHARED, find_outlines, holds_artwork, words_in
from .parting import parted
from .pictures import cell_pictures
from .rulings import SNAP, Rulings, find_rulings, find_shades
from .sideways import upright_rulings, upright_words

MAX_CHART_FILL = 0.35  # of the slots in the grid that a chart's labels seem to form


def with_tables(
    regions: list[Region], words: list[Word], drawings: list[Drawing], bitmaps: Sequence[Box] = ()
) -> list[Region]:
    """Each table gets its final grid. Text that is not set in columns is left to become paragraphs."""
    drawings = without_bars(drawings, words)
    rulings = find_rulings(drawings)
    others = [region for region in regions if region.kind is not Kind.TABLE]
    if len(others) == len(regions) and not rulings.horizontal:
        return others
    words = flattened(words)
    tables = []
    for outline in _outlines(regions, words, rulings, drawings):
        box, margins = without_margins(outline, words_in(outline, words), rulings.within(outline.grown(SNAP)))
        hints = _hints(regions, box)
        if table := _table(box, words_in(box, words), rulings.within(box.grown(SNAP)), hints, drawings):
            if table.grid and not table.grid.angle:
                pictures = cell_pictures(box, words, drawings, bitmaps)
                table = replace(table, grid=replace(table.grid, pictures=tuple(pictures)))
                others = [region for region in others if not _shows_only(region, pictures, words)]
            others = [rest for region in others if (rest := _outside(region, outline))] + margins
            tables.append(table)
    return others + tables


def _outlines(
    regions: list[Region], words: list[Word], rulings: Rulings, drawings: list[Drawing]
) -> Iterator[Box]:
    found = find_outlines(regions, words, rulings, drawings)
    for box in found:
        grown = grown_to_headings(grown_to_rulings(box, words, rulings), words, rulings)
        grown = grown_to_phrases(grown, words)
        outline = box if any(grown.touches(other) for other in found if other != box) else grown
        for part in cut_at_captions(outline, words_in(outline, words), rulings.within(outline)):
            yield from parted(part, words, rulings)


def _table(
    box: Box, words: list[Word], rulings: Rulings, hints: Grid, drawings: list[Drawing]
) -> Region | None:
    if (angle := prevailing_angle(words)) in (90, 270):
        grid = find_grid(upright_words(words, angle), upright_rulings(rulings, angle), Grid([], []))
        return Region(
            Kind.TABLE, box, grid and replace(grid, angle=angle)
        )  # without a grid, the VLM reads it
    if holds_artwork(box, drawings) and _filled_share(hints, words) < MAX_CHART_FILL:
        return Region(Kind.FIGURE, box)
    grid = find_grid(words, rulings, hints, find_shades([each for each in drawings if each.box.touches(box)]))
    return Region(Kind.TABLE, box, grid) if grid else None


def _filled_share(grid: Grid, words: list[Word]) -> float:
    return len({grid.slot_of(word.box) for word in words}) / ((len(grid.ys) + 1) * (len(grid.xs) + 1))


def _hints(regions: list[Region], box: Box) -> Grid:
    """The model's lines, with one above each of the parts into which it cut the table."""
    parts = [(region.box, region.grid) for region in regions if region.grid and region.box.touches(box)]
    ys = Deferred(lambda: [y for part, grid in parts for y in (part.y0, *grid.ys)])
    xs = Deferred(lambda: [x for _, grid in parts for x in grid.xs])
    return Grid(ys, xs)


def _shows_only(region: Region, pictures: list[Box], words: list[Word]) -> bool:
    """Whether a region is a figure that the pictures in a table's cells have replaced."""
    is_shared = region.kind is Kind.FIGURE and any(map(region.box.contains_centre, pictures))
    return is_shared and not words_in(region.box, words)


def _outside(region: Region, table: Box) -> Region | None:
    """What is left of a region beside a table, whose words it would take. A chart in a cell stays."""
    box = region.box
    if region.kind is Kind.FIGURE:
        return None if min(table.overlap_ratio(box), box.overlap_ratio(table)) >= MIN_SHARED else region
    if box.overlap_ratio(table) >= MIN_SHARED:
        return None
    if not box.touches(table) or box.area > table.area or box.clipped(table).width < MIN_SHARED * box.width:
        return region
    return replace(region, box=box._replace(y1=table.y0) if box.y0 < table.y0 else box._replace(y0=table.y1))
