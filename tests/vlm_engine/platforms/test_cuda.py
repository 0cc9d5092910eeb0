"""The engine on a real CUDA device. These need no network, and of Pagelift only `vlm_engine`."""

import os
import warnings
from dataclasses import replace

import pytest
import torch

from benchmarks.random_checkpoint import save_checkpoint
from pagelift.vlm_engine import LocalEngine, Picture, Request, Sampling
from pagelift.vlm_engine.hardware.backends import find_backend
from pagelift.vlm_engine.hardware.platforms.cuda import Cuda
from pagelift.vlm_engine.loading.checkpoint import open_checkpoint
from pagelift.vlm_engine.runtime.ipc import Start, Submit
from pagelift.vlm_engine.worker.device_sampler import CHECKED_SAMPLINGS
from pagelift.vlm_engine.worker.start_up import start_core
from tests.vlm_engine.in_process import InProcess, assert_same, tiny_settings
from tests.vlm_engine.parity import REQUESTS, assert_near
from tests.vlm_engine.tiny import Oracle, noise

pytestmark = pytest.mark.skipif(find_backend().kind != "cuda", reason="there is no CUDA device")
VISIBLE = os.environ.get("CUDA_VISIBLE_DEVICES")


@pytest.fixture(autouse=True)
def devices_shown(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    if VISIBLE:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", VISIBLE)


def answers(folder, requests=REQUESTS, **settings):
    with LocalEngine(tiny_settings(folder, devices="cuda", **settings)) as engine:
        assert engine.left_out == []
        return [future.result(300) for future in [engine.submit(request) for request in requests]]


@pytest.fixture(scope="module")
def expected(each_tiny_model):
    oracle = Oracle(each_tiny_model)
    return [oracle.greedy(request) for request in REQUESTS]


@pytest.mark.parametrize(
    "settings", [{}, {"enforce_eager": True, "max_num_batched_tokens": 33}], ids=["graphs", "eager"]
)
def test_float32_gives_transformers_tokens(each_tiny_model, expected, settings):
    assert_same(answers(each_tiny_model, **settings), expected)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float16", 0.1), ("auto", 1.0)])
def test_16_bits_stay_near(each_tiny_model, expected, dtype, tolerance):
    assert_near(answers(each_tiny_model, dtype=dtype), expected, tolerance)


def test_sampling_on_the_card_is_that_on_the_host(tiny_qwen):
    requests = [replace(REQUESTS[0], sampling=sampling) for sampling in CHECKED_SAMPLINGS]
    on_host, _ = InProcess(tiny_qwen).run(requests)
    assert [answer.text for answer in answers(tiny_qwen, requests)] == [answer.text for answer in on_host]


def test_a_step_waits_for_the_card_once(tiny_qwen):
    """PyTorch itself reports each wait, so this holds the simulation in `benchmarks/card` to a real card."""
    settings = tiny_settings(tiny_qwen, dtype="auto", block_size=256, num_blocks=64)
    core, _ = start_core(Start(open_checkpoint(settings), settings, "cuda", []), Cuda(), lambda _: None)
    for number, request in enumerate(REQUESTS):
        core.add(Submit(number, replace(request, sampling=Sampling(presence_penalty=1))))
    waits = []
    torch.cuda.set_sync_debug_mode("warn")
    try:
        while not core.scheduler.idle:
            with warnings.catch_warnings(record=True, action="always") as caught:
                core.step()
            waits.append(sum("synchronizing" in str(warning.message) for warning in caught))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert max(waits) == 1


@pytest.mark.real_size
def test_every_operator_and_graph_passes_its_check_at_minerus_size(tmp_path):
    save_checkpoint(tmp_path)
    page = Request.about(Picture(noise(1036, 1036)), "Read.", max_tokens=20)
    assert [len(answer.tokens) for answer in answers(tmp_path, [page] * 8, dtype="auto")] == [20] * 8
