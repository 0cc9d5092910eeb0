"""A copy of the recogniser's network that does most of its products in int8."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from ....layout.detectors.networks.graph import Graph, Node
from ....layout.onnx_options import session_options
from .network import Floats

MAX_WEIGHT = 63  # 7 bits, since AVX2 adds each pair of products in 16 bits
CHANNELS_LAST = [0, 2, 3, 1]
CHANNELS_FIRST = [0, 3, 1, 2]
CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators

Means = dict[str, Floats]  # of each channel, by the name of the value


class Linear(NamedTuple):
    source: str  # the value that it multiplies
    matrix: Floats  # inputs by outputs
    bias: Floats


class Mixer(NamedTuple):
    """Two pointwise convolutions around a GELU. These hold most of the network's arithmetic."""

    nodes: tuple[Node, Node, Node]
    widening: Linear
    narrowing: Linear


class Classifier(NamedTuple):
    """The product with the whole alphabet and its bias, before the last softmax."""

    nodes: tuple[Node, Node]
    linear: Linear


def quantised(path: Path, sample: Floats) -> bytes | None:
    """None if the network is not built of mixers, as PP-OCRv6 is. `sample` is a line of text as input."""
    with tempfile.TemporaryDirectory() as folder:
        simple = Path(folder) / path.name
        _simplify(path, simple)
        graph = Graph(simple)
        if not (mixers := list(_mixers(graph))):
            return None
        classifiers = list(_classifiers(graph))
        linears = [linear for mixer in mixers for linear in (mixer.widening, mixer.narrowing)]
        means = _input_means(linears + [each.linear for each in classifiers], Graph(simple), sample)
    for mixer in mixers:
        _quantise_mixer(mixer, means, graph)
    for (product, addition), linear in classifiers:
        graph.change(addition, "Identity", _int8_product(linear.source, linear, means, graph))
        graph.remove(product)
    return graph.serialised()


def _simplify(path: Path, simple: Path) -> None:
    """Exporters spell a bias or a GELU in several ways. ONNX Runtime's optimiser leaves one."""
    options = session_options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(simple)
    unwanted = ["MatmulTransposeFusion", "MatMulAddFusion"]  # they would hide the classifier
    onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"], disabled_optimizers=unwanted)


def _mixers(graph: Graph) -> Iterator[Mixer]:
    for first in graph.nodes("Conv"):
        gelu = graph.sole_consumer(first, "Gelu")
        second = gelu and graph.sole_consumer(gelu, "Conv")
        if second and (widening := _as_linear(first, graph)) and (narrowing := _as_linear(second, graph)):
            yield Mixer((first, gelu, second), widening, narrowing)


def _as_linear(convolution: Node, graph: Graph) -> Linear | None:
    """None unless it is pointwise, and has a bias."""
    usual = {"strides": 1, "group": 1, "pads": 0}
    is_usual = all(value == usual[name] for name in usual for value in graph.integers(convolution, name))
    if not is_usual or len(convolution.input) != 3:
        return None
    kernel, bias = map(graph.weight, convolution.input[1:])
    if kernel is None or bias is None or kernel.shape[2:] != (1, 1):
        return None
    return Linear(convolution.input[0], kernel[:, :, 0, 0].T, bias)


def _classifiers(graph: Graph) -> Iterator[Classifier]:
    for product in graph.nodes("MatMul"):
        addition = graph.sole_consumer(product, "Add")
        if addition and graph.sole_consumer(addition, "Softmax"):
            matrix, bias = graph.weight(product.input[1]), graph.weight(addition.input[1])
            if matrix is not None and bias is not None and bias.shape == matrix.shape[1:]:
                yield Classifier((product, addition), Linear(product.input[0], matrix, bias))


def _input_means(linears: list[Linear], probe: Graph, sample: Floats) -> Means:
    sources = [linear.source for linear in linears]
    probe.keep_outputs(sources)
    session = probe.session()
    values = session.run(None, {session.get_inputs()[0].name: sample})
    # A convolution takes planes, and the classifier takes steps.
    means = (value.mean(axis=(0, 2, 3) if value.ndim == 4 else (0, 1)) for value in values)
    return dict(zip(sources, means, strict=True))


def _quantise_mixer(mixer: Mixer, means: Means, graph: Graph) -> None:
    first, gelu, last = mixer.nodes
    (rows,) = graph.add("Transpose", mixer.widening.source, perm=CHANNELS_LAST)
    wide = _int8_product(rows, mixer.widening, means, graph)
    (active,) = graph.add("FastGelu", wide, domain=CONTRIBUTED)  # its error is far under int8's
    mixed = _int8_product(active, mixer.narrowing, means, graph)
    shortcut = graph.sole_consumer(last, "Add")
    if shortcut and mixer.widening.source in shortcut.input:  # added to rows, it saves a transposition
        (mixed,) = graph.add("Add", rows, mixed)
        graph.remove(last)
        last = shortcut
    graph.remove(first, gelu)
    graph.change(last, "Identity", *graph.add("Transpose", mixed, perm=CHANNELS_FIRST))


def _int8_product(rows: str, linear: Linear, means: Means, graph: Graph) -> str:
    """Each output's weights have a scale of their own. The input gets its scale as the network runs."""
    scales = np.maximum(np.abs(linear.matrix).max(axis=0) / MAX_WEIGHT, np.finfo(np.float32).tiny)
    integers = (linear.matrix / scales).round().astype(np.int8)
    # Bias correction. Most of what rounding does to an output is a constant shift, which loses spaces.
    bias = linear.bias + means[linear.source] @ (linear.matrix - integers * scales)
    matrix, scale, shift = map(graph.add_weight, (integers, scales, bias))
    no_zero_point = ""
    inputs = rows, matrix, scale, no_zero_point, shift
    return graph.add("DynamicQuantizeMatMul", *inputs, domain=CONTRIBUTED)[0]
