"""PaddleOCR-VL beside transformers, on random weights under the hub's names and config layout."""

import os
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import save_file

from pagelift.vlm_engine import EngineError, Picture, Request
from pagelift.vlm_engine.hardware.platforms import platform_for
from pagelift.vlm_engine.known_text import line_request
from pagelift.vlm_engine.loading.checkpoint import open_checkpoint
from pagelift.vlm_engine.ops.numerics import Numerics
from pagelift.vlm_engine.ops.plain import Operators
from pagelift.vlm_engine.worker.self_check import check_once
from tests.vlm_engine.in_process import InProcess, assert_same, tiny_settings
from tests.vlm_engine.parity import REQUESTS, assert_near
from tests.vlm_engine.tiny import Oracle, noise
from tests.vlm_engine.tiny_paddle import REAL_DECODER, REAL_VISION, save_paddle

SHORT_REQUESTS = [replace(request, max_tokens=16) for request in REQUESTS]


@pytest.fixture(scope="module")
def oracle(tiny_paddle):
    return Oracle(tiny_paddle)


@pytest.fixture(scope="module")
def expected(oracle):
    answers = [oracle.greedy(request) for request in SHORT_REQUESTS]
    assert len({tuple(tokens) for tokens, _ in answers}) == len(answers)
    assert all(len(set(tokens)) > 5 for tokens, _ in answers)
    return answers


@pytest.fixture(scope="module")
def model(tiny_paddle):
    return InProcess(tiny_paddle)


def test_plain_operators_in_one_batch(tiny_paddle, expected):
    plain = InProcess(tiny_paddle, Numerics.uniform(Operators(torch.float32)))
    assert_same(plain.run(SHORT_REQUESTS, max_num_batched_image_tokens=1000)[0], expected)


def test_fused_operators_chunked_and_preempted(model, expected):
    blocks = model.tight_cache(SHORT_REQUESTS)
    assert_same(model.run(SHORT_REQUESTS, num_blocks=blocks, max_num_batched_tokens=7)[0], expected)


@pytest.mark.parametrize("size", [(3, 3), (100, 3), (5, 61), (7, 6), (12, 20), (300, 200), (1500, 9)])
def test_an_image_of_any_shape_is_prepared_as_the_processor_does(model, oracle, size):
    request = Request.about(Picture(noise(*size)), "OCR:")
    inputs = oracle.inputs(request)
    prompt = model.model.prompt(request.messages)
    assert prompt.tokens == inputs.input_ids[0].tolist()
    patches = prompt.pixels[0].unfold(0, 4, 4).unfold(1, 4, 4).flatten(0, 1)
    torch.testing.assert_close(patches / 127.5 - 1, inputs.pixel_values)


def test_a_fine_tune_under_the_names_and_config_of_transformers(tiny_paddle, oracle, expected, tmp_path):
    folder = shutil.copytree(tiny_paddle, tmp_path / "fine-tune")
    save_file(oracle.model.state_dict(), folder / "model.safetensors")
    oracle.model.config.save_pretrained(folder)
    oracle.processor.pixels.save_pretrained(folder)
    assert_same(InProcess(folder).run(SHORT_REQUESTS[:1])[0], expected[:1])


def test_the_cache_is_not_sized_for_the_configs_whole_context_unless_asked(tiny_paddle):
    assert open_checkpoint(tiny_settings(tiny_paddle)).context == 16_384
    assert open_checkpoint(tiny_settings(tiny_paddle, max_model_len=131_072)).context == 131_072


def test_the_self_check_asks_in_its_own_words_and_stops_random_weights(model, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert line_request(model.checkpoint.model_type).messages[0].parts[1] == "OCR:"
    with pytest.raises(EngineError, match="the model read 'The ferry"):
        check_once(model.core(), model.checkpoint, "float32")


@pytest.mark.real_size
def test_the_real_sizes_in_float32_and_int8(tmp_path):
    """With one layer of each kind and a small vocabulary, unless `TEST_FULL_SIZE` is set."""
    decoder = REAL_DECODER
    vision = REAL_VISION
    if not os.environ.get("TEST_FULL_SIZE"):
        decoder = decoder | {"num_hidden_layers": 1, "vocab_size": None}
        vision = vision | {"num_hidden_layers": 1}
    save_paddle(tmp_path, decoder, vision, image_tokens=(4, 1280), spread=0.03)
    # One is wider than the table of positions, and both are lower.
    requests = [Request.about(Picture(noise(*size)), "OCR:", 6) for size in [(420, 30), (110, 60)]]
    try:
        expected = list(map(Oracle(tmp_path).greedy, requests))
        assert_same(InProcess(tmp_path).run(requests, num_blocks=20)[0], expected)
        in_int8 = InProcess(tmp_path, platform_for("cpu")().numerics("auto"))
        assert_near(in_int8.run(requests, num_blocks=20)[0], expected, tolerance=0.3)
    finally:
        (tmp_path / "model.safetensors").unlink()  # pytest keeps its folders
