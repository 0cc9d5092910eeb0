"""Llama and Qwen2 without a vision tower, against transformers."""

import json
import shutil
from unittest.mock import Mock

import pytest
from safetensors.torch import load_file, save_file

from pagelift.pipeline.vlm import lazy_engine
from pagelift.vlm_engine import EngineError, Message, Picture, Request, RequestError
from pagelift.vlm_engine.hardware.platforms.cpu import Cpu
from pagelift.vlm_engine.known_text import line_request, page_request
from pagelift.vlm_engine.loading.checkpoint import open_checkpoint
from pagelift.vlm_engine.models.chat_template import load_template
from tests.vlm_engine.in_process import InProcess, assert_same, tiny_settings
from tests.vlm_engine.parity import assert_near
from tests.vlm_engine.tiny import noise
from tests.vlm_engine.tiny_chat import ChatOracle, question, save_tiny_chat

TURNS = (
    Message("system", (" Be brief. ",)),
    Message("user", ("Two", "parts")),
    Message("assistant", ("",)),
    Message("user", ("Well?",)),
)
REQUESTS = [question("A question that is long enough for every frequency to turn."), Request(TURNS, 15)]
LLAMA3 = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
LLAMA3 |= {"rope_type": "llama3", "original_max_position_embeddings": 64}


def edited(model, folder, name="config.json", without=(), **changes):
    shutil.copytree(model, folder, dirs_exist_ok=True)
    config = json.loads((folder / name).read_text()) | changes
    (folder / name).write_text(json.dumps({key: config[key] for key in config.keys() - set(without)}))
    return folder


def assert_parity(folder):
    oracle = ChatOracle(folder)
    expected = [oracle.greedy(request) for request in REQUESTS]
    assert all(len(tokens) >= 15 for tokens, _ in expected)
    assert_same(InProcess(folder).run(REQUESTS, max_num_batched_tokens=32)[0], expected)


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        ("qwen2", {}),
        ("qwen2", {"tie_word_embeddings": True}),
        ("llama", {"attention_bias": True, "mlp_bias": True, "head_dim": 32}),
        ("llama", {"tie_word_embeddings": True, "rope_parameters": LLAMA3 | {"rope_theta": 5e5}}),
    ],
)
def test_the_tokens_are_transformers(tmp_path, model_type, settings):
    assert_parity(save_tiny_chat(tmp_path, model_type, **settings))


@pytest.mark.parametrize("scaling", [None, LLAMA3, {"type": "linear", "factor": 4.0}])
def test_an_older_config_means_what_it_does_to_transformers(tiny_llama, tmp_path, scaling):
    assert_parity(edited(tiny_llama, tmp_path, without=["rope_parameters"], rope_scaling=scaling))


def test_each_end_token_of_the_generation_config_ends_an_answer(tiny_llama, tmp_path):
    tokens, _ = ChatOracle(tiny_llama).greedy(REQUESTS[0])
    folder = edited(tiny_llama, tmp_path, "generation_config.json", eos_token_id=[100, tokens[5]])
    answer = InProcess(folder).answer(REQUESTS[0])
    assert [token.id for token in answer.tokens] == tokens[: tokens.index(tokens[5])]
    assert answer.finish_reason == "stop"


def test_a_template_by_name_and_a_token_as_a_record(tmp_path):
    templates = [{"name": "tool_use", "template": "no"}, {"name": "default", "template": "{{ bos_token }}"}]
    saved = {"chat_template": templates, "bos_token": {"content": "<s>"}, "add_bos_token": True}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(saved))
    assert load_template(tmp_path).render() == "<s>"


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"rope_scaling": {"type": "yarn", "factor": 4.0}}, "rope_type = yarn"),
        ({"rope_parameters": {"rope_type": "dynamic"}}, "rope_type = dynamic"),
        ({"use_sliding_window": True}, "use_sliding_window"),
        ({"quantization_config": {"quant_method": "fp8"}}, "quantization_config.*fp8"),
        ({"architectures": ["LlamaForSequenceClassification"]}, "LlamaForSequenceClassification"),
        ({"hidden_act": "gelu"}, "hidden_act = gelu"),
        ({"model_type": "qwen3"}, "qwen3"),
    ],
)
def test_what_is_unsupported_is_refused_by_name_before_a_weight_loads(tiny_llama, tmp_path, changes, name):
    with pytest.raises(EngineError, match=name):
        open_checkpoint(tiny_settings(edited(tiny_llama, tmp_path, **changes)))


def test_a_missing_head_is_not_taken_for_a_tied_one(tmp_path):
    tied = save_tiny_chat(tmp_path / "tied", "llama", tie_word_embeddings=True)
    with pytest.raises(EngineError, match="lacks the tensor lm_head"):
        InProcess(edited(tied, tmp_path / "untied", tie_word_embeddings=False))


def test_an_image_and_what_the_template_refuses_are_bad_requests(tiny_llama):
    model = InProcess(tiny_llama)
    with pytest.raises(RequestError, match="takes no images"):
        model.answer(Request.about(Picture(noise(9, 9)), "Read this."))
    with pytest.raises(RequestError, match="system goes first"):
        model.answer(Request(TURNS[::-1]))
    for request in (line_request("llama"), page_request("llama")):
        assert not model.model.prompt(request.messages).images


def test_the_parser_refuses_it_by_name_and_starts_no_engine(tiny_llama, monkeypatch):
    monkeypatch.setattr(lazy_engine, "open_engine", opening := Mock())
    with pytest.raises(EngineError, match=r"tiny-llama.* is a chat model of type llama"):
        lazy_engine.LazyEngine(tiny_settings(tiny_llama), Mock()).get()
    opening.assert_not_called()


def test_int8_withstands_a_huge_bias_of_the_keys(tmp_path):
    rope = {"rope_type": "default", "rope_theta": 1e9}
    weights_file = save_tiny_chat(tmp_path, "qwen2", rope_parameters=rope) / "model.safetensors"
    weights = load_file(weights_file)
    # In each head's slowest channel, which hardly turns: it shifts all of a query's scores alike.
    weights["model.layers.0.self_attn.k_proj.bias"][15::16] = 1000
    save_file(weights, weights_file, {"format": "pt"})
    oracle = ChatOracle(tmp_path)
    answers, _ = InProcess(tmp_path, Cpu().numerics("int8")).run(REQUESTS)
    assert_near(answers, [oracle.greedy(request) for request in REQUESTS], 0.2)
