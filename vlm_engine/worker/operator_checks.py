"""Checking a vendor's fused operators against the plain ones on the CPU, at the model's own head sizes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ..errors import EngineError
from ..models.interface import HeadShape
from ..ops.kv_cache import AttentionMetadata, LayerCache, RotaryEmbedding, Segment
from ..ops.plain import Operators

# Relative to a row's norm. Rounding to bfloat16 stays under 0.01, and a wrong mask or layout comes near 1.
MAX_ERROR = 0.05
ROWS = 21
DECODE_ROWS = 4
SHORT = 5  # the tokens of the second, short sequence
LARGE = 256  # a model's activations can be so large that their squares overflow float16


class ModelShapes(NamedTuple):
    decoder: HeadShape
    vision: HeadShape
    block_size: int


def check_operator(name: str, ops: Operators, shapes: ModelShapes) -> None:
    """Raises `EngineError` for a wrong result. The vendor's own errors pass through."""
    got = _OperatorTrial(ops, shapes).run(name)
    wanted = _OperatorTrial(Operators(torch.float32), shapes).run(name)
    expect_close(got, wanted)


def expect_close(got: Tensor, wanted: Tensor) -> None:
    got = got.cpu().float().flatten(1)
    wanted = wanted.cpu().float().flatten(1)
    if got.shape != wanted.shape:
        raise EngineError("its result has the wrong shape")
    row_errors = (got - wanted).norm(dim=1) / wanted.norm(dim=1).clamp(min=1e-6)
    error = float(row_errors.max())
    if not error <= MAX_ERROR:  # not `>`, so that NaN fails too
        raise EngineError(f"its result is off by {error:.0%}")


class _OperatorTrial:
    """Runs one operator on seeded inputs, which are the same for every set of operators."""

    def __init__(self, ops: Operators, shapes: ModelShapes) -> None:
        self._ops = ops
        self._shapes = shapes
        self._generator = torch.Generator().manual_seed(0)

    def run(self, name: str) -> Tensor:
        trials: dict[str, Callable[[], Tensor]] = {
            "embedding": self._embedding,
            "normalise": self._normalise,
            "quick_gelu": self._quick_gelu,
            "rms_norm": self._rms_norm,
            "swiglu": self._swiglu,
            "rotate": self._rotate,
            "store": self._store,
            "attend_images": self._attend_images,
            "attend_prefill": self._attend_prefill,
            "attend_decode": self._attend_decode,
            "attend_paged": self._attend_paged,
        }
        return trials[name]()

    def _embedding(self) -> Tensor:
        table = torch.randn(ROWS, 64, generator=self._generator)
        return self._ops.embedding(table)(torch.tensor([ROWS - 1, 0, 3, 3]))

    def _normalise(self) -> Tensor:
        pixels = torch.randint(256, (ROWS, ROWS, 3), dtype=torch.uint8, generator=self._generator)
        return self._ops.normalise(pixels, [0.2, 0.5, 0.7], [0.1, 0.2, 0.3])

    def _quick_gelu(self) -> Tensor:
        return self._ops.quick_gelu(self._random(ROWS, 512))

    def _rms_norm(self) -> Tensor:
        width = self._shapes.decoder.query * self._shapes.decoder.size
        return self._ops.rms_norm(LARGE * self._random(ROWS, width), self._random(width), 1e-6)

    def _swiglu(self) -> Tensor:
        return self._ops.swiglu(self._random(ROWS, 512))

    def _rotate(self) -> Tensor:
        """Both uses: the decoder's, in the activations' type, and a vision tower's, in float32."""
        results = []
        for heads, dtype in ((self._shapes.decoder, self._ops.dtype), (self._shapes.vision, torch.float32)):
            angles = torch.randn(ROWS, heads.size // 2, generator=self._generator)
            cos = angles.cos().to(dtype).to(self._ops.device)
            sin = angles.sin().to(dtype).to(self._ops.device)
            x = self._random(ROWS, heads.query + 1, heads.size)[:, 1:]  # not contiguous, as in the model
            results.append(self._ops.rotate(x, RotaryEmbedding(cos, sin)).flatten(1))
        return torch.cat(results, dim=1)

    def _store(self) -> Tensor:
        return torch.cat(list(self._filled_cache()))

    def _attend_images(self) -> Tensor:
        heads = self._shapes.vision
        queries, keys, values = self._random(64 + ROWS, 3, heads.query, heads.size).unbind(1)
        return self._ops.attend_images(queries, keys, values, [64, ROWS])

    def _attend_prefill(self) -> Tensor:
        """The first sequence goes on from what is cached, so its mask must align with the last key."""
        return self._ops.attend_prefill(
            self._queries(ROWS + SHORT), self._filled_cache(), self._metadata(ROWS, SHORT)
        )

    def _attend_decode(self) -> Tensor:
        metadata = self._metadata(DECODE_ROWS - 1, 1)
        return self._ops.attend_decode(self._queries(DECODE_ROWS), self._filled_cache(), metadata)

    def _attend_paged(self) -> Tensor:
        """A prefill and a decode step, which take different kernels."""
        cache = self._filled_cache()
        prefill = self._ops.attend(self._queries(ROWS + SHORT), cache, self._metadata(ROWS, SHORT))
        return torch.cat([prefill, self._ops.attend(self._queries(2), cache, self._metadata(1, 1))])

    def _filled_cache(self) -> LayerCache:
        heads = self._shapes.decoder
        metadata = self._metadata(self._long_context, SHORT)
        # Ascend's paged operator counts each row's blocks anew, and wants that many in the cache.
        blocks = DECODE_ROWS * metadata.host_tables.shape[1]
        cache = self._ops.empty_cache(blocks, metadata.block_size, heads.key, heads.size)
        keys, values = self._random(self._long_context + SHORT, 2, heads.key, heads.size).unbind(1)
        self._ops.store(keys, values, cache, metadata)
        return cache

    @property
    def _long_context(self) -> int:
        return self._shapes.block_size + ROWS + 3

    def _metadata(self, long_rows: int, short_rows: int) -> AttentionMetadata:
        """A step with the last rows of a long and of a short sequence, whose blocks are out of order."""
        block_size = self._shapes.block_size
        long_blocks = math.ceil(self._long_context / block_size)
        short_blocks = math.ceil(SHORT / block_size)
        long_table = list(range(long_blocks, 0, -1))
        short_table = list(range(long_blocks + 1, long_blocks + 1 + short_blocks))
        segments = [
            Segment(slice(0, long_rows), self._long_context, long_table),
            Segment(slice(long_rows, long_rows + short_rows), SHORT, short_table),
        ]
        return AttentionMetadata(segments, block_size, self._ops.device)

    def _queries(self, rows: int) -> Tensor:
        return 2 * self._random(rows, self._shapes.decoder.query, self._shapes.decoder.size)

    def _random(self, *shape: int) -> Tensor:
        """Random numbers, rounded to bfloat16 so that every float type gets the same inputs."""
        return self._ops.place(torch.randn(shape, generator=self._generator).bfloat16())
