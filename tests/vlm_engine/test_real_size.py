"""Qwen2-VL at MinerU2.5's sizes: random weights, under the key names and config layout of its files."""

import json
import math

import pytest
import torch
from safetensors.torch import save_file

from pagelift.vlm_engine import LocalEngine, Picture, Request
from tests.vlm_engine.in_process import assert_same, tiny_settings
from tests.vlm_engine.tiny import Oracle, noise, save_qwen_tokenizer

pytestmark = pytest.mark.model

DECODER = {
    "hidden_size": 896,
    "intermediate_size": 4864,
    "num_hidden_layers": 24,
    "num_attention_heads": 14,
    "num_key_value_heads": 2,
    "vocab_size": 151936,
    "max_position_embeddings": 8192,
    "rms_norm_eps": 1e-6,
    "rope_theta": 1e6,
    "rope_scaling": {"type": "mrope", "mrope_section": [8, 12, 12]},
    "tie_word_embeddings": True,
}
VISION = {
    "depth": 32,
    "embed_dim": 1280,
    "num_heads": 16,
    "hidden_size": 896,
    "patch_size": 14,
    "mlp_ratio": 4,
}


def shapes():
    """There is no `lm_head`: the embeddings are tied."""
    plain = {
        "model.embed_tokens": (151936, 896),
        "model.norm": (896,),
        "visual.patch_embed.proj": (1280, 3, 2, 14, 14),
    }
    biased = {
        "visual.merger.ln_q": (1280,),
        "visual.merger.mlp.0": (5120, 5120),
        "visual.merger.mlp.2": (896, 5120),
    }
    for layer in (f"model.layers.{n}" for n in range(24)):
        plain |= {f"{layer}.{norm}_layernorm": (896,) for norm in ("input", "post_attention")}
        plain |= {f"{layer}.mlp.{name}_proj": (4864, 896) for name in ("gate", "up")}
        plain |= {f"{layer}.mlp.down_proj": (896, 4864), f"{layer}.self_attn.o_proj": (896, 896)}
        biased |= {f"{layer}.self_attn.{name}_proj": (896 if name == "q" else 128, 896) for name in "qkv"}
    for block in (f"visual.blocks.{n}" for n in range(32)):
        biased |= {f"{block}.norm1": (1280,), f"{block}.norm2": (1280,), f"{block}.attn.qkv": (3840, 1280)}
        biased |= {
            f"{block}.attn.proj": (1280, 1280),
            f"{block}.mlp.fc1": (5120, 1280),
            f"{block}.mlp.fc2": (1280, 5120),
        }
    weights = {f"{name}.weight": shape for name, shape in (plain | biased).items()}
    return weights | {f"{name}.bias": shape[:1] for name, shape in biased.items()}


def save_checkpoint(folder):
    ids = save_qwen_tokenizer(folder)
    # The top level disagrees with `text_config`, as it may in a real one.
    config = DECODER | ids | {"model_type": "qwen2_vl", "num_hidden_layers": 28, "vision_config": VISION}
    config["text_config"] = DECODER | {"eos_token_id": ids["eos_token_id"]}
    (folder / "config.json").write_text(json.dumps(config))
    pixels = {
        "min_pixels": 3136,
        "max_pixels": 1605632,
        "image_mean": [0.48, 0.46, 0.41],
        "image_std": [0.27, 0.26, 0.28],
    }
    (folder / "preprocessor_config.json").write_text(json.dumps(pixels))
    # Each tensor is another window on one pool, since drawing a billion numbers is slow.
    pool = (0.03 * torch.randn(151936 * 896 + 1000, generator=torch.Generator().manual_seed(0))).bfloat16()
    tensors = {
        name: pool[start : start + math.prod(shape)].view(shape)
        + (len(shape) == 1 and name.endswith("weight"))
        for start, (name, shape) in enumerate(shapes().items())
    }
    save_file(tensors, folder / "model.safetensors")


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
