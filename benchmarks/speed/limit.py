"""The least time that granite-docling's work could take here: its operations and bytes over measured rates.

All arithmetic counts at the int8 rate, the machine's best, though some of it keeps more bits.
The OCR that drafts the answers counts as free.
"""

import sys
import timeit
from collections.abc import Callable

import torch

TILE_OPERATIONS = 215e9
LAYER_WEIGHTS = 106e6
HEAD_WEIGHTS = 58e6
CACHE_BYTES = 30 * 2 * 3 * 68  # of a token, in int8: layers, keys and values, heads, a head and its scale
SIDE = 2048
STREAMED_BYTES = 2**29


def least_seconds(counts: dict[str, int]) -> float:
    """The towers' and the prompts' arithmetic, then the more of decoding's arithmetic and its reading."""
    operations, reading = _rates()
    print(f"int8 products: {operations / 1e9:.0f} GOP/s; memory: {reading / 1e9:.0f} GB/s", file=sys.stderr)
    prefill = counts["tiles"] * TILE_OPERATIONS + counts["tokens of prompts"] * 2 * LAYER_WEIGHTS
    decoding = counts["tokens of answers"] * 2 * (LAYER_WEIGHTS + HEAD_WEIGHTS)
    streamed = counts["steps"] * (LAYER_WEIGHTS + HEAD_WEIGHTS) + counts["cached tokens read"] * CACHE_BYTES
    return prefill / operations + max(decoding / operations, streamed / reading)


def _rates() -> tuple[float, float]:
    block = torch.ones(STREAMED_BYTES // 4)
    product = min(timeit.repeat(_int8_product(), number=1, repeat=50))
    return 2 * SIDE**3 / product, STREAMED_BYTES / min(timeit.repeat(block.sum, number=1, repeat=20))


def _int8_product() -> Callable[[], object]:
    """oneDNN's, with packed weights. Without VNNI, `torch._int_mm` is a plain loop and 100 times slower."""
    rows = torch.ones(SIDE, SIDE, dtype=torch.uint8)
    weights = torch.ops.onednn.qlinear_prepack(torch.ones(SIDE, SIDE, dtype=torch.int8), [SIDE, SIDE])
    scales = torch.ones(SIDE)
    zero_points = torch.zeros(SIDE, dtype=torch.long)
    return lambda: torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, 0, weights, scales, zero_points, None, 1.0, 0, torch.float32, "none", [], ""
    )
