"""What of the CUDA path can run on a CPU: its operators' logic, and the buffers and padding of graphs."""

from itertools import pairwise

import pytest
import torch

from pagelift.vlm_engine import EngineError
from pagelift.vlm_engine.hardware.platforms.cuda import Cuda, has_kernels_for
from pagelift.vlm_engine.models.interface import HeadShape
from pagelift.vlm_engine.ops.cuda import CudaOperators, FlashOperators
from pagelift.vlm_engine.ops.kv_cache import AttentionMetadata, Segment
from pagelift.vlm_engine.ops.numerics import Numerics
from pagelift.vlm_engine.runtime.ipc import Memory
from pagelift.vlm_engine.worker.graphs import Shape, graph_shapes
from pagelift.vlm_engine.worker.operator_checks import ModelShapes, check_operator
from pagelift.vlm_engine.worker.start_up import spare_bytes
from tests.vlm_engine.in_process import BLOCK_SIZE, InProcess, assert_same
from tests.vlm_engine.parity import REQUESTS
from tests.vlm_engine.tiny import Oracle

GIB = 2**30


def packed(query, key, value, query_starts, key_starts, is_causal):
    assert query_starts.dtype is key_starts.dtype is torch.int32
    parts = []
    for (q0, q1), (k0, k1) in zip(
        pairwise(query_starts.tolist()), pairwise(key_starts.tolist()), strict=True
    ):
        visible = (
            torch.ones(q1 - q0, k1 - k0, dtype=torch.bool).tril(k1 - k0 - (q1 - q0)) if is_causal else None
        )
        q, k, v = (x.transpose(0, 1)[None] for x in (query[q0:q1], key[k0:k1], value[k0:k1]))
        parts.append(torch.nn.functional.scaled_dot_product_attention(q, k, v, visible, enable_gqa=True)[0])
    return torch.cat(parts, dim=1).transpose(0, 1)


@pytest.fixture(scope="module", autouse=True)
def cuda_kernels_on_the_cpu():
    """PyTorch's dispatcher still holds each call against the real operator's schema."""

    def efficient(query, key, value, bias, query_starts, key_starts, most_q, most_k, dropout, mask_type, *_):
        assert query.shape[2] == key.shape[2] and len(query) == 1 and mask_type in (0, 2)
        out = packed(query[0], key[0], value[0], query_starts, key_starts, mask_type == 2)[None]
        return out, *(torch.zeros(1),) * 3, most_q, most_k

    def flash(query, key, value, query_starts, key_starts, most_q, most_k, dropout, is_causal, debug):
        assert (most_q, most_k) == (query_starts.diff().max(), key_starts.diff().max())
        return packed(query, key, value, query_starts, key_starts, is_causal), *(torch.zeros(1),) * 4

    with torch.library._scoped_library("aten", "IMPL") as library:
        library.impl("_efficient_attention_forward", efficient, "CPU")
        library.impl("_flash_attention_forward", flash, "CPU")
        yield


@pytest.mark.parametrize("kind", [CudaOperators, FlashOperators])
@pytest.mark.parametrize("name", CudaOperators.FUSED)
def test_each_operator_passes_its_check_at_minerus_head_sizes(kind, name):
    check_operator(name, kind(torch.bfloat16), ModelShapes(HeadShape(14, 2, 64), HeadShape(16, 16, 80), 64))


@pytest.fixture(scope="module")
def model(each_tiny_model):
    return InProcess(each_tiny_model, Numerics.uniform(FlashOperators(torch.float32)))


def test_padded_steps_in_fixed_buffers_give_transformers_tokens(model, each_tiny_model):
    replays = []
    core = model.core(num_blocks=model.tight_cache(REQUESTS) * 2, max_num_batched_tokens=40)

    def capture(forward):
        out = forward()
        return lambda: replays.append(1) or out.copy_(forward())

    with torch.inference_mode():
        core.runner.capture([Shape(r, b) for r in (2, 4, 16) for b in (8, 1024 // BLOCK_SIZE)], capture)
    oracle = Oracle(each_tiny_model)
    assert_same(model.run(REQUESTS, core)[0], [oracle.greedy(request) for request in REQUESTS])
    assert len(replays) > core.steps / 2


def test_a_graph_that_ignores_its_buffers_is_caught(model):
    def frozen(forward):
        out = forward()
        return lambda: out

    with pytest.raises(EngineError, match="off by"), torch.inference_mode():
        model.core().runner.capture([Shape(4, 8)], frozen)


def test_graphs_cover_the_context_within_a_bound_on_memory():
    shapes = graph_shapes(128, 8192, 64)
    assert {Shape(1, 8), Shape(64, 128), Shape(256, 32)} <= set(shapes)
    assert Shape(256, 128) not in shapes


def test_the_cache_gets_what_the_share_and_other_programs_leave():
    assert spare_bytes(Memory(70 * GIB, 80 * GIB, 10 * GIB), 0.5) == pytest.approx(26.8 * GIB)
    assert spare_bytes(Memory(20 * GIB, 80 * GIB, 10 * GIB), 0.5) == pytest.approx(16.8 * GIB)


@pytest.mark.parametrize(
    ("capability", "built", "runs"),
    [
        ((8, 9), ["sm_80", "sm_86"], True),
        ((12, 0), ["sm_86", "sm_90", "sm_90a"], False),
        ((12, 0), ["sm_86", "compute_90"], True),
        ((7, 0), ["sm_75", "sm_120", "compute_120"], False),
    ],
)
def test_which_builds_run_on_a_card(capability, built, runs):
    assert has_kernels_for(capability, built) is runs


@pytest.fixture
def card(monkeypatch):
    def plugged_in(name, capability):
        facts = {
            "get_device_name": name,
            "get_device_capability": capability,
            "get_arch_list": ["sm_70", "sm_90"],
        }
        for function, value in (facts | {"set_device": None, "graph_pool_handle": None}).items():
            monkeypatch.setattr(torch.cuda, function, lambda *_, value=value: value)
        return Cuda()

    return plugged_in


def test_a_card_that_is_newer_than_torch_is_told_so(card):
    error = card("RTX PRO 6000", (12, 0)).explain(RuntimeError("no kernel image is available for execution"))
    assert "RTX PRO 6000 is sm_120" in str(error) and "CUDA 12.8 or later" in str(error)


def test_float16_before_ampere(card):
    old, new = (card("A card", capability).numerics("auto").decoder for capability in ((7, 5), (8, 0)))
    assert (type(old), old.dtype, type(new), new.dtype) == (
        CudaOperators,
        torch.float16,
        FlashOperators,
        torch.bfloat16,
    )


def test_one_sequences_overflow_does_not_reach_another():
    ops = CudaOperators(torch.float32)
    rows = torch.ones(2, 1, 8)
    cache = ops.empty_cache(3, 1, 1, 8)
    metadata = AttentionMetadata([Segment(slice(0, 1), 2, [2, 0]), Segment(slice(1, 2), 1, [1])], 1)
    overflowed = rows * torch.tensor([torch.nan, 1])[:, None, None]
    ops.store(overflowed, overflowed, cache, metadata)
    assert ops.attend_decode(rows, cache, metadata)[1].tolist() == [[1] * 8]
