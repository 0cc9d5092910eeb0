"""CUDA's kernels on the CPU. PyTorch's dispatcher holds each call against the real operator's schema."""

import functools
from contextlib import contextmanager
from itertools import pairwise

import pytest
import torch
from torch.cuda import jiterator

from pagelift.vlm_engine.ops import cuda_elementwise


def _attention(query, key, value, is_causal):
    visible = torch.ones(len(query), len(key), dtype=torch.bool).tril(len(key) - len(query))
    q, k, v = (x.transpose(0, 1)[None] for x in (query, key, value))
    mask = visible if is_causal else None
    return torch.nn.functional.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)[0].transpose(0, 1)


def _packed(query, key, value, query_starts, key_starts, is_causal):
    assert query_starts.dtype is key_starts.dtype is torch.int32
    spans = zip(pairwise(query_starts.tolist()), pairwise(key_starts.tolist()), strict=True)
    return torch.cat([_attention(query[a:b], key[c:d], value[c:d], is_causal) for (a, b), (c, d) in spans])


def _paged(query, key, value, query_starts, most_k, is_causal, seqused_k, block_table):
    """With the rules of `mha_varlen_fwd`, in PyTorch's flash_api.cpp."""
    assert query_starts.dtype is seqused_k.dtype is block_table.dtype is torch.int32
    assert key.shape[1] % 256 == 0 and block_table.stride(-1) == 1 and seqused_k.is_contiguous()
    assert seqused_k.max() <= most_k <= block_table.shape[1] * key.shape[1]
    parts = []
    for (a, b), used, table in zip(pairwise(query_starts.tolist()), seqused_k, block_table, strict=True):
        keys, values = (cache[table].flatten(0, 1)[:used] for cache in (key, value))
        parts.append(_attention(query[a:b], keys, values, is_causal))
    return torch.cat(parts)


def _efficient(query, key, value, bias, query_starts, key_starts, most_q, most_k, dropout, mask_type, *_):
    assert query.shape[2] == key.shape[2] and len(query) == 1 and mask_type in (0, 2)
    out = _packed(query[0], key[0], value[0], query_starts, key_starts, mask_type == 2)[None]
    return out, *(torch.zeros(1),) * 3, most_q, most_k


def _flash(query, key, value, query_starts, key_starts, most_q, most_k, dropout, is_causal, debug, **paging):
    assert most_q == query_starts.diff().max() and key_starts.shape == query_starts.shape
    if paging:
        out = _paged(query, key, value, query_starts, most_k, is_causal, **paging)
    else:
        assert most_k == key_starts.diff().max()
        out = _packed(query, key, value, query_starts, key_starts, is_causal)
    return out, *(torch.zeros(1),) * 4


def _interpreted(source):
    """The jiterator's own parser reads the function, and its one expression is evaluated by torch."""
    parsed = jiterator._CodeParser(source)
    names = [parameter.split()[-1] for parameter in parsed.function_params.strip("()").split(",")]
    expression = compile(parsed.function_body.strip("{};\n ").removeprefix("return "), "kernel", "eval")

    def kernel(*tensors):
        arguments = {name: tensor.float() for name, tensor in zip(names, tensors, strict=True)}
        result = eval(expression, {"T": float, "exp": torch.exp}, arguments)
        return result.to(functools.reduce(torch.promote_types, [tensor.dtype for tensor in tensors]))

    return kernel


@contextmanager
def cuda_stand_ins():
    with torch.library._scoped_library("aten", "IMPL") as library, pytest.MonkeyPatch.context() as patch:
        library.impl("_efficient_attention_forward", _efficient, "CPU")
        library.impl("_flash_attention_forward", _flash, "CPU")
        patch.setattr(cuda_elementwise, "_kernel", functools.cache(_interpreted))
        yield
