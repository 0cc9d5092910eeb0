"""PaddleOCR-VL with random weights, small or at its real sizes, in files laid out as the hub's are."""

import json
import math

import torch
from safetensors.torch import save_file

from benchmarks.random_checkpoint import tiny_tokenizer

IMAGE = "<|IMAGE_PLACEHOLDER|>"
START = "<|IMAGE_START|>"
END = "<|IMAGE_END|>"
# As in the real one, a turn's images come before its text.
TEMPLATE = (
    "<|begin_of_sentence|>{% for m in messages %}{{ m.role | capitalize }}: "
    f"{{% for p in m.content if p.type == 'image' %}}{START}{IMAGE}{END}{{% endfor %}}"
    "{% for p in m.content if p.type == 'text' %}{{ p.text }}{% endfor %}{{ '\n' }}{% endfor %}Assistant: "
)
REAL_DECODER = {
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_hidden_layers": 18,
    "num_attention_heads": 16,
    "num_key_value_heads": 2,
    "head_dim": 128,
    "vocab_size": 103424,
    "max_position_embeddings": 131072,
    "rms_norm_eps": 1e-5,
    "rope_theta": 500000,
    "rope_scaling": {"mrope_section": [16, 24, 24], "rope_type": "default", "type": "default"},
    "sliding_window": None,
    "tie_word_embeddings": False,
    "use_bias": False,
}
REAL_VISION = {
    "model_type": "paddleocr_vl",
    "hidden_size": 1152,
    "intermediate_size": 4304,
    "num_hidden_layers": 27,
    "num_attention_heads": 16,
    "image_size": 384,
    "patch_size": 14,
    "spatial_merge_size": 2,
}
# As in the real one, the heads together are twice as wide as the decoder.
TINY_DECODER = REAL_DECODER | {
    "hidden_size": 32,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "head_dim": 16,
    "vocab_size": None,
    "rope_scaling": REAL_DECODER["rope_scaling"] | {"mrope_section": [2, 3, 3]},
}
TINY_VISION = REAL_VISION | {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "image_size": 30,
    "patch_size": 4,
}


def save_tiny_paddle(folder):
    return save_paddle(folder, TINY_DECODER, TINY_VISION, image_tokens=(4, 48), spread=0.3)


def save_paddle(folder, decoder, vision, image_tokens, spread):
    """`image_tokens` are the fewest and the most for an image."""
    tokenizer = tiny_tokenizer()
    tokenizer.add_special_tokens({"extra_special_tokens": ["<|begin_of_sentence|>", START, IMAGE, END]})
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(folder)
    names = {"image": IMAGE, "vision_start": START, "vision_end": END, "eos": "<end>"}
    ids = {f"{name}_token_id": tokenizer.convert_tokens_to_ids(token) for name, token in names.items()}
    decoder = decoder | {"vocab_size": decoder["vocab_size"] or len(tokenizer)}
    config = decoder | ids | {"model_type": "paddleocr_vl", "vision_config": vision}
    (folder / "config.json").write_text(json.dumps(config))
    least, most = (tokens * (2 * vision["patch_size"]) ** 2 for tokens in image_tokens)
    pixels = {"min_pixels": least, "max_pixels": most, "patch_size": vision["patch_size"]}
    pixels |= {"image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    (folder / "preprocessor_config.json").write_text(json.dumps(pixels))
    tensors = random_tensors(shapes(decoder, vision), spread)
    tensors["lm_head.weight"][list(ids.values())] = 0  # so that answers run to their limits
    save_file(tensors, folder / "model.safetensors")
    return folder


def random_tensors(shapes, spread):
    """Each is another window on one pool, since drawing a billion numbers is slow."""
    step = 101
    size = max(map(math.prod, shapes.values())) + step * len(shapes)
    pool = (spread * torch.randn(size, generator=torch.Generator().manual_seed(0))).bfloat16()
    tensors = {}
    for index, (name, shape) in enumerate(shapes.items()):
        is_scale = len(shape) == 1 and name.endswith("weight")
        tensors[name] = pool[step * index :][: math.prod(shape)].view(shape) + is_scale
    return tensors


def shapes(decoder, vision):
    biased = tower_shapes(vision, decoder["hidden_size"])
    side = vision["image_size"] // vision["patch_size"]
    plain = decoder_shapes(decoder)
    plain["visual.vision_model.embeddings.position_embedding"] = (side**2, vision["hidden_size"])
    # The hub's files also hold tensors that nothing uses.
    plain["visual.vision_model.embeddings.packing_position_embedding"] = (8, vision["hidden_size"])
    weights = {f"{name}.weight": shape for name, shape in (plain | biased).items()}
    return weights | {f"{name}.bias": shape[:1] for name, shape in biased.items()}


def decoder_shapes(config):
    width = config["hidden_size"]
    inner = config["intermediate_size"]
    queries = config["num_attention_heads"] * config["head_dim"]
    keys = config["num_key_value_heads"] * config["head_dim"]
    layer = {
        "input_layernorm": (width,),
        "post_attention_layernorm": (width,),
        "self_attn.q_proj": (queries, width),
        "self_attn.k_proj": (keys, width),
        "self_attn.v_proj": (keys, width),
        "self_attn.o_proj": (width, queries),
        "mlp.gate_proj": (inner, width),
        "mlp.up_proj": (inner, width),
        "mlp.down_proj": (width, inner),
    }
    table = (config["vocab_size"], width)
    ends = {"model.embed_tokens": table, "model.norm": (width,), "lm_head": table}
    return ends | repeated("model.layers", layer, config)


def tower_shapes(config, decoder_width):
    width = config["hidden_size"]
    inner = config["intermediate_size"]
    layer = {f"self_attn.{name}_proj": (width, width) for name in ("q", "k", "v", "out")}
    layer |= {"layer_norm1": (width,), "layer_norm2": (width,)}
    layer |= {"mlp.fc1": (inner, width), "mlp.fc2": (width, inner)}
    return repeated("visual.vision_model.encoder.layers", layer, config) | {
        "visual.vision_model.embeddings.patch_embedding": (width, 3, *[config["patch_size"]] * 2),
        "visual.vision_model.post_layernorm": (width,),
        "mlp_AR.pre_norm": (width,),
        "mlp_AR.linear_1": (4 * width, 4 * width),
        "mlp_AR.linear_2": (decoder_width, 4 * width),
    }


def repeated(prefix, layer, config):
    indices = range(config["num_hidden_layers"])
    return {f"{prefix}.{index}.{name}": shape for index in indices for name, shape in layer.items()}
