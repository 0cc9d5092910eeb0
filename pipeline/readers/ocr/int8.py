"""A copy of the recogniser's network that does most of its products in int8."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from ....layout.detectors.networks.graph import Graph, Node
from .network import ERRORS_ONLY, Floats

MAX_WEIGHT = 63  # 7 bits, since AVX2 adds each pair of products in 16 bits
CHANNELS_LAST = [0, 2, 3, 1]
CHANNELS_FIRST = [0, 3, 1, 2]
CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators


class Linear(NamedTuple):
    matrix: Floats  # inputs by outputs
    bias: Floats


class Mixer(NamedTuple):
    """Two pointwise convolutions around a GELU. These hold most of the network's arithmetic."""

    nodes: tuple[Node, Node, Node]
    widening: Linear
    narrowing: Linear


def quantised(path: Path) -> bytes | None:
    """None if the network is not built of mixers, as PP-OCRv6 is."""
    graph = _simplified(path)
    if not (mixers := list(_mixers(graph))):
        return None
    for mixer in mixers:
        _quantise_mixer(mixer, graph)
    _quantise_classifier(graph)
    return graph.serialised()


def _simplified(path: Path) -> Graph:
    """Exporters spell a bias or a GELU in several ways. ONNX Runtime's optimiser leaves one."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = ERRORS_ONLY
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(Path(folder) / path.name)
        hiding_the_classifier = ["MatmulTransposeFusion", "MatMulAddFusion"]
        onnxruntime.InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=hiding_the_classifier
        )
        return Graph(Path(options.optimized_model_filepath))


def _mixers(graph: Graph) -> Iterator[Mixer]:
    for first in graph.nodes("Conv"):
        gelu = graph.sole_consumer(first, "Gelu")
        second = gelu and graph.sole_consumer(gelu, "Conv")
        if second and (widening := _as_linear(first, graph)) and (narrowing := _as_linear(second, graph)):
            yield Mixer((first, gelu, second), widening, narrowing)


def _as_linear(convolution: Node, graph: Graph) -> Linear | None:
    """None unless it is pointwise, and has a bias."""
    weights = [graph.weight(name) for name in convolution.input[1:]]
    if len(weights) != 2 or weights[0] is None or weights[1] is None or weights[0].shape[2:] != (1, 1):
        return None
    usual = {"strides": 1, "group": 1, "pads": 0}
    if any(value != usual[name] for name in usual for value in graph.integers(convolution, name)):
        return None
    return Linear(weights[0][:, :, 0, 0].T, weights[1])


def _quantise_mixer(mixer: Mixer, graph: Graph) -> None:
    first, gelu, second = mixer.nodes
    (rows,) = graph.add("Transpose", first.input[0], perm=CHANNELS_LAST)
    gelu.input[0] = _int8_product(rows, mixer.widening, graph)
    mixed = _int8_product(gelu.output[0], mixer.narrowing, graph)
    last = second
    shortcut = graph.sole_consumer(second, "Add")
    if shortcut and first.input[0] in shortcut.input:  # added here, it needs no change of layout of its own
        (mixed,) = graph.add("Add", rows, mixed)
        graph.remove(second)
        last = shortcut
    graph.remove(first)
    graph.change(last, "Identity", *graph.add("Transpose", mixed, perm=CHANNELS_FIRST))


def _quantise_classifier(graph: Graph) -> None:
    """The product with the whole alphabet, which the last softmax follows."""
    for product in graph.nodes("MatMul"):
        addition = graph.sole_consumer(product, "Add")
        if not addition or not graph.sole_consumer(addition, "Softmax"):
            continue
        matrix, bias = graph.weight(product.input[1]), graph.weight(addition.input[1])
        if matrix is not None and bias is not None and bias.shape == matrix.shape[1:]:
            graph.change(addition, "Identity", _int8_product(product.input[0], Linear(matrix, bias), graph))
            graph.remove(product)


def _int8_product(rows: str, linear: Linear, graph: Graph) -> str:
    """Each output's weights have a scale of their own. The input gets its scale as the network runs."""
    scales = np.maximum(np.abs(linear.matrix).max(axis=0) / MAX_WEIGHT, np.finfo(np.float32).tiny)
    integers = (linear.matrix / scales).round().astype(np.int8)
    matrix, scale, bias = map(graph.add_weight, (integers, scales, linear.bias))
    no_zero_point = ""
    return graph.add("DynamicQuantizeMatMul", rows, matrix, scale, no_zero_point, bias, domain=CONTRIBUTED)[0]
