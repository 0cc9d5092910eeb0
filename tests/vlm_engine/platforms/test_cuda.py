"""The engine on a real CUDA device. These need no network, and of Pagelift only `vlm_engine`."""

import os
from dataclasses import replace

import pytest

from benchmarks.random_checkpoint import save_checkpoint
from pagelift.vlm_engine import LocalEngine, Picture, Request, Sampling
from pagelift.vlm_engine.hardware.backends import find_backend
from tests.vlm_engine.in_process import assert_same, tiny_settings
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


def test_penalties_on_a_shortlist_are_those_on_all_the_logits(tiny_qwen):
    penalised = [replace(r, sampling=Sampling(presence_penalty=1, frequency_penalty=0.05)) for r in REQUESTS]
    both = answers(tiny_qwen, penalised + [replace(request, top_logprobs=1) for request in penalised])
    assert [answer.text for answer in both[: len(REQUESTS)]] == [
        answer.text for answer in both[len(REQUESTS) :]
    ]


@pytest.mark.real_size
def test_every_operator_and_graph_passes_its_check_at_minerus_size(tmp_path):
    save_checkpoint(tmp_path)
    page = Request.about(Picture(noise(1036, 1036)), "Read.", max_tokens=20)
    assert [len(answer.tokens) for answer in answers(tmp_path, [page] * 8, dtype="auto")] == [20] * 8
