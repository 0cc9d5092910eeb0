"""A page's regions, by the three networks in turn."""

from itertools import chain

import numpy as np
import pymupdf

from ...geometry import Box
from ...regions import Kind, Region
from .groups import Group, find_groups
from .lines import read_lines
from .pictures import Pixels
from .table_lines import find_grid

MAX_FIGURE_OVERLAP = 0.2  # of the union of two figures

KINDS = {
    "title": Kind.TITLE,
    "section-header": Kind.HEADING,
    "list-item": Kind.LIST_ITEM,
    "table": Kind.TABLE,
    "formula": Kind.FORMULA,
    "picture": Kind.FIGURE,
    "caption": Kind.CAPTION,
    "footnote": Kind.FOOTNOTE,
    "page-header": Kind.PAGE_HEADER,
    "page-footer": Kind.PAGE_FOOTER,
}


def predict(page: pymupdf.Page) -> list[Region]:
    pixmap = page.get_pixmap()
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, pixmap.n)
    regions = [_region(group, pixels) for group in find_groups(read_lines(page), pixels)]
    return _with_figures_merged(regions)


def _region(group: Group, pixels: Pixels) -> Region:
    kind = KINDS.get(group.label, Kind.PARAGRAPH)
    return Region(kind, group.box, find_grid(group, pixels) if kind is Kind.TABLE else None)


def _with_figures_merged(regions: list[Region]) -> list[Region]:
    """Figures that overlap, by themselves or through others, become one."""
    clusters: list[list[Region]] = []
    for figure in (region for region in regions if region.kind is Kind.FIGURE):
        touched = [each for each in clusters if any(_overlap(figure.box, other.box) for other in each)]
        clusters = [each for each in clusters if each not in touched] + [[*chain(*touched), figure]]
    merged = [cluster for cluster in clusters if len(cluster) > 1]
    others = [region for region in regions if region not in chain(*merged)]
    return others + [Region(Kind.FIGURE, Box.around([part.box for part in parts])) for parts in merged]


def _overlap(first: Box, second: Box) -> bool:
    shared = first.clipped(second).area
    return shared > MAX_FIGURE_OVERLAP * (first.area + second.area - shared)
