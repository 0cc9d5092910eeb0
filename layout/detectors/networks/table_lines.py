"""The third network: the lines between a table's rows and between its columns, from its picture."""

import functools
from typing import NamedTuple

import numpy as np
import onnxruntime

from ...deferred import Deferred
from ...regions import Grid
from .graph import Floats, Graph
from .groups import Group
from .pictures import Pixels, resized
from .pymupdf_patch import RESOURCES

# The settings that it is published with.
INPUT_SIZE = (300, 360)  # pixels across and down
MIN_ROW_PROBABILITY = 0.2
MIN_COLUMN_PROBABILITY = 0.25
MIN_DISTANCE = 0.01  # between two lines, as a share of the table's side


class _Divider(NamedTuple):
    at: float  # points from the table's corner
    probability: float


def find_grid(table: Group, pixels: Pixels) -> Grid | None:
    """`pixels` are the page's, one to a point. The network runs only if the lines are read."""
    x0, y0, x1, y1 = (max(0, int(edge)) for edge in table.box)
    crop = pixels[y0:y1, x0:x1]
    if not crop.size:
        return None
    grid = functools.cache(lambda: _predict(table, crop))
    return Grid(Deferred(lambda: grid().ys), Deferred(lambda: grid().xs))


def _predict(table: Group, crop: Pixels) -> Grid:
    height, width, _ = crop.shape
    planes = resized(crop, *INPUT_SIZE).transpose(2, 0, 1)[::-1].astype(np.float32, order="C") / 255
    outputs = (output[0] for output in grid_network().run(None, {"image": planes[None]}))
    row_logits, row_offsets, column_logits, column_offsets = outputs
    rows = _dividers(row_logits, row_offsets, MIN_ROW_PROBABILITY, height)
    columns = _dividers(column_logits, column_offsets, MIN_COLUMN_PROBABILITY, width)
    centres = np.array([line.centre for line in table.lines]) - table.box[:2]
    ys = _between_text(rows, centres[:, 1], height)
    xs = _between_text(columns, centres[:, 0], width)
    return Grid([table.box.y0 + y for y in ys], [table.box.x0 + x for x in xs])


@functools.cache
def grid_network() -> onnxruntime.InferenceSession:
    graph = Graph(RESOURCES / "table_grid_model_v4_ep.onnx")
    graph.keep_outputs(["h_on_logit", "h_offset", "v_on_logit", "v_offset"])
    return graph.session()


def _dividers(logits: Floats, offsets: Floats, min_probability: float, length: int) -> list[_Divider]:
    """Each of the evenly spaced anchors proposes a line near it. Of close lines, the likeliest stays."""
    probabilities = np.exp(-np.logaddexp(0, -logits))
    steps = len(logits) - 1
    kept: list[float] = []
    for anchor in np.argsort(-probabilities):
        share = float(anchor + offsets[anchor]) / steps
        if probabilities[anchor] >= min_probability and all(abs(share - at) >= MIN_DISTANCE for at in kept):
            kept.append(share)
    nearest = (min(max(round(share * steps), 0), steps) for share in kept)
    return sorted(_Divider(share * length, probabilities[n]) for share, n in zip(kept, nearest, strict=True))


def _between_text(dividers: list[_Divider], centres: Floats, length: int) -> list[float]:
    """Those with text on both sides. Of several with no text between them, the likeliest."""
    centres = np.sort(centres[(centres >= 0) & (centres <= length)])
    best: dict[int, _Divider] = {}  # by how many lines of text come before
    for divider in dividers:
        before = int(np.searchsorted(centres, divider.at))
        if 0 < before < len(centres) and divider.probability >= best.get(before, divider).probability:
            best[before] = divider
    return [divider.at for divider in best.values()]
