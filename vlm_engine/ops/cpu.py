"""The operators on a CPU: packed matrix products, fused kernels and int8 weights."""

import platform

import torch
from torch import Tensor
from torch.nn import functional

from . import kernels
from .paging import LayerCache, Paging
from .plain import Linear, Operators, Rotation
from .simd import LANES

MAX_FUSED_ATTENTION_ROWS = 32  # of one sequence; past this, gathering its cache for PyTorch's kernel pays
QUANTISED_ROWS = 512  # of a weight at a time, to stay in the CPU's cache


def has_onednn() -> bool:
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class Float32Operators(Operators):
    def __init__(self) -> None:
        super().__init__(torch.float32)

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        return _packed(weight, bias, "none", "") if has_onednn() else super().linear(weight, bias)

    def gelu_linear(self, weight: Tensor, bias: Tensor) -> Linear:
        return _packed(weight, bias, "gelu", "tanh") if has_onednn() else super().gelu_linear(weight, bias)

    def rms_norm(self, x: Tensor, weight: Tensor, eps: float) -> Tensor:
        return torch.from_numpy(kernels.rms_norm(x.numpy(), weight.numpy(), eps))

    def swiglu(self, gate_and_up: Tensor) -> Tensor:
        return torch.from_numpy(kernels.swiglu(gate_and_up.numpy()))

    def rotate_and_store(self, qkv: Tensor, rotation: Rotation, cache: LayerCache, paging: Paging) -> Tensor:
        arrays = (tensor.numpy() for tensor in (qkv, *rotation, *cache, *paging.slots))
        return torch.from_numpy(kernels.rotate_and_store(*arrays))

    def attend(self, queries: Tensor, cache: LayerCache, paging: Paging) -> Tensor:
        out = torch.zeros_like(queries)
        rows: list[int] = []
        for segment in paging.segments:
            if segment.length > MAX_FUSED_ATTENTION_ROWS:
                out[segment.rows] = self.attend_segment(queries, cache, segment)
            else:
                rows += range(segment.rows.start, segment.rows.stop)
        if rows:
            tensors = (
                queries,
                *cache,
                paging.tables,
                paging.owners,
                paging.positions,
                torch.tensor(rows),
                out,
            )
            kernels.paged_attention(*(tensor.numpy() for tensor in tensors))
        return out


class Int8Operators(Float32Operators):
    """Weights in int8, scaled by output row. Decoding is bound by reading them, so it gains the most.

    Activations keep 14 bits or more, scaled by token, as a small decoder's outliers do not fit in 8.
    """

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        outputs, inputs = weight.shape
        if inputs % 2:
            return super().linear(weight, bias)
        quantised, scales = _quantise(functional.pad(weight, (0, 0, 0, -outputs % LANES)))
        panels = quantised.view(torch.int16).view(-1, LANES, inputs // 2).transpose(1, 2).contiguous()
        arrays = panels.view(torch.int8).numpy(), scales.numpy()

        def apply(x: Tensor) -> Tensor:
            out = torch.from_numpy(kernels.int8_matmul(x.numpy(), *arrays))
            if outputs % LANES:
                out = out[:, :outputs].contiguous()
            return out if bias is None else out + bias

        return apply


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    quantised, scales = [], []
    for rows in weight.split(QUANTISED_ROWS):
        rows = rows.float()
        scales.append(rows.abs().amax(dim=1).clamp(min=1e-12) / kernels.INT8_MAX)
        quantised.append((rows / scales[-1][:, None]).round_().to(torch.int8))
    return torch.cat(quantised), torch.cat(scales)


def _packed(weight: Tensor, bias: Tensor | None, activation: str, variant: str) -> Linear:
    """oneDNN with the weight laid out once, through the operators that `torch.compile` itself emits."""
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.float(), None)
    bias = None if bias is None else bias.float()
    return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, activation, [], variant)
