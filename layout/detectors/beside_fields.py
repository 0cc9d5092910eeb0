"""The layout model sees a form's fields too, and takes them and all around them for a table or a picture."""

from dataclasses import replace

from ..geometry import Box
from ..regions import Kind, Region
from ..text.page_text import PageText
from ..text.runs import runs_of
from . import geometry
from .choice import Detector


def beside_fields(model: Detector, field_rows: list[Box]) -> Detector:
    """The model, but with geometry's regions for what is left of such a table or picture."""

    def detect(text: PageText) -> list[Region]:
        regions = []
        for region in model(text):
            is_drawn = region.kind in (Kind.TABLE, Kind.FIGURE)
            if is_drawn and any(map(region.box.contains_centre, field_rows)):
                regions += _left_of(region, field_rows, text)
            else:
                regions.append(region)
        return regions

    return detect


def _left_of(region: Region, field_rows: list[Box], text: PageText) -> list[Region]:
    """Each stretch between two rows of fields is laid out by itself."""
    rows = sorted(filter(region.box.contains_centre, field_rows), key=lambda row: row.y0)
    tops = [region.box.y0, *(row.centre[1] for row in rows)]
    runs = list(runs_of(text.words))
    regions = []
    for top, bottom in zip(tops, [*tops[1:], region.box.y1], strict=True):
        stretch = region.box._replace(y0=top, y1=bottom)
        regions += geometry.find_regions(
            [run for run in runs if stretch.contains_centre(run.box)], text.box, []
        )
    return [replace(each, kind=Kind.PARAGRAPH) if each.kind.is_furniture else each for each in regions]
