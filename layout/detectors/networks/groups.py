"""The second network, on a graph of the page's lines: which belong together, and as what."""

import functools
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
import yaml
from numpy.typing import NDArray

from ...geometry import Box
from .graph import Floats, Graph, Node
from .image_features import image_features
from .lines import Line
from .pictures import Pixels
from .pymupdf_patch import RESOURCES, layout_module

NAME = "layout_rf2.4.1+imf1"
EDGE_CONVOLUTIONS = (
    "/gcn_conv_list.0/nn_model/nn_model.0/nn_model.0.0/Gemm_output_0",
    "/gcn_conv_list.1/nn_model/nn_model.0/nn_model.0.0/Gemm_output_0",
)
# The settings that it is published with.
NEIGHBOURS = 20
MIN_LINK_PROBABILITY = 0.55
EDGE_FEATURES = 24
OWN_MEASURES = 6  # which come before MuPDF's: the share of digits, and the five kinds of node


class Group(NamedTuple):
    label: str
    box: Box
    lines: list[Box]


def find_groups(lines: list[Line], pixels: Pixels) -> list[Group]:
    if not lines:
        return []
    boxes = np.array([line.box for line in lines], np.float32)
    edges, edge_features = _edges(boxes)
    helpers = layout_module("common_util")
    inputs = {
        "x": helpers.get_boxes_transform(boxes.tolist()),
        "edge_index": edges,
        "edge_attr": edge_features,
        "rf_features": _measures(lines),
        "text_patterns": np.array([helpers.get_text_pattern(line.text) for line in lines], np.float32),
        "image_features": image_features(pixels, boxes.astype(np.float64)),
        "k": np.array(min(len(lines), NEIGHBOURS), np.int64),
        "batch": np.zeros(len(lines), np.int64),
    }
    class_logits, link_logits = _network().run(None, inputs)
    links = np.zeros((len(lines), len(lines)), bool)
    links[*edges] = link_logits[:, 1] - link_logits[:, 0] > _logit(MIN_LINK_PROBABILITY)
    classes = class_logits.argmax(axis=1)
    scores = class_logits.max(axis=1)
    groups = helpers.group_node_by_edge(classes, scores, links, boxes, _settings()["class_priority"])
    labels = _settings()["class_list"]
    return [
        Group(
            labels[group["group_class"]], Box(*group["group_bbox"]), [lines[n].box for n in group["indicies"]]
        )
        for group in groups
    ]


@functools.cache
def _network() -> onnxruntime.InferenceSession:
    graph = Graph(RESOURCES / f"{NAME}.onnx")
    for layer in EDGE_CONVOLUTIONS:
        _multiply_before_gathering(graph, graph.producer(layer))
    return graph.session()


def _multiply_before_gathering(graph: Graph, layer: Node) -> None:
    """The layer multiplies `[a, b - a]` by `[V, W]`, for each line `a` and each of its neighbours `b`.

    That is `aV - aW + bW`, whose products are needed only once for each line.
    """
    pairs, weights, bias = layer.input
    concat = graph.producer(pairs)
    first, difference = map(graph.producer, concat.input)
    second = graph.producer(difference.input[0])
    lines = first.input[0]
    v, w = graph.add("Split", weights, outputs=2, axis=1)
    (of_first,) = graph.add("Gemm", lines, *graph.add("Sub", v, w), bias, transB=1)
    (of_second,) = graph.add("Gemm", lines, w, transB=1)
    first.input[0], second.input[0] = of_first, of_second
    graph.change(layer, "Add", first.output[0], second.output[0])
    graph.remove(concat, difference)


@functools.cache
def _settings() -> Any:
    return yaml.load((RESOURCES / f"{NAME}.yaml").read_bytes(), yaml.CSafeLoader)["data"]


def _edges(boxes: Floats) -> tuple[NDArray[np.int64], Floats]:
    """The pairs of neighbouring lines, and how each pair lies. The network cannot do without one."""
    helpers = layout_module("pymupdf_util_edge")
    pairs = helpers.build_edge_index(boxes)
    if not pairs:
        return np.zeros((2, 1), np.int64), np.zeros((1, EDGE_FEATURES), np.float32)
    return np.array(pairs, np.int64).T, helpers.get_edge_transform_bbox_add_alignment(boxes, pairs)


def _measures(lines: list[Line]) -> Floats:
    of_mupdf = attrgetter(*_settings()["rf_names"][OWN_MEASURES:])
    rows = np.zeros((len(lines), len(_settings()["rf_names"])), np.float32)
    rows[:, 0] = [sum(map(str.isdigit, line.text)) / max(len(line.text), 1) for line in lines]
    rows[:, 1] = [bool(line.text) for line in lines]  # no node is a picture or a ruling
    rows[:, OWN_MEASURES:] = [of_mupdf(line.measures) for line in lines]
    return rows


def _logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))
