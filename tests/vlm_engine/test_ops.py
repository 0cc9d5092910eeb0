"""The fused and int8 operators against the plain ones, and the choice between them."""

import pytest
import torch

from pagelift.vlm_engine.ops import plain
from pagelift.vlm_engine.ops.cpu import Bfloat16VisionOperators, Float32Operators, Int8Operators
from pagelift.vlm_engine.ops.paging import Paging, Segment
from pagelift.vlm_engine.ops.plain import Operators, Rotation
from pagelift.vlm_engine.platforms.cpu import choose_numerics

PLAIN, FUSED = Operators(torch.float32), Float32Operators()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_norm_and_activation_hold_over_a_wide_range():
    x, weight = torch.randn(5, 74) * torch.tensor([[0], [1e-3], [1], [30], [3000]]), torch.randn(74)
    torch.testing.assert_close(FUSED.rms_norm(x, weight, 1e-5), PLAIN.rms_norm(x, weight, 1e-5))
    torch.testing.assert_close(FUSED.swiglu(x), PLAIN.swiglu(x), rtol=2e-5, atol=1e-2)
    torch.testing.assert_close(FUSED.swiglu(x[:3]), PLAIN.swiglu(x[:3]), rtol=2e-5, atol=1e-6)


@pytest.mark.parametrize(("block_size", "size"), [(1, 16), (5, 64), (64, 80)])
def test_attention_reads_scattered_blocks_and_ignores_unwritten_slots(block_size, size):
    blocks = torch.randperm(120).tolist()
    prefill = [Segment(slice(0, 37), 37, blocks[:60]), Segment(slice(37, 40), 3, blocks[60:])]
    decode = [Segment(slice(0, 1), 38, blocks[:60]), Segment(slice(1, 5), 7, blocks[60:])]
    steps = [(prefill, torch.randn(40, 10, size) * 2), (decode, torch.randn(5, 10, size) * 2)]

    def attend(ops):
        cache = ops.empty_cache(120, block_size, 2, size)
        for tensor in cache:
            tensor.fill_(torch.nan)
        for segments, qkv in steps:
            paging = Paging(segments, block_size)
            angles = paging.positions[:, None] * torch.linspace(0.01, 1, size // 2)
            queries = ops.rotate_and_store(qkv, Rotation(angles.cos(), angles.sin()), cache, paging)
            yield ops.attend(queries, cache, paging)

    torch.testing.assert_close(list(attend(FUSED)), list(attend(PLAIN)), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("rows", [1, 7, 100])
def test_int8_is_close_for_each_token_whatever_its_neighbours(rows):
    weight, bias, x = torch.randn(50, 96), torch.randn(50), torch.randn(rows, 96)
    x[0] *= 1000
    got, wanted = Int8Operators().linear(weight, bias)(x), PLAIN.linear(weight, bias)(x)
    assert ((got - wanted).norm(dim=1) / wanted.norm(dim=1)).max() < 0.015


def test_attention_in_bfloat16_keeps_each_patch_to_its_own_image():
    lengths, qkv = [1100, 7], torch.randn(3, 1107, 3, 16)
    got = Bfloat16VisionOperators().attend_images(*qkv.bfloat16(), lengths)
    torch.testing.assert_close(got.float(), PLAIN.attend_images(*qkv, lengths), rtol=0.03, atol=0.03)


def test_plain_attention_in_bounded_chunks_is_the_same(monkeypatch):
    qkv, paging = torch.randn(3, 30, 4, 16), Paging([Segment(slice(0, 30), 30, [1, 0])], 16)
    cache = PLAIN.empty_cache(2, 16, 4, 16)
    PLAIN.store(qkv[1], qkv[2], cache, paging)
    whole = PLAIN.attend(qkv[0], cache, paging), PLAIN.attend_images(*qkv, [23, 7])
    monkeypatch.setattr(plain, "MAX_SCORES", 4 * 30 * 7)
    torch.testing.assert_close(
        (PLAIN.attend(qkv[0], cache, paging), PLAIN.attend_images(*qkv, [23, 7])), whole
    )


def test_int8_sums_do_not_overflow():
    got = Int8Operators().linear(torch.ones(4, 4864))(torch.ones(1, 4864))
    assert got[0].tolist() == pytest.approx([4864] * 4, rel=1e-4)


@pytest.mark.parametrize(
    ("dtype", "flags", "vision", "decoder", "int8"),
    [
        ("auto", {"avx2"}, torch.float32, torch.float32, True),
        ("auto", {"asimd"}, torch.float32, torch.float32, True),
        ("auto", {"avx512_bf16"}, torch.bfloat16, torch.float32, True),
        ("float32", {"avx512_bf16"}, torch.float32, torch.float32, False),
        ("bfloat16", {"avx2"}, torch.bfloat16, torch.bfloat16, False),
    ],
)
def test_the_cpu_chooses_unless_the_dtype_is_given(dtype, flags, vision, decoder, int8):
    numerics = choose_numerics(dtype, flags)
    assert (numerics.vision.dtype, numerics.decoder.dtype) == (vision, decoder)
    assert isinstance(numerics.decoder, Int8Operators) == int8
