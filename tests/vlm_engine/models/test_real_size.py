"""Qwen2-VL at MinerU2.5's sizes: random weights, under the key names and config layout of its files."""

import pytest

from benchmarks.random_checkpoint import save_checkpoint
from pagelift.vlm_engine import LocalEngine, Picture, Request
from tests.vlm_engine.in_process import assert_same, tiny_settings
from tests.vlm_engine.tiny import Oracle, noise

pytestmark = pytest.mark.real_size


def test_tokens_equal_transformers(tmp_path):
    save_checkpoint(tmp_path)
    request = Request.about(Picture(noise(110, 60)), "Read.", max_tokens=6)
    try:
        with LocalEngine(tiny_settings(tmp_path)) as engine:
            answer = engine.submit(request).result()
        assert len(answer.tokens) == 6
        assert_same([answer], [Oracle(tmp_path).greedy(request)])
    finally:
        (tmp_path / "model.safetensors").unlink()  # 2.3 GB, and pytest keeps its folders
