"""Several unmerged adapters in one batch, against peft."""

from dataclasses import replace

import pytest
import torch
from PIL import Image

from pagelift.vlm_engine import Picture, Request
from pagelift.vlm_engine.hardware.platforms import platform_for
from pagelift.vlm_engine.ops.gathering import GatheringOperators
from pagelift.vlm_engine.ops.numerics import Numerics
from pagelift.vlm_engine.worker.graphs import Shape
from tests.vlm_engine.in_process import InProcess, assert_same
from tests.vlm_engine.parity import assert_near
from tests.vlm_engine.tiny import Oracle, noise
from tests.vlm_engine.tiny_chat import ChatOracle, question, with_adapter

OPTIONS = {
    "all": {"lora_alpha": 3},
    "some": {"r": 2, "use_rslora": True, "target_modules": ["v_proj", "up_proj", "fc1"]},
}
PICTURES = [Picture(noise(90, 20)), Picture(Image.new("RGB", (30, 8), "white"))]  # flat tiles are cached
TOKEN_BUDGET = 24


class Mixed:
    """Each request with each adapter and with none, and peft's answers."""

    def __init__(self, model, oracle_type, requests, folder):
        self.model = model
        self.adapters = {name: folder / name for name in OPTIONS}
        oracles = {None: oracle_type(model)}
        for seed, (name, options) in enumerate(OPTIONS.items()):
            oracles[name] = with_adapter(oracle_type(model), folder / name, seed, **options)
        self.requests = [replace(request, adapter=name) for request in requests for name in oracles]
        self.expected = [oracles[request.adapter].greedy(request) for request in self.requests]
        assert len({tuple(tokens) for tokens, _ in self.expected[:3]}) == 3

    def load(self, numerics=None):
        return InProcess(self.model, numerics, self.adapters)


@pytest.fixture(scope="module", params=["tiny_llama", "tiny_model", "tiny_qwen"])
def mixed(request, tmp_path_factory):
    model = request.getfixturevalue(request.param)
    folder = tmp_path_factory.mktemp("adapters")
    if request.param == "tiny_llama":
        return Mixed(model, ChatOracle, [question("Why?", 12), question("And for how long?", 9)], folder)
    return Mixed(model, Oracle, [Request.about(picture, "Read.", 10) for picture in PICTURES], folder)


def test_a_mixed_batch_gives_pefts_tokens_within_the_budget_and_through_preemption(mixed, monkeypatch):
    model = mixed.load()
    core = model.core(model.tight_cache(mixed.requests) * 2, max_num_batched_tokens=TOKEN_BUDGET)
    steps = []
    schedule = core.scheduler.schedule
    monkeypatch.setattr(core.scheduler, "schedule", lambda: steps.append(schedule()) or steps[-1])
    assert_same(model.run(mixed.requests, core)[0], mixed.expected)
    assert max(step.tokens for step in steps) == TOKEN_BUDGET
    assert max(len(step.chunks) for step in steps) > 1


def test_images_for_several_adapters_share_a_step(mixed):
    assert_same(mixed.load().run(mixed.requests, max_num_batched_image_tokens=999)[0], mixed.expected)


def test_in_int8_an_adapter_is_near_peft_and_leaves_its_neighbours_alone(mixed):
    model = mixed.load(platform_for("cpu")().numerics("int8"))
    answers, _ = model.run(mixed.requests)
    assert_near(answers, mixed.expected, 0.5)
    assert answers[0].text == model.answer(mixed.requests[0]).text


def test_a_step_with_an_adapter_replays_no_graph(mixed):
    model = mixed.load(Numerics.uniform(GatheringOperators(torch.float32)))
    core = model.core()
    replays = []

    def capture(forward):
        return lambda: replays.append(model.model.decoder.lora.adapter_ids) or forward()

    with torch.inference_mode():
        core.runner.capture([Shape(8, 32)], capture)
    replays.clear()
    assert_same(model.run(mixed.requests, core)[0], mixed.expected)
    assert not any(replays)
    assert_same(model.run(mixed.requests[:1], core)[0], mixed.expected[:1])
    assert replays
