"""The detector for pages with a text layer: PyMuPDF's layout and table-grid models."""

import functools
from typing import Any

import pymupdf

from ..geometry import Box
from ..regions import Grid, Kind, Region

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


def find_regions(page: pymupdf.Page) -> list[Region]:
    """The regions of an unrotated page, in no order."""
    _keep_onnx_to_one_thread()
    page.get_layout(return_raw=True, do_sort=False)
    groups: list[dict[str, Any]] = page.layout_information or []
    return [_region(group) for group in groups]


def _region(group: dict[str, Any]) -> Region:
    box = Box(*map(float, group["group_bbox"][:4]))
    grid = None
    if lines := group.get("table_grid"):  # measured from the table's corner
        grid = Grid([box.y0 + float(y) for y in lines.h_lines], [box.x0 + float(x) for x in lines.v_lines])
    return Region(KINDS.get(group["class_name"], Kind.PARAGRAPH), box, grid)


@functools.cache
def _keep_onnx_to_one_thread() -> None:
    """Pages run in parallel already, and idle ONNX threads spin. PyMuPDF has no setting for this."""
    import onnxruntime

    class OneThread(onnxruntime.SessionOptions):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.intra_op_num_threads = 1

    onnxruntime.SessionOptions = OneThread
