"""An ONNX network, as a graph that can be edited before it is loaded."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from google.protobuf import descriptor_pb2, message_factory
from numpy.typing import NDArray

from ...onnx_options import session_options

FLOAT_ATTRIBUTE, INTEGER_ATTRIBUTE, INTEGERS_ATTRIBUTE = 1, 2, 7
DATA_TYPES = {"float32": 1, "int8": 3}

# The fields of ONNX's schema that are edited, with their numbers. Protobuf carries all others over unread.
# The `onnx` package has the whole schema, but takes longer to import than a page takes to read.
SCHEMA: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "Model": {"graph": (7, "Graph")},
    "Graph": {"node": (1, ["Node"]), "initializer": (5, ["Tensor"]), "output": (12, ["Value"])},
    "Node": {
        "input": (1, ["string"]),
        "output": (2, ["string"]),
        "op_type": (4, "string"),
        "attribute": (5, ["Attribute"]),
        "domain": (7, "string"),
    },
    "Attribute": {
        "name": (1, "string"),
        "f": (2, "float"),
        "i": (3, "int64"),
        "ints": (8, ["int64"]),
        "type": (20, "int32"),
    },
    "Tensor": {
        "dims": (1, ["int64"]),
        "data_type": (2, "int32"),
        "name": (8, "string"),
        "raw_data": (9, "bytes"),
    },
    "Value": {"name": (1, "string")},
}

Floats = NDArray[np.float32]
Node = Any  # a message of a class that is made from SCHEMA


class Graph:
    def __init__(self, path: Path) -> None:
        self._model = _model_class().FromString(path.read_bytes())
        self._graph = self._model.graph

    def producer(self, value: str) -> Node:
        return next(node for node in self._graph.node if value in node.output)

    def nodes(self, operator: str) -> list[Node]:
        return [node for node in self._graph.node if node.op_type == operator]

    def sole_consumer(self, node: Node, operator: str) -> Node | None:
        """The only node that reads this one's output, if it is of that operator."""
        value = node.output[0]
        consumers = [other for other in self._graph.node if value in other.input]
        return consumers[0] if [other.op_type for other in consumers] == [operator] else None

    @staticmethod
    def integers(node: Node, name: str) -> list[int]:
        """Of an attribute, or none if it is unset."""
        own = (list(each.ints) or [each.i] for each in node.attribute if each.name == name)
        return next(own, [])

    def weight(self, value: str) -> Floats | None:
        """None unless it is a constant in float32."""
        for tensor in self._graph.initializer:
            if tensor.name == value and tensor.data_type == DATA_TYPES["float32"] and tensor.raw_data:
                return np.frombuffer(tensor.raw_data, "<f4").reshape(tensor.dims)
        return None

    def add_weight(self, array: NDArray[Any]) -> str:
        name = f"weight/{len(self._graph.initializer)}"
        data_type = DATA_TYPES[array.dtype.name]
        self._graph.initializer.add(
            name=name, dims=array.shape, data_type=data_type, raw_data=array.tobytes()
        )
        return name

    def add(
        self, operator: str, *inputs: str, outputs: int = 1, domain: str = "", **attributes: int | list[int]
    ) -> list[str]:
        """Gives the names of the new node's outputs. ONNX Runtime puts the nodes in order."""
        names = [f"{inputs[0]}/{operator}/{len(self._graph.node)}/{index}" for index in range(outputs)]
        node = self._graph.node.add(op_type=operator, input=inputs, output=names, domain=domain)
        for name, value in attributes.items():
            if isinstance(value, list):
                node.attribute.add(name=name, ints=value, type=INTEGERS_ATTRIBUTE)
            else:
                node.attribute.add(name=name, i=value, type=INTEGER_ATTRIBUTE)
        return names

    def change(self, node: Node, operator: str, *inputs: str) -> None:
        node.op_type = operator
        node.input[:] = inputs
        del node.attribute[:]

    def remove(self, *nodes: Node) -> None:
        for node in nodes:
            self._graph.node.remove(node)

    def fuse_activations(self) -> None:
        """A PRelu with one slope is a LeakyRelu, which ONNX Runtime runs inside the convolution before it."""
        weights = {tensor.name: tensor.raw_data for tensor in self._graph.initializer}
        for node in self._graph.node:
            if node.op_type == "PRelu":
                (slope,) = np.frombuffer(weights[node.input.pop()], "<f4")
                node.op_type = "LeakyRelu"
                node.attribute.add(name="alpha", f=slope, type=FLOAT_ATTRIBUTE)

    def keep_outputs(self, values: Iterable[str]) -> None:
        """ONNX Runtime runs every node, so those that none of these values needs are dropped."""
        del self._graph.output[:]
        for value in values:
            self._graph.output.add(name=value)
        needed = {output.name for output in self._graph.output}
        for index, node in reversed(list(enumerate(self._graph.node))):
            if needed.isdisjoint(node.output):
                del self._graph.node[index]
            else:
                needed.update(node.input)

    def serialised(self) -> bytes:
        return bytes(self._model.SerializeToString())

    def session(self) -> onnxruntime.InferenceSession:
        options = session_options()
        options.enable_cpu_mem_arena = False
        return onnxruntime.InferenceSession(self.serialised(), options, ["CPUExecutionProvider"])


@functools.cache
def _model_class() -> Any:
    field_type = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="graph.proto")
    for name, fields in SCHEMA.items():
        message = file.message_type.add(name=name)
        for field_name, (number, kind) in fields.items():
            field = message.field.add(name=field_name, number=number, label=field_type.LABEL_OPTIONAL)
            if isinstance(kind, list):
                field.label = field_type.LABEL_REPEATED
                (kind,) = kind
            if kind in SCHEMA:
                field.type_name = kind
            else:
                field.type = field_type.Type.Value(f"TYPE_{kind.upper()}")
    return message_factory.GetMessages([file])["Model"]
