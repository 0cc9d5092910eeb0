"""The whole engine, in spawned workers, on a simulated NPU."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from loguru import logger

from pagelift.vlm_engine import EngineError, EngineSettings, LocalEngine
from pagelift.vlm_engine.hardware.backends import installed
from pagelift.vlm_engine.hardware.devices import plan
from pagelift.vlm_engine.ops.ascend_310p import Ascend310POperators
from tests.vlm_engine.in_process import assert_same, tiny_settings
from tests.vlm_engine.parity import REQUESTS, assert_near
from tests.vlm_engine.tiny import Oracle

SIMULATED = Path(__file__).parent.with_name("simulated")
FUSED = {"npu_rms_norm", "npu_swiglu", "npu_rotary_mul", "npu_scatter_pa_kv_cache", "npu_fusion_attention"}
PAGED = "npu_fused_infer_attention_score"


@pytest.fixture
def simulate(monkeypatch, tmp_path):
    """Gives a function that lists, for each process that used a chip, what it used."""

    def events():
        by_process = {}
        for line in (tmp_path / "log").read_text().splitlines():
            process, _, event = line.partition(" ")
            by_process.setdefault(process, set()).add(event)
        return list(by_process.values())

    def set_up(chip="Ascend910B3", count=1, **faults):
        monkeypatch.syspath_prepend(SIMULATED)
        monkeypatch.delenv("ASCEND_RT_VISIBLE_DEVICES")
        setup = {"chip": chip, "count": count, "parent": os.getpid(), "log": str(tmp_path / "log"), **faults}
        monkeypatch.setenv("SIMULATED_NPU", json.dumps(setup))
        return events

    yield set_up
    assert "torch_npu" not in sys.modules


@pytest.fixture(scope="module")
def expected(tiny_qwen):
    oracle = Oracle(tiny_qwen)
    return [oracle.greedy(request) for request in REQUESTS]


def answers(engine, requests=REQUESTS):
    return [future.result(120) for future in [engine.submit(request) for request in requests]]


def test_two_replicas_each_on_its_own_chip_give_transformers_tokens(
    simulate, monkeypatch, tiny_qwen, expected
):
    events = simulate(count=4)
    monkeypatch.setenv("ASCEND_RT_VISIBLE_DEVICES", "1,3")
    with LocalEngine(tiny_settings(tiny_qwen, max_num_batched_tokens=33, max_num_seqs=3)) as engine:
        plain = answers(engine)
        assert_same(plain, expected)
        assert_same(
            answers(engine, [replace(r, draft=a.text) for r, a in zip(REQUESTS, plain, strict=True)]),
            expected,
        )
        assert (engine.left_out, engine.status().total_blocks) == ([], 2 * 3 * 1024 // 128)
    _, *workers = events()
    assert sorted(sorted(used - FUSED) for used in workers) == [
        ["chip 1", "jit False"],
        ["chip 3", "jit False"],
    ]
    assert all(used > FUSED for used in workers)


def test_an_a3_decodes_from_the_paged_cache_in_16_bits(simulate, tiny_model):
    events = simulate("Ascend910_9391")
    oracle = Oracle(tiny_model)
    with LocalEngine(tiny_settings(tiny_model, dtype="float16")) as engine:
        assert assert_near(answers(engine), [oracle.greedy(request) for request in REQUESTS], 0.1) > 0.7
    assert (engine.left_out, PAGED in events()[-1]) == ([], True)


def test_a_310p_takes_float16_and_plain_operators_by_itself(simulate, tiny_qwen, expected):
    events = simulate("Ascend310P3")
    with LocalEngine(tiny_settings(tiny_qwen, dtype="auto")) as engine:
        assert assert_near(answers(engine), expected, 0.1) > 0.7
    assert engine.left_out == []
    assert (engine.numerics, events()[-1]) == ("float16", {"chip 0", "jit False"})


def test_an_operator_that_is_wrong_or_crashes_is_left_out_of_a_fresh_worker(simulate, tiny_qwen, expected):
    events = simulate(wrong="npu_swiglu", crash=PAGED)
    warnings = []
    handler = logger.add(warnings.append)
    with LocalEngine(tiny_settings(tiny_qwen, dtype="auto")) as engine:
        assert_near(answers(engine), expected, 1.0)
    logger.remove(handler)
    assert (engine.numerics, engine.left_out) == ("bfloat16", ["attend_decode", "swiglu"])
    assert "swiglu failed its check (its result is off by" in warnings[0]
    assert "attend_decode failed its check (a worker died" in warnings[1]
    assert events()[-1] == FUSED - {"npu_swiglu"} | {"chip 0", "jit False"}


@pytest.mark.parametrize(
    ("machine", "settings", "message"),
    [
        ({"chip": "Ascend910ProB"}, {}, "Ascend910ProB is a first-generation 910 .910A."),
        ({"chip": "Ascend310P3"}, {"dtype": "bfloat16"}, "has no bfloat16; leave --dtype out"),
        ({"no_cann": True}, {}, "libhccl.so.*; CANN's environment is not set; run `source"),
        ({"count": 0}, {}, "no device is visible; there is no /dev/davinciN, /dev/davinci_manager"),
        ({"free": 2**29}, {}, "0.5 GiB free; another program holds the device"),
    ],
)
def test_the_preflight_gives_cause_and_remedy_and_never_falls_back(simulate, machine, settings, message):
    simulate(**machine)
    with pytest.raises(EngineError, match=message):
        LocalEngine(EngineSettings(model="./absent", **settings))


def test_a_torch_npu_for_another_torch_is_named_and_the_cpu_can_still_be_asked_for(
    simulate, monkeypatch, tmp_path
):
    simulate()
    (tmp_path / "torch_npu-2.1.0.post8.dist-info").mkdir()
    (tmp_path / "torch_npu-2.1.0.post8.dist-info/METADATA").write_text(
        "Name: torch_npu\nVersion: 2.1.0.post8\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(EngineError, match=f"needs torch 2.1.0, and this is {installed('torch')[:4]}"):
        plan(EngineSettings())
    assert plan(EngineSettings(devices="cpu")).placements[0].kind == "cpu"


def test_decoding_falls_back_to_the_fused_prefill(simulate):
    """If the cache has too few blocks for the paged operator, or that one is left out."""
    simulate()
    script = """
import torch, torch_npu
from pagelift.vlm_engine.ops.ascend import AscendOperators
from pagelift.vlm_engine.ops.kv_cache import AttentionMetadata, Segment
def spy(name):
    operator = getattr(torch_npu, name)
    setattr(torch_npu, name, lambda *args, **options: print(name) or operator(*args, **options))
spy("npu_fusion_attention")
spy("npu_fused_infer_attention_score")
torch_npu.npu.set_device(0)
npu = torch.device("npu", 0)
metadata = AttentionMetadata([Segment(slice(0, 3), 131, [0, 1]), Segment(slice(3, 4), 5, [2])], 128, npu)
for blocks, disabled in (7, []), (6, []), (7, ["attend_decode"]):
    ops = AscendOperators(torch.float16, npu, frozenset(disabled))
    ops.attend(ops.place(torch.ones(4, 2, 16)), ops.empty_cache(blocks, 128, 1, 16), metadata)
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=SIMULATED, text=True)
    assert said.split() == [PAGED, "npu_fusion_attention", "npu_fusion_attention"]


def test_the_310p_stores_only_finite_numbers_and_masks_the_highest_score():
    ops = Ascend310POperators(torch.float16)
    stored = ops.finite(torch.tensor([torch.nan, torch.inf, -torch.inf, -65504, 1]).half())
    assert stored.tolist() == [0, 0, 0, -65504, 1]
    queries = torch.full((1, 64), 40.0).half()
    keys = torch.cat([-queries, 100 * queries])  # unscaled, even the first product would overflow
    assert ops.attention(queries, keys, torch.eye(2).half(), torch.tensor([True, False])).tolist() == [[1, 0]]


def test_the_simulation_itself_is_strict(simulate):
    simulate("Ascend310P3")
    script = """
import os, torch, torch_npu
torch_npu.npu.set_device(0)
npu = torch.device("npu", 0)
def refused(attempt):
    try:
        attempt()
    except RuntimeError:
        return True
x = torch.ones(2).to(npu)
attempts = x.double, x.bfloat16, lambda: x + torch.ones(2), lambda: x[torch.tensor([0]).to(npu)], x.half
print([refused(attempt) for attempt in attempts], flush=True)
attention = lambda: torch.nn.functional.scaled_dot_product_attention(*[x.view(1, 1, 1, 2)] * 3)
print([refused(attempt) for attempt in (x.nan_to_num, x.isneginf, attention)], flush=True)
if not os.fork():
    os._exit(7 if refused(x.half) else 0)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=SIMULATED, text=True)
    assert said == "[True, True, True, True, None]\n[True, True, True]\n7\n"
