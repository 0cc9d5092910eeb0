"""What is refused before any weight loads, and the self-check after."""

import json
import shutil
import sys
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from pagelift.vlm_engine import EngineError, EngineSettings, LocalEngine
from pagelift.vlm_engine.loading.checkpoint import find_model, open_checkpoint
from pagelift.vlm_engine.worker import self_check
from tests.vlm_engine.in_process import tiny_settings


def write(name, content):
    return lambda folder: (folder / name).write_text(json.dumps(content))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no model folder"),
        (lambda folder: (folder / "model.safetensors").rename(folder / "model.bin"), r"lacks \*.safetensors"),
        (
            write("model.safetensors.index.json", {"weight_map": {"a": "2.safetensors"}}),
            "lacks 2.safetensors",
        ),
        (write("config.json", {"model_type": "bert"}), "type 'bert'"),
        (write("model.safetensors", "half"), "cannot read"),
    ],
)
def test_a_bad_checkpoint_is_refused_with_its_cause(tiny_model, tmp_path, damage, cause):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    damage(folder)
    with pytest.raises(EngineError, match=cause):
        open_checkpoint(tiny_settings(folder))


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"max_model_len": 2000}, "context is 1024 tokens; lower --max-model-len"),
        ({"num_blocks": 4}, "holds 256 tokens .* raise --num-blocks"),
        ({"data_parallel_size": 9999}, "lower --data-parallel-size"),
        ({"gpu_memory_utilization": 0.5}, "no effect on the CPU"),
        ({"devices": "0,1"}, "none was found"),
        ({"self_check": True}, "the model read 'The ferry .* --no-self-check"),
    ],
)
def test_what_the_model_or_the_machine_cannot_do_is_refused(tiny_model, settings, remedy):
    with pytest.raises(EngineError, match=remedy):
        LocalEngine(tiny_settings(tiny_model, **settings))


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"tensor_parallel_size": 2}, "--data-parallel-size 2"),
        ({"devices": "cuda:0,npu:1"}, "of one kind"),
        ({"devices": "cuda:0,0"}, "different devices"),
        ({"gpu_memory_utilization": 1.5}, "less than or equal to 1"),
        ({"engine_url": "http://127.0.0.1:1", "dtype": "int8"}, "--dtype has no effect"),
        ({"max_num_sequences": 3}, "Extra inputs"),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(settings, remedy):
    with pytest.raises(ValidationError, match=remedy):
        EngineSettings(**settings)


def test_variables_set_what_arguments_do_not(monkeypatch):
    monkeypatch.setenv("PAGELIFT_MAX_NUM_SEQS", "3")
    monkeypatch.setenv("PAGELIFT_BLOCK_SIZE", "16")
    settings = EngineSettings(block_size=32)
    assert (settings.max_num_seqs, settings.block_size) == (3, 32)


def test_a_self_check_is_remembered_for_each_number_format(tiny_model, tmp_path, monkeypatch):
    checkpoint = open_checkpoint(tiny_settings(tiny_model))
    readings = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(self_check, "_read_line", lambda core, _: readings.append(core) or self_check.LINE)
    for numerics in ("int8", "int8", "float32"):
        self_check.check_once(numerics, checkpoint, numerics)
    assert readings == ["int8", "float32"]


def test_modelscope_is_asked_for_the_config_first_and_never_for_code(tiny_model, monkeypatch):
    asked = []

    def snapshot_download(name, allow_patterns, revision=None, local_files_only=False):
        if local_files_only:
            raise ValueError("not in the cache")
        asked.append(allow_patterns)
        return str(tiny_model)

    monkeypatch.setitem(sys.modules, "modelscope", SimpleNamespace(snapshot_download=snapshot_download))
    assert find_model("lab/reader", "modelscope") == tiny_model
    assert asked == [["config.json"], ["*.json", "*.jinja", "*.safetensors"]]
