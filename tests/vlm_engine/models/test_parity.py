"""In float32 the engine's greedy tokens are transformers', however the work is scheduled."""

import json
import shutil
from dataclasses import replace

import pytest
import torch

from pagelift.vlm_engine import DRAFT_GAP
from pagelift.vlm_engine.ops.numerics import Numerics
from pagelift.vlm_engine.ops.plain import Operators
from tests.vlm_engine.in_process import InProcess, assert_same
from tests.vlm_engine.parity import REQUESTS
from tests.vlm_engine.tiny import Oracle


@pytest.fixture(scope="module")
def oracle(each_tiny_model):
    return Oracle(each_tiny_model)


@pytest.fixture(scope="module")
def expected(oracle):
    return [oracle.greedy(request) for request in REQUESTS]


@pytest.fixture(scope="module", params=["plain", "fused"])
def model(request, each_tiny_model):
    plain = Numerics(Operators(torch.float32), Operators(torch.float32), "plain")
    return InProcess(each_tiny_model, plain if request.param == "plain" else None)


def test_the_oracle_says_something_different_for_each_request(expected):
    assert len({tuple(tokens) for tokens, _ in expected}) == len(REQUESTS)
    assert all(len(set(tokens)) > 10 for tokens, _ in expected)


@pytest.mark.parametrize("request_", REQUESTS)
def test_prompts_equal_the_processors(model, oracle, request_):
    assert model.model.prompt(request_.messages).tokens == oracle.inputs(request_).input_ids[0].tolist()


def test_tiles_equal_the_processors(tiny_model):
    pixels = torch.stack(InProcess(tiny_model).model.prompt(REQUESTS[1].messages).pixels)
    wanted = Oracle(tiny_model).inputs(REQUESTS[1]).pixel_values[0]
    torch.testing.assert_close(pixels.permute(0, 3, 1, 2) / 127.5 - 1, wanted)


def test_alone(model, expected):
    assert_same([model.run([request])[0][0] for request in REQUESTS], expected)


def test_batched(model, expected):
    answers, core = model.run(REQUESTS, max_num_batched_image_tokens=1000)
    assert_same(answers, expected)
    assert core.steps <= max(request.max_tokens for request in REQUESTS)


@pytest.mark.parametrize("budget", [3, 7, 33])
def test_chunked_through_the_middle_of_images(model, expected, budget):
    answers, _ = model.run(REQUESTS, max_num_batched_tokens=budget, max_num_batched_image_tokens=4)
    assert_same(answers, expected)


def test_preempted_without_encoding_an_image_twice(model, expected, monkeypatch):
    encoded = []
    encode = model.model.encode_images
    monkeypatch.setattr(model.model, "encode_images", lambda pixels: encoded.extend(pixels) or encode(pixels))
    answers, core = model.run(REQUESTS, num_blocks=model.tight_cache(REQUESTS), max_num_batched_tokens=40)
    assert_same(answers, expected)
    assert core.scheduler.preemptions > 0
    assert len(encoded) == sum(len(model.model.prompt(request.messages).pixels) for request in REQUESTS)


def test_a_right_draft_is_verified_in_one_pass(model, expected):
    (plain,), _ = model.run(REQUESTS[:1])
    (answer,), core = model.run([replace(REQUESTS[0], draft=plain.text)])
    assert_same([answer], expected[:1])
    assert core.steps == 1
    assert answer.accepted_draft_tokens == answer.draft_tokens == len(answer.tokens)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pieces: [*pieces[:10], "#", *pieces[11:]],
        lambda pieces: pieces[:5] + pieces[9:],
        lambda pieces: [DRAFT_GAP, *pieces[6:]],
        lambda pieces: [*pieces, "and more than the model would say"],
    ],
    ids=["changed", "missing", "gap", "too long"],
)
def test_a_flawed_draft_saves_steps_and_changes_nothing(model, expected, spoil):
    plain, slow = model.run(REQUESTS, max_num_batched_tokens=64)
    drafts = ["".join(spoil([token.text for token in answer.tokens])) for answer in plain]
    drafted = [replace(request, draft=draft) for request, draft in zip(REQUESTS, drafts, strict=True)]
    answers, fast = model.run(drafted, max_num_batched_tokens=64)
    assert_same(answers, expected)
    assert fast.steps < slow.steps / 2


def test_a_wrong_draft_under_preemption_changes_nothing(model, expected):
    drafted = [replace(request, draft="nothing like the answer " * 4) for request in REQUESTS]
    answers, _ = model.run(drafted, num_blocks=model.tight_cache(REQUESTS), max_num_batched_tokens=40)
    assert_same(answers, expected)
    assert all(answer.accepted_draft_tokens < 5 for answer in answers)


def test_either_of_two_end_tokens_ends_an_answer(tiny_qwen, tmp_path):
    """MinerU2.5 has two, and only its generation_config.json names the second."""
    tokens = [token.id for token in InProcess(tiny_qwen).answer(REQUESTS[0]).tokens]
    folder = shutil.copytree(tiny_qwen, tmp_path / "model")
    generation = json.loads((folder / "generation_config.json").read_text())
    generation["eos_token_id"] = [generation["eos_token_id"], tokens[5]]
    (folder / "generation_config.json").write_text(json.dumps(generation))
    answer = InProcess(folder).answer(REQUESTS[0])
    assert (answer.finish_reason, len(answer.tokens)) == ("stop", tokens.index(tokens[5]))
    assert_same([answer], [Oracle(folder).greedy(REQUESTS[0])])
