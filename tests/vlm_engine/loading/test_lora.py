import json

import pytest
import torch
from peft import LoraConfig, get_peft_model

from pagelift.vlm_engine import EngineError, Picture, Request
from pagelift.vlm_engine.loading.checkpoint import open_checkpoint
from pagelift.vlm_engine.loading.lora import read_adapter
from tests.vlm_engine.in_process import InProcess, assert_same, tiny_settings
from tests.vlm_engine.tiny import Oracle, noise

REQUEST = Request.about(Picture(noise(90, 40)), "Read this.", max_tokens=30)


def adapted(model, folder, **options):
    """An oracle that runs the adapter unmerged, as peft does."""
    oracle = Oracle(model)
    torch.manual_seed(1)
    config = LoraConfig(
        r=4, lora_alpha=6, target_modules=["q_proj", "down_proj", "fc1"], init_lora_weights=False, **options
    )
    get_peft_model(oracle.model, config).save_pretrained(folder)
    return oracle


@pytest.mark.parametrize(
    "options", [{}, {"use_rslora": True, "rank_pattern": {"fc1": 2}, "alpha_pattern": {"q_proj": 3}}]
)
def test_a_merged_adapter_gives_pefts_tokens(each_tiny_model, tmp_path, options):
    expected = adapted(each_tiny_model, tmp_path, **options).greedy(REQUEST)
    assert expected[0] != Oracle(each_tiny_model).greedy(REQUEST)[0]
    assert_same([InProcess(each_tiny_model, lora=tmp_path).answer(REQUEST)], [expected])


def test_a_whole_checkpoint_is_no_adapter_and_an_adapter_no_model(tiny_model, tmp_path):
    with pytest.raises(EngineError, match="give it as --model, without --lora"):
        open_checkpoint(tiny_settings(tiny_model, lora=tiny_model))
    adapted(tiny_model, tmp_path)
    with pytest.raises(EngineError, match="give it as --lora"):
        open_checkpoint(tiny_settings(tmp_path))


def test_an_adapter_for_another_model_is_refused_by_its_shapes(tiny_model, tiny_qwen, tmp_path):
    adapted(tiny_qwen, tmp_path)
    with pytest.raises(EngineError, match=r"made for .*tiny-qwen.*--model"):
        open_checkpoint(tiny_settings(tiny_model, lora=tmp_path))


def test_an_adapter_for_a_sibling_of_the_same_size_is_refused_by_its_name(tiny_model, tmp_path):
    adapted(tiny_model, tmp_path)
    config = tmp_path / "adapter_config.json"
    config.write_text(
        json.dumps(json.loads(config.read_text()) | {"base_model_name_or_path": "lab/reader-1"})
    )
    tensors = open_checkpoint(tiny_settings(tiny_model)).tensors
    assert read_adapter(tmp_path, "mirror/reader-1", tensors)
    with pytest.raises(EngineError, match="made for lab/reader-1"):
        read_adapter(tmp_path, "lab/reader-2", tensors)


@pytest.mark.parametrize("options", [{"use_dora": True}, {"modules_to_save": ["input_layernorm"]}])
def test_what_is_not_plain_lora_is_refused(tiny_model, tmp_path, options):
    adapted(tiny_model, tmp_path, **options)
    with pytest.raises(EngineError, match="merge it with peft"):
        open_checkpoint(tiny_settings(tiny_model, lora=tmp_path))
