"""A checkpoint of MinerU2.5's sizes, key names and config layout, with random weights."""

import json
import math
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

QWEN_IMAGE = "<|image_pad|>"
END_OF_TEXT_ID = 151643  # the second end token, which only generation_config.json names
TEMPLATE = (
    "{% for m in messages %}<turn>{{ m.role }}:{% for p in m.content %}"
    "{{ p.text if p.type == 'text' else '<image>' }}{% endfor %}<end>{% endfor %}<turn>assistant:"
)
DECODER: dict[str, Any] = {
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


def shapes() -> dict[str, tuple[int, ...]]:
    """There is no `lm_head`: the embeddings are tied."""
    plain: dict[str, tuple[int, ...]] = {
        "model.embed_tokens": (151936, 896),
        "model.norm": (896,),
        "visual.patch_embed.proj": (1280, 3, 2, 14, 14),
    }
    biased: dict[str, tuple[int, ...]] = {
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


def save_checkpoint(folder: Path) -> None:
    ids = save_qwen_tokenizer(folder)
    # The top level disagrees with `text_config`, as it may in a real one.
    config = DECODER | ids | {"model_type": "qwen2_vl", "num_hidden_layers": 28, "vision_config": VISION}
    config["text_config"] = DECODER | {"eos_token_id": ids["eos_token_id"]}
    (folder / "config.json").write_text(json.dumps(config))
    ends = [ids["eos_token_id"], END_OF_TEXT_ID]
    (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": ends}))
    pixels = {
        "min_pixels": 50176,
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


def tiny_tokenizer() -> Any:
    """One token for each ASCII character, so that any answer is also a draft with the same tokens."""
    bytes_as_text = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    alphabet = [bytes_as_text.pre_tokenize_str(chr(code))[0][0] for code in [10, *range(32, 127)]]
    tokenizer = Tokenizer(models.BPE({letter: index for index, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = bytes_as_text
    tokenizer.decoder = decoders.ByteLevel()
    places = [f"<row_{row}_col_{column}>" for row in range(1, 5) for column in range(1, 5)]
    markup = ["<turn>", "<end>", "<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>"]
    tokenizer.add_special_tokens([*markup, *places, "<|vision_start|>", QWEN_IMAGE, "<|vision_end|>"])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>", pad_token="<end>")


def save_qwen_tokenizer(folder: Path) -> dict[str, int]:
    """Gives the config's token ids."""
    tokenizer = tiny_tokenizer()
    tokenizer.chat_template = TEMPLATE.replace("<image>", f"<|vision_start|>{QWEN_IMAGE}<|vision_end|>")
    tokenizer.save_pretrained(folder)
    names = {
        "image": QWEN_IMAGE,
        "vision_start": "<|vision_start|>",
        "vision_end": "<|vision_end|>",
        "eos": "<end>",
    }
    return {f"{name}_token_id": tokenizer.convert_tokens_to_ids(token) for name, token in names.items()}
