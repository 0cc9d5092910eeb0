"""The fused and int8 operators against the plain ones, and the choice between them."""

import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import torch

from pagelift.vlm_engine.hardware.platforms.cpu import Cpu
from pagelift.vlm_engine.ops import plain
from pagelift.vlm_engine.ops.cpu import Float32Operators
from pagelift.vlm_engine.ops.int8 import Int8Operators
from pagelift.vlm_engine.ops.kernels import quantised
from pagelift.vlm_engine.ops.kernels.compiler import HAS_AVX2
from pagelift.vlm_engine.ops.kv_cache import AttentionMetadata, RotaryEmbedding, Segment
from pagelift.vlm_engine.ops.layers import Affine, LayerWeights
from pagelift.vlm_engine.ops.plain import Operators

PLAIN = Operators(torch.float32)
FUSED = Float32Operators()
INT8 = Int8Operators()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_norm_and_activation_hold_over_a_wide_range():
    x = torch.randn(5, 74) * torch.tensor([[0], [1e-3], [1], [30], [3000]])
    weight = torch.randn(74)
    torch.testing.assert_close(FUSED.rms_norm(x, weight, 1e-5), PLAIN.rms_norm(x, weight, 1e-5))
    torch.testing.assert_close(FUSED.swiglu(x), PLAIN.swiglu(x), rtol=2e-5, atol=1e-2)
    torch.testing.assert_close(FUSED.swiglu(x[:3]), PLAIN.swiglu(x[:3]), rtol=2e-5, atol=1e-6)


def attend_in_two_steps(ops, block_size, size, unwritten, adjust):
    """A prefill and a decode step of two sequences, whose blocks are scattered."""
    torch.manual_seed(0)
    blocks = torch.randperm(120).tolist()
    prefill = [Segment(slice(0, 37), 37, blocks[:60]), Segment(slice(37, 40), 3, blocks[60:])]
    decode = [Segment(slice(0, 1), 38, blocks[:60]), Segment(slice(1, 5), 7, blocks[60:])]
    cache = ops.empty_cache(120, block_size, 2, size)
    for tensor in cache:
        tensor.fill_(unwritten)
    attended = []
    for segments, rows in [(prefill, 40), (decode, 5)]:
        metadata = AttentionMetadata(segments, block_size)
        angles = metadata.positions[:, None] * torch.linspace(0.01, 1, size // 2)
        rotary = RotaryEmbedding(angles.cos(), angles.sin())
        queries = ops.rotate_and_store(adjust(torch.randn(rows, 10, size)), rotary, cache, metadata)
        attended.append(ops.attend(queries, cache, metadata))
    return torch.cat(attended)


CACHE_SHAPES = pytest.mark.parametrize(("block_size", "size"), [(1, 16), (5, 64), (64, 80)])


@CACHE_SHAPES
def test_attention_reads_scattered_blocks_and_ignores_unwritten_slots(block_size, size):
    got, wanted = (
        attend_in_two_steps(ops, block_size, size, torch.nan, lambda x: 2 * x) for ops in (FUSED, PLAIN)
    )
    torch.testing.assert_close(got, wanted, rtol=1e-4, atol=1e-4)


@CACHE_SHAPES
def test_an_int8_cache_withstands_a_huge_channel_of_keys_and_a_huge_value(block_size, size):
    def with_outliers(qkv):
        qkv[:, 6:8, 3] *= 8
        qkv[2, 8:] *= 100
        return qkv

    got, wanted = (attend_in_two_steps(ops, block_size, size, -1, with_outliers) for ops in (INT8, PLAIN))
    assert distance(got, wanted) < 0.03


def test_even_attention_over_one_large_block_does_not_overflow():
    metadata = AttentionMetadata([Segment(slice(0, 1024), 1024, [0])], 1024)
    cache = INT8.empty_cache(1, 1024, 1, 16)
    rotary = RotaryEmbedding(torch.ones(1024, 8), torch.zeros(1024, 8))
    queries = INT8.rotate_and_store(torch.ones(1024, 3, 16), rotary, cache, metadata)
    torch.testing.assert_close(INT8.attend(queries, cache, metadata), queries, rtol=1e-3, atol=0)


@pytest.mark.parametrize("rows", [1, 7, 100])
def test_int8_is_close_for_each_token_whatever_its_neighbours(rows):
    weight = torch.randn(50, 96)
    bias = torch.randn(50)
    x = torch.randn(rows, 96)
    x[0] *= 1000
    got = INT8.linear(weight, bias)(x)
    wanted = PLAIN.linear(weight, bias)(x)
    assert ((got - wanted).norm(dim=1) / wanted.norm(dim=1)).max() < 0.015


@pytest.mark.skipif(not HAS_AVX2, reason="only x86 multiplies bytes")
def test_sums_of_bytes_do_not_overflow():
    """The worst case is a row times itself. After mixing, some rows are flat and some have a few spikes."""
    basis = np.empty((192, 192), np.float32)
    for mixed, row in zip(basis, np.eye(192, dtype=np.float32), strict=True):
        quantised.mix_into(mixed, row)
    flat_or_spiky = (torch.arange(192) < torch.arange(1, 193, 3)[:, None]).float()
    rows = torch.cat([flat_or_spiky, -flat_or_spiky, torch.randn(64, 192)]).numpy() @ basis.T
    packed = quantised.pack_panels(rows, np.zeros(len(rows), np.float32), True)
    got = quantised.linear(rows, quantised.Int8Weight(*packed, len(rows), True))
    norms = np.linalg.norm(rows, axis=1)
    assert (abs(got - rows @ rows.T) / np.outer(norms, norms)).max() < 0.03


def test_the_highest_logits_are_exact_and_the_others_close():
    weight = torch.randn(1000, 96).bfloat16()
    x = torch.randn(7, 96) * torch.logspace(-1, 1, 7)[:, None]
    got, wanted = INT8.head(weight)(x), PLAIN.head(weight)(x)
    best = wanted.argmax(dim=1, keepdim=True)
    torch.testing.assert_close(got.gather(1, best), wanted.gather(1, best))
    best = wanted[:3].topk(5).indices
    torch.testing.assert_close(got.gather(1, best), wanted.gather(1, best))
    assert distance(got, wanted) < 0.025
    assert INT8.head(weight)(x * torch.nan).log_softmax(dim=1).isnan().all()


def distance(got, wanted):
    return float(((got - wanted).flatten(1).norm(dim=1) / wanted.flatten(1).norm(dim=1)).max())


@pytest.mark.parametrize("size", [16, 64, 80])
def test_attention_in_int16_keeps_each_patch_to_its_own_image(size):
    lengths = [1101, 7]
    qkv = torch.randn(3, 1108, 3, size)
    assert distance(INT8.attend_images(*qkv, lengths), PLAIN.attend_images(*qkv, lengths)) < 0.01


def test_even_attention_over_equal_values_does_not_overflow():
    ones = torch.ones(3, 5000, 1, 64)
    torch.testing.assert_close(INT8.attend_images(*ones, [5000]), ones[0], rtol=0.01, atol=0)


def layer_weights(norms, width, head_size, qkv, up, inner):
    def affine(outputs, inputs):
        return Affine(torch.randn(outputs, inputs) / inputs**0.5, torch.randn(outputs) / 4)

    projections = affine(qkv, width), affine(width, width), affine(up, width), affine(width, inner)
    return LayerWeights([1 + torch.randn(width) / 4 for _ in range(norms)], 1e-6, head_size, *projections)


@pytest.mark.parametrize(("width", "inner"), [(128, 256), (48, 100)])
def test_a_fused_vision_layer_withstands_a_huge_channel(width, inner):
    weights = layer_weights(4, width, 16, 3 * width, inner, inner)
    x = torch.randn(2, 75, width)
    x[..., 5] *= 40
    got, wanted = ((ops.vision_layer(weights)(x.clone()) - x).flatten(0, 1) for ops in (INT8, PLAIN))
    assert distance(got, wanted) < 0.04


def test_a_fused_decoder_layer_gives_a_token_the_same_alone_as_in_a_prompt():
    weights = layer_weights(2, 96, 24, 192, 200, 100)
    x = torch.randn(70, 96)
    angles = torch.randn(70, 12)

    def run(ops, *ends):
        layer = ops.decoder_layer(weights)
        cache = ops.empty_cache(3, 32, 2, 24)
        for start, end in pairwise((0, *ends)):
            rotary = RotaryEmbedding(angles[start:end].cos(), angles[start:end].sin())
            metadata = AttentionMetadata([Segment(slice(0, end - start), end, [2, 0, 1])], 32)
            yield layer(x[start:end].clone(), rotary, cache, metadata) - x[start:end]

    whole = torch.cat(list(run(INT8, 70)))
    assert distance(whole, next(run(PLAIN, 70))) < 0.04
    assert distance(torch.cat(list(run(INT8, 50, 51, 54, 70))), whole) < 1e-3


@pytest.mark.skipif(not HAS_AVX2, reason="it caps x86's instructions")
@pytest.mark.parametrize("features", ["+avx,+avx2,+fma", "+sse4.2"])
def test_products_are_right_with_fewer_instructions(features):
    """With no `+sse2` named, the kernels take the form that they have on ARM."""
    capped = os.environ | {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": features}
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "its_neighbours or sums_of_bytes"]
    run = subprocess.run(command, env=capped, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_plain_attention_in_bounded_chunks_is_the_same(monkeypatch):
    qkv = torch.randn(3, 30, 4, 16)
    metadata = AttentionMetadata([Segment(slice(0, 30), 30, [1, 0])], 16)
    cache = PLAIN.empty_cache(2, 16, 4, 16)
    PLAIN.store(qkv[1], qkv[2], cache, metadata)
    whole = PLAIN.attend(qkv[0], cache, metadata), PLAIN.attend_images(*qkv, [23, 7])
    monkeypatch.setattr(plain, "MAX_SCORES", 4 * 30 * 7)
    torch.testing.assert_close(
        (PLAIN.attend(qkv[0], cache, metadata), PLAIN.attend_images(*qkv, [23, 7])), whole
    )


def test_int8_sums_do_not_overflow():
    got = INT8.linear(torch.ones(4, 4864))(torch.ones(1, 4864))
    assert got[0].tolist() == pytest.approx([4864] * 4, rel=1e-4)


@pytest.mark.parametrize(
    ("dtype", "chosen"), [("auto", "int8"), ("float", "float32"), ("bfloat16", "bfloat16")]
)
def test_the_cpu_takes_int8_unless_a_float_is_given(dtype, chosen):
    numerics = Cpu().numerics(dtype)
    assert numerics.description == chosen
    assert isinstance(numerics.decoder, Int8Operators) == (chosen == "int8")
