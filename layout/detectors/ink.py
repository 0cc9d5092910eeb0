"""The detector for a page whose text nobody has read: the geometry detector, over runs of its ink."""

import numpy as np
from PIL.Image import Image

from ..geometry import Box
from ..order import in_reading_order
from ..order.tiles import Role
from ..pixels.graphics import find_graphics
from ..pixels.ink import MIN_CONTRAST, Ink, InkText, gather_blocks, merged, runs_among
from ..pixels.raster import Raster, paper_colour
from ..regions import Kind, Region
from ..text.lines import lines_of_runs
from ..text.runs import Run
from . import geometry

SIZE_PER_GLYPH_HEIGHT = 1.4  # for a page without a whole line
# In type sizes.
MIN_FRAME_HEIGHT = 2.0
MIN_RUN_HEIGHT = 0.4  # less is a dot or a speck
MAX_BODY_HEIGHT = 1.3  # up to it, runs differ only by their ascenders and descenders
MAX_LINE_GAP = 2.0  # as at a Chinese comma, or at a sign too low to be a glyph
RULING_REACH = 0.3
MIN_PROSE_HEIGHT = 2.5

MIN_FRAMED_GLYPHS = 6  # inside a mark, for it to be a frame or a table's lattice
MIN_LATTICE_RULINGS = 3  # each way
MIN_SHARED_WIDTH = 0.2  # of the narrower of two regions, for them to be one
MIN_HEADING_GLYPH = 1.25  # of the usual glyph's height; a tall run of usual glyphs is two lines that touch
MAX_PHOTOGRAPH_PAPER = 0.5  # the share of its pixels that have the paper's shade
# Of a table's rows: those that have a cell on each side of one gap, and those that may run across it.
MIN_PARTED_ROWS = 0.6
MAX_SPANNING_ROWS = 0.15

_ROLES = {Kind.HEADING: Role.HEADING, Kind.FIGURE: Role.PICTURE, Kind.TABLE: Role.TABLE}


def find_regions_in_ink(image: Image, page: Box, ink: Ink) -> list[Region]:
    """In reading order. `image` shows `page`. Formulas, lists and captions come out as paragraphs."""
    scale = image.width / page.width
    size = scale * (ink.type_size or SIZE_PER_GLYPH_HEIGHT * ink.glyph_height)
    if not size:
        return []
    glyphs = [_in_pixels(glyph, page, scale) for glyph in ink.part(page).glyphs]
    lines = [_in_pixels(line, page, scale).box for line in ink.long_lines]
    texts = _runs_of_ink(glyphs, size)
    drawn = _drawn_regions(Raster(image, 1), texts, lines, size)
    outside = [text for text in texts if not any(region.box.contains_centre(text.box) for region in drawn)]
    runs = [_as_run(text, size, scale * ink.glyph_height) for text in outside]
    written = []
    for region in geometry.find_regions(runs, Box(0, 0, *image.size), []):
        if region.kind is Kind.TABLE and not _has_columns(region.box, runs):
            inside = [text for text in outside if region.box.contains_centre(text.box)]
            written += [Region(Kind.PARAGRAPH, part.box) for part in gather_blocks(inside)]
        else:
            written.append(region)
    regions = [region for region in _joined(drawn + written, size) if not _is_speck(region, size)]
    return [
        Region(region.kind, _shifted(region.box.scaled(1 / scale), page.x0, page.y0))
        for region in _in_order(regions, size)
    ]


def _in_pixels(glyph: InkText, page: Box, scale: float) -> InkText:
    box = _shifted(glyph.box, -page.x0, -page.y0).scaled(scale)
    return InkText(box, glyph.characters, glyph.glyph_height * scale)


def _shifted(box: Box, right: float, down: float) -> Box:
    return Box(box.x0 + right, box.y0 + down, box.x1 + right, box.y1 + down)


def _runs_of_ink(glyphs: list[InkText], size: float) -> list[InkText]:
    letters = [glyph for glyph in glyphs if not _is_frame(glyph, glyphs, size)]
    return [text for text in map(merged, runs_among(letters)) if text.box.height >= MIN_RUN_HEIGHT * size]


def _drawn_regions(raster: Raster, texts: list[InkText], lines: list[Box], size: float) -> list[Region]:
    """A photograph's specks pass for short runs, so photographs are sought beside the long lines alone."""
    graphics = find_graphics(raster, [text.box for text in texts], size)
    photographs = [box for box in find_graphics(raster, lines, size).pictures if _hides_paper(box, raster)]
    lattices = _lattices([drawing.box for drawing in graphics.drawings], size)
    tables = [box for box in lattices if not any(photo.contains_centre(box) for photo in photographs)]
    drawings = [box for box in graphics.pictures if not any(map(box.touches, photographs + tables))]
    figures = [Region(Kind.FIGURE, box) for box in photographs + drawings]
    return figures + [Region(Kind.TABLE, box) for box in tables]


def _hides_paper(box: Box, raster: Raster) -> bool:
    contrast = np.abs(np.asarray(raster.crop(box), np.int16) - paper_colour(raster.image)).max(axis=-1)
    return bool((contrast < MIN_CONTRAST).mean() <= MAX_PHOTOGRAPH_PAPER)


def _is_frame(mark: InkText, glyphs: list[InkText], size: float) -> bool:
    if mark.box.height < MIN_FRAME_HEIGHT * size:
        return False
    return sum(mark.box.contains_centre(glyph.box) for glyph in glyphs) > MIN_FRAMED_GLYPHS


def _as_run(text: InkText, body_size: float, body_glyph_height: float) -> Run:
    """Its letters are unknown, and only their number matters."""
    box = text.box
    is_tall = box.height > MAX_BODY_HEIGHT * body_size
    size = box.height if is_tall and text.glyph_height >= MIN_HEADING_GLYPH * body_glyph_height else body_size
    lacking = max(0.0, size - box.height) / 2
    return Run(box._replace(y0=box.y0 - lacking, y1=box.y1 + lacking), "N" * text.characters, size)


def _has_columns(table: Box, runs: list[Run]) -> bool:
    """The pieces of formulas line up by chance, but no one gap runs down between them."""
    cells = [run for run in runs if table.contains_centre(run.box)]
    rows = [[run.box for run in row] for row in lines_of_runs(cells)]
    for x in {cell.box.x0 for cell in cells}:
        spanning = sum(any(box.x0 < x < box.x1 for box in row) for row in rows)
        parted = sum(row[0].x1 < x <= row[-1].x0 for row in rows)
        if spanning <= MAX_SPANNING_ROWS * len(rows) and parted >= MIN_PARTED_ROWS * len(rows):
            return True
    return False


def _is_speck(region: Region, size: float) -> bool:
    """In a margin, so narrow a mark may be the page's number."""
    return region.box.width < size and not region.kind.is_furniture


def _lattices(rulings: list[Box], size: float) -> list[Box]:
    groups: list[list[Box]] = []
    for ruling in rulings:
        reach = ruling.grown(RULING_REACH * size)
        crossed = [group for group in groups if any(map(reach.touches, group))]
        groups = [group for group in groups if group not in crossed]
        groups.append([ruling, *(other for group in crossed for other in group)])
    return [Box.around(group) for group in groups if _is_lattice(group)]


def _is_lattice(rulings: list[Box]) -> bool:
    level = sum(ruling.width > ruling.height for ruling in rulings)
    return min(level, len(rulings) - level) >= MIN_LATTICE_RULINGS


def _joined(regions: list[Region], size: float) -> list[Region]:
    """A wide space or a script splits a line into runs, whose regions belong together."""
    apart = [region for region in regions if region.kind is Kind.FIGURE]
    texts: list[Region] = []
    for region in (region for region in regions if region.kind is not Kind.FIGURE):
        whole = region
        while parts := [other for other in texts if _are_one(whole.box, other.box, size)]:
            texts = [other for other in texts if other not in parts]
            largest = max([whole, *parts], key=lambda part: part.box.area)
            whole = Region(largest.kind, Box.around(part.box for part in [whole, *parts]))
        texts.append(whole)
    return apart + texts


def _are_one(first: Box, second: Box, size: float) -> bool:
    """Whether they overlap, or are pieces of one line. Columns that only graze each other stay apart."""
    shared = first.clipped(second)
    if not shared.height:
        return False
    is_one_line = max(first.height, second.height) < MIN_PROSE_HEIGHT * size
    if is_one_line and shared.x0 - shared.x1 <= MAX_LINE_GAP * size:
        return True
    return shared.width >= MIN_SHARED_WIDTH * min(first.width, second.width)


def _in_order(regions: list[Region], size: float) -> list[Region]:
    def role(region: Region) -> Role:
        is_prose = region.box.height >= MIN_PROSE_HEIGHT * size
        return _ROLES.get(region.kind, Role.PROSE if is_prose else Role.TEXT)

    headers = [region for region in regions if region.kind is Kind.PAGE_HEADER]
    footers = [region for region in regions if region.kind is Kind.PAGE_FOOTER]
    body = [region for region in regions if not region.kind.is_furniture]
    return [*headers, *in_reading_order(body, lambda region: region.box, role_of=role), *footers]
