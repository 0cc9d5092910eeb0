"""What of the CUDA path can run on a CPU: its operators' logic, and the buffers and padding of graphs."""

from dataclasses import replace

import pytest
import torch

from benchmarks.card.simulation import simulate
from pagelift.vlm_engine import EngineError, EngineSettings, Message, Request
from pagelift.vlm_engine.hardware.platforms.cuda import Cuda, has_kernels_for
from pagelift.vlm_engine.hardware.platforms.interface import Platform
from pagelift.vlm_engine.models.interface import HeadShape
from pagelift.vlm_engine.ops.cuda import (
    PAGED,
    PAGED_BLOCK_MULTIPLE,
    CudaOperators,
    FlashOperators,
    PagedOperators,
    flash_operators,
)
from pagelift.vlm_engine.ops.kv_cache import HOST, AttentionMetadata, Segment
from pagelift.vlm_engine.ops.numerics import Numerics
from pagelift.vlm_engine.runtime.ipc import Memory, Start
from pagelift.vlm_engine.worker.graphs import Shape, graph_shapes
from pagelift.vlm_engine.worker.operator_checks import ModelShapes, check_operator
from pagelift.vlm_engine.worker.start_up import DEVICE_SAMPLING, GRAPHS, spare_bytes, start_core
from tests.vlm_engine.in_process import BLOCK_SIZE, InProcess, assert_same
from tests.vlm_engine.parity import REQUESTS
from tests.vlm_engine.platforms.cuda_stand_ins import cuda_stand_ins
from tests.vlm_engine.tiny import Oracle

GIB = 2**30
MINERU_SHAPES = ModelShapes(HeadShape(14, 2, 64), HeadShape(16, 16, 80), PAGED_BLOCK_MULTIPLE)


@pytest.fixture(scope="module", autouse=True)
def cuda_kernels_on_the_cpu():
    with cuda_stand_ins():
        yield


needs_block_tables = pytest.mark.skipif(
    PAGED not in flash_operators(torch.float32, HOST, frozenset()).fused,
    reason="this torch has no block_table",
)


@pytest.mark.parametrize("kind", [CudaOperators, FlashOperators])
@pytest.mark.parametrize("name", CudaOperators.FUSED)
def test_each_operator_passes_its_check_at_minerus_head_sizes(kind, name):
    check_operator(name, kind(torch.bfloat16), MINERU_SHAPES)


@needs_block_tables
@pytest.mark.parametrize("block_size", [64, PAGED_BLOCK_MULTIPLE])
def test_paged_attention_passes_its_check_and_gathers_at_other_block_sizes(block_size):
    check_operator(PAGED, PagedOperators(torch.bfloat16), MINERU_SHAPES._replace(block_size=block_size))


@needs_block_tables
def test_a_kernel_that_ignores_the_block_table_is_caught_and_replaced(monkeypatch):
    monkeypatch.setattr(AttentionMetadata, "row_tables", property(lambda self: self.tables.sort().values))
    with pytest.raises(EngineError, match="off by"):
        check_operator(PAGED, PagedOperators(torch.bfloat16), MINERU_SHAPES)
    assert type(flash_operators(torch.bfloat16, HOST, frozenset({PAGED}))) is FlashOperators


class PretendCard(Platform):
    """CUDA's operators, graphs and sampler, on the CPU."""

    samples_on_device = True

    def __init__(self):
        self.device = HOST
        self.name = "a pretend card"
        self.replays = 0

    def numerics(self, dtype, disabled=frozenset()):
        return Numerics.uniform(flash_operators(torch.float32, HOST, disabled))

    def capture(self, forward):
        out = forward()

        def replay():
            self.replays += 1
            return out.copy_(forward())

        return replay


@needs_block_tables
@pytest.mark.parametrize("disabled", [frozenset(), frozenset({*PagedOperators.FUSED, DEVICE_SAMPLING})])
def test_a_worker_gives_transformers_tokens_with_every_fast_path_and_with_none(model, expected, disabled):
    card = PretendCard()
    settings = EngineSettings(block_size=PAGED_BLOCK_MULTIPLE, max_num_seqs=4, self_check=False)
    checked = []
    core, _ = start_core(Start(model.checkpoint, settings, "cuda", [], disabled), card, checked.append)
    card.replays = 0
    long = Request((Message("user", ("Past a block. " * 17,)),), max_tokens=20)
    (*plain, crossing), _ = model.run([*REQUESTS, long], core)
    assert_same(plain, expected)
    assert crossing.prompt_tokens + len(crossing.tokens) > PAGED_BLOCK_MULTIPLE
    assert crossing.text == model.answer(long).text
    assert (card.replays > core.steps / 2) is not bool(disabled)
    assert set(filter(None, checked)) == (
        set() if disabled else {*PagedOperators.FUSED, DEVICE_SAMPLING, GRAPHS}
    )
    drafted = [
        replace(request, draft=answer.text[:9]) for request, answer in zip(REQUESTS, plain, strict=True)
    ]
    assert_same(model.run(drafted, core)[0], expected)


@needs_block_tables
def test_a_step_on_a_card_waits_once_and_copies_no_cache():
    counts = simulate(pages=1)
    assert (counts.most_waits, counts.cache_copies) == (1, 0)
    assert counts.graph_tokens > 0.85 * counts.decode_tokens


@pytest.fixture(scope="module")
def model(each_tiny_model):
    return InProcess(each_tiny_model, Numerics.uniform(FlashOperators(torch.float32)))


@pytest.fixture(scope="module")
def expected(each_tiny_model):
    oracle = Oracle(each_tiny_model)
    return [oracle.greedy(request) for request in REQUESTS]


def test_padded_steps_in_fixed_buffers_give_transformers_tokens(model, expected):
    replays = []
    core = model.core(num_blocks=model.tight_cache(REQUESTS) * 2, max_num_batched_tokens=40)

    def capture(forward):
        out = forward()
        return lambda: replays.append(1) or out.copy_(forward())

    with torch.inference_mode():
        core.runner.capture([Shape(r, b) for r in (2, 4, 16) for b in (8, 1024 // BLOCK_SIZE)], capture)
    assert_same(model.run(REQUESTS, core)[0], expected)
    assert len(replays) > core.steps / 2


def test_a_graph_that_ignores_its_buffers_is_caught(model):
    def frozen(forward):
        out = forward()
        return lambda: out

    with pytest.raises(EngineError, match="off by"), torch.inference_mode():
        model.core().runner.capture([Shape(4, 8)], frozen)


def test_graphs_cover_the_context_within_a_bound_on_memory():
    shapes = graph_shapes(128, 8192, 64, is_in_place=False)
    assert {Shape(1, 8), Shape(64, 128), Shape(256, 32)} <= set(shapes)
    assert Shape(256, 128) not in shapes
    assert Shape(512, 32) in graph_shapes(128, 8192, 256, is_in_place=True)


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
    assert "RTX PRO 6000 is sm_120" in str(error) and "CUDA 13.0 or later" in str(error)


def test_float16_before_ampere(card):
    old, new = (card("A card", capability).numerics("auto").decoder for capability in ((7, 5), (8, 0)))
    assert (type(old), old.dtype, new.dtype) == (CudaOperators, torch.float16, torch.bfloat16)
    assert isinstance(new, FlashOperators)


def test_one_sequences_overflow_does_not_reach_another():
    ops = CudaOperators(torch.float32)
    rows = torch.ones(2, 1, 8)
    cache = ops.empty_cache(3, 1, 1, 8)
    metadata = AttentionMetadata([Segment(slice(0, 1), 2, [2, 0]), Segment(slice(1, 2), 1, [1])], 1)
    overflowed = rows * torch.tensor([torch.nan, 1])[:, None, None]
    ops.store(overflowed, overflowed, cache, metadata)
    assert ops.attend_decode(rows, cache, metadata)[1].tolist() == [[1] * 8]
