"""The first network, a U-Net: what the page's picture shows under each line.

As published, it ends by enlarging five levels of features to the size of its input, which takes 58 MB.
Here they are taken as they are, and only the part under each line is enlarged.
"""

import functools

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from .graph import Floats, Graph
from .pictures import Pixels, resized
from .pymupdf_patch import RESOURCES, layout_module

SIDE = 300  # pixels of the network's square input
TINY = 1e-12  # keeps a logarithm finite

Window = tuple[slice, slice]  # rows and columns of the network's input


def image_features(pixels: Pixels, boxes: NDArray[np.float64]) -> Floats:
    """A row for each box: the mean and the peak of each feature, and then the scores of the classes."""
    logits, *levels = (output[0] for output in _network().run(None, {"input": _network_input(pixels)}))
    windows = _windows(boxes, pixels)
    means, peaks = zip(*(_pooled_level(level, windows) for level in levels), strict=True)
    return np.hstack([*means, *peaks, _pooled_classes(logits, windows)], dtype=np.float32)


@functools.cache
def _network() -> onnxruntime.InferenceSession:
    graph = Graph(RESOURCES / "feature_imf1.onnx")
    graph.fuse_activations()
    enlargements = map(graph.producer, graph.producer("combined").input)
    graph.keep_outputs(["logits", *(node.input[0] for node in enlargements)])
    return graph.session()


def _network_input(pixels: Pixels) -> Floats:
    grey = layout_module("common_util").to_gray(resized(pixels, SIDE, SIDE)).astype(np.float32)
    stretched: Floats = (grey - grey.min()) / max(np.ptp(grey), 1)
    return stretched[None, None]


def _windows(boxes: NDArray[np.float64], pixels: Pixels) -> list[Window]:
    height, width, _ = pixels.shape
    scale = SIDE / np.array([width, height])
    starts = np.floor(boxes[:, :2] * scale).clip(0, SIDE - 1).astype(int)
    stops = np.ceil(boxes[:, 2:] * scale).clip(starts + 1, SIDE).astype(int)
    return [(slice(y0, y1), slice(x0, x1)) for x0, y0, x1, y1 in np.hstack([starts, stops]).tolist()]


def _pooled_level(level: Floats, windows: list[Window]) -> tuple[Floats, Floats]:
    """The mean and the peak of each channel in each window, as if the level had been enlarged."""
    channels, side, _ = level.shape
    wide = cv2.resize(np.ascontiguousarray(level.transpose(1, 2, 0)), (SIDE, side))
    weights, sources = _interpolation(side)
    means = np.empty((len(windows), channels), np.float32)
    peaks = np.empty_like(means)
    for index, (rows, columns) in enumerate(windows):
        near = slice(sources[rows.start], sources[rows.stop - 1] + 2)
        strip = wide[near, columns]
        patch = weights[rows, near] @ strip.reshape(len(strip), -1)
        patch.sum(axis=0).reshape(-1, channels).sum(axis=0, out=means[index])
        patch.max(axis=0).reshape(-1, channels).max(axis=0, out=peaks[index])
    means /= _areas(windows)[:, None]
    return means, peaks


@functools.cache
def _interpolation(side: int) -> tuple[Floats, list[int]]:
    """The matrix that enlarges a level's rows, and the first of the two that each new row is made from."""
    weights = cv2.resize(np.eye(side, dtype=np.float32), (side, SIDE)).astype(np.float32)
    return weights, (weights > 0).argmax(axis=1).tolist()


def _pooled_classes(logits: Floats, windows: list[Window]) -> Floats:
    """Each class's mean, least and greatest probability, and the mean entropy and lead of the likeliest."""
    scores = np.hstack([logits[:, rows, columns].reshape(len(logits), -1) for rows, columns in windows])
    probabilities = np.exp(scores - scores.max(axis=0))
    probabilities /= probabilities.sum(axis=0)
    entropy = -(probabilities * np.log(probabilities + TINY)).sum(axis=0)
    areas = _areas(windows)
    starts = areas.cumsum() - areas
    pooled = [
        np.add.reduceat(probabilities, starts, axis=1) / areas,
        np.minimum.reduceat(probabilities, starts, axis=1),
        np.maximum.reduceat(probabilities, starts, axis=1),
        np.add.reduceat(entropy, starts) / areas,
        np.add.reduceat(_lead(probabilities), starts) / areas,
    ]
    return np.vstack(pooled, dtype=np.float32).T


def _lead(probabilities: Floats) -> Floats:
    """Of the likeliest class over the next. Sorting each pixel's classes would take ten times as long."""
    first = second = np.zeros_like(probabilities[0])
    for each in probabilities:
        second = np.maximum(second, np.minimum(first, each))
        first = np.maximum(first, each)
    lead: Floats = first - second
    return lead


def _areas(windows: list[Window]) -> NDArray[np.int64]:
    return np.array([(rows.stop - rows.start) * (columns.stop - columns.start) for rows, columns in windows])
