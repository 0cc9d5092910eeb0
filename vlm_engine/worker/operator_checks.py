"""Holding a vendor's fused operators against the plain ones on the host, at the model's own head sizes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ..errors import EngineError
from ..models.interface import HeadShape
from ..ops.kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding, Segment
from ..ops.plain import Operators

# Of a row's length. bfloat16 alone stays under 0.01, and a wrong mask or layout comes near 1.
MAX_ERROR = 0.05
ROWS, SHORT = 21, 5


class ModelShapes(NamedTuple):
    decoder: HeadShape
    vision: HeadShape
    block_size: int


def check_operator(name: str, ops: Operators, shapes: ModelShapes) -> None:
    """Raises `EngineError`, or whatever the vendor does."""
    expect_close(
        _OperatorTrial(ops, shapes).run(name), _OperatorTrial(Operators(torch.float32), shapes).run(name)
    )


def expect_close(got: Tensor, wanted: Tensor) -> None:
    got, wanted = (x.cpu().float().flatten(1) for x in (got, wanted))
    if got.shape != wanted.shape:
        raise EngineError("its result has the wrong shape")
    error = float(((got - wanted).norm(dim=1) / wanted.norm(dim=1).clamp(min=1e-6)).max())
    if not error <= MAX_ERROR:  # so written that NaN fails too
        raise EngineError(f"its result is off by {error:.0%}")


class _OperatorTrial:
    """The same seeded inputs for whichever operators it is given."""

    def __init__(self, ops: Operators, shapes: ModelShapes) -> None:
        self._ops, self._shapes, self._generator = ops, shapes, torch.Generator().manual_seed(0)

    def run(self, name: str) -> Tensor:
        trial: Callable[[], Tensor] = getattr(self, f"_{name}")
        return trial()

    def _rms_norm(self) -> Tensor:
        width = self._shapes.decoder.query * self._shapes.decoder.size
        return self._ops.rms_norm(self._random(ROWS, width), self._random(width), 1e-6)

    def _swiglu(self) -> Tensor:
        return self._ops.swiglu(self._random(ROWS, 512))

    def _rotate(self) -> Tensor:
        """As the decoder does it, and as a vision tower does with its float32 angles."""
        results = []
        for heads, dtype in ((self._shapes.decoder, self._ops.dtype), (self._shapes.vision, torch.float32)):
            angles = torch.randn(ROWS, heads.size // 2, generator=self._generator)
            rotary = RotaryEmbedding(
                *(x.to(dtype).to(self._ops.device) for x in (angles.cos(), angles.sin()))
            )
            results.append(
                self._ops.rotate(self._random(ROWS, heads.query + 1, heads.size)[:, 1:], rotary).flatten(1)
            )
        return torch.cat(results, dim=1)

    def _store(self) -> Tensor:
        return torch.cat(list(self._filled()))

    def _attend_images(self) -> Tensor:
        heads = self._shapes.vision
        queries, keys, values = self._random(64 + ROWS, 3, heads.query, heads.size).unbind(1)
        return self._ops.attend_images(queries, keys, values, [64, ROWS])

    def _attend_prefill(self) -> Tensor:
        """The first sequence goes on from what is cached, so its mask must align with the last key."""
        return self._ops.attend_prefill(
            self._queries(ROWS + SHORT), self._filled(), self._metadata(ROWS, SHORT)
        )

    def _attend_decode(self) -> Tensor:
        return self._ops.attend_decode(self._queries(4), self._filled(), self._metadata(3, 1))

    def _filled(self) -> LayerCache:
        heads, metadata = self._shapes.decoder, self._metadata(self._long_context, SHORT)
        cache = self._ops.empty_cache(
            int(metadata.host_tables.max()) + 2, metadata.block_size, heads.key, heads.size
        )
        keys, values = self._random(self._long_context + SHORT, 2, heads.key, heads.size).unbind(1)
        self._ops.store(keys, values, cache, metadata)
        return cache

    @property
    def _long_context(self) -> int:
        return self._shapes.block_size + ROWS + 3

    def _metadata(self, first: int, second: int) -> AttentionMetadata:
        """The last rows of two sequences, whose blocks are out of order."""
        size = self._shapes.block_size
        few, many = (math.ceil(context / size) for context in (SHORT, self._long_context))
        long, short = list(range(many, 0, -1)), list(range(many + 1, many + 1 + few))
        segments = [
            Segment(slice(0, first), self._long_context, long),
            Segment(slice(first, first + second), SHORT, short),
        ]
        return AttentionMetadata(segments, size, self._ops.device)

    def _queries(self, rows: int) -> Tensor:
        return 2 * self._random(rows, self._shapes.decoder.query, self._shapes.decoder.size)

    def _random(self, *shape: int) -> Tensor:
        """Numbers that every float holds exactly."""
        return self._ops.place(torch.randn(shape, generator=self._generator).bfloat16())
