"""The public fused operators, with the shapes, layouts and conventions that their documentation gives."""

import functools
import math
import os
from itertools import pairwise

import torch
from torch.utils._pytree import tree_leaves, tree_map

from .device import IS_310P, SETUP, NpuTensor, log, on_host, on_npu

HALVES = torch.float16, torch.bfloat16


def operator(function):
    @functools.wraps(function)
    def call(*args, **kwargs):
        name = function.__name__
        assert not IS_310P, f"{name} is documented for A2 and A3"
        for tensor in (leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)):
            assert isinstance(tensor, NpuTensor), f"{name} was given a tensor of the host"
            assert tensor.is_contiguous(), f"{name} wants contiguous tensors"
        log(name)
        if name == SETUP.get("crash"):
            os._exit(139)
        with torch._C.DisableTorchFunction():
            args, kwargs = tree_map(on_host, (args, kwargs))
            result = function(*args, **kwargs)
            if name == SETUP.get("wrong"):
                result = tree_map(lambda x: x.roll(1, -1), result)
            return tree_map(on_npu, result)

    return call


@operator
def npu_rms_norm(x, gamma, epsilon=1e-6, /):
    assert x.dtype == gamma.dtype
    rstd = (x.float().square().mean(-1, keepdim=True) + epsilon).rsqrt()
    return (x.float() * rstd * gamma.float()).to(x.dtype), rstd


@operator
def npu_swiglu(x, dim=-1):
    first, second = x.float().chunk(2, dim)
    return (first * first.sigmoid() * second).to(x.dtype)


@operator
def npu_rotary_mul(x, r1, r2, rotary_mode="half"):
    assert x.ndim == 4 and r1.shape == r2.shape == (1, x.shape[1], 1, x.shape[3])
    assert x.dtype == r1.dtype == r2.dtype and rotary_mode == "half"
    first, second = x.chunk(2, -1)
    return r1 * x + r2 * torch.cat([-second, first], -1)


@operator
def npu_scatter_pa_kv_cache(key, value, key_cache, value_cache, slot_mapping, *, cache_mode="PA_NZ"):
    assert cache_mode == "Norm" and key_cache.ndim == 4 and key.shape[1:] == key_cache.shape[2:]
    slots = slot_mapping.tolist()
    block_size = key_cache.shape[1]
    assert len(set(slots)) == len(slots) == len(key) and min(slots) >= 0
    for row, slot in enumerate(slots):
        key_cache[divmod(slot, block_size)] = key[row]
        value_cache[divmod(slot, block_size)] = value[row]


def _attention(query, key, value, scale, excluded=None):
    key, value = (x.float().repeat_interleave(query.shape[1] // x.shape[1], 1) for x in (key, value))
    scores = torch.einsum("qhd,khd->hqk", query.float(), key) * scale
    scores = scores if excluded is None else scores.masked_fill(excluded, -torch.inf)
    return torch.einsum("hqk,khd->qhd", scores.softmax(-1), value).to(query.dtype)


@operator
def npu_fusion_attention(
    query, key, value, head_num, input_layout, *,
    atten_mask=None, scale=1.0, actual_seq_qlen=None, actual_seq_kvlen=None, sparse_mode=0,
):  # fmt: skip
    assert input_layout == "TND" and query.shape[1] == head_num and query.dtype == key.dtype == value.dtype
    assert type(actual_seq_qlen) is type(actual_seq_kvlen) is list and len(actual_seq_qlen) <= 1024
    assert actual_seq_qlen[0] > 0 and (actual_seq_qlen[-1], actual_seq_kvlen[-1]) == (len(query), len(key))
    assert (sparse_mode, atten_mask is None) in ((0, True), (3, False))
    assert atten_mask is None or (atten_mask.shape, atten_mask.dtype) == ((2048, 2048), torch.bool)
    parts = []
    for (q0, q1), (k0, k1) in zip(
        pairwise([0, *actual_seq_qlen]), pairwise([0, *actual_seq_kvlen]), strict=True
    ):
        # True excludes, and mode 3 aligns the pattern with the bottom right corner.
        excluded = None if atten_mask is None else atten_mask[k1 - k0 - (q1 - q0) : k1 - k0, : k1 - k0]
        parts.append(_attention(query[q0:q1], key[k0:k1], value[k0:k1], scale, excluded))
    return torch.cat(parts), *(torch.zeros(1),) * 6


@operator
def npu_fused_infer_attention_score(
    query, key, value, *, actual_seq_lengths_kv=None, block_table=None, num_heads=1, scale=1.0,
    input_layout="BSH", num_key_value_heads=0, block_size=0,
):  # fmt: skip
    assert input_layout == "BSH" and query.shape[1] == 1 and query.dtype in HALVES
    assert key.ndim == 3 and key.shape[1] == block_size and block_size in (128, 256, 384, 512)
    assert block_table.dtype is torch.int32 and type(actual_seq_lengths_kv) is list
    blocks = sum(math.ceil(length / block_size) for length in actual_seq_lengths_kv)
    assert len(key) >= blocks, f"the cache has {len(key)} blocks, and the rows need {blocks}"
    size = query.shape[2] // num_heads
    rows = []
    for own, table, length in zip(query, block_table, actual_seq_lengths_kv, strict=True):
        assert length <= len(table) * block_size
        keys, values = (x[table].view(-1, num_key_value_heads, size)[:length] for x in (key, value))
        rows.append(_attention(own.view(1, num_heads, size), keys, values, scale).reshape(1, 1, -1))
    return torch.cat(rows), torch.zeros(1)
