"""Synthetic pages as MinerU2.5 reads them, and a checkpoint with its image sizes but only one thin layer."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import save_file

from pagelift.vlm_engine import Picture, Request, Sampling

from ..random_checkpoint import DECODER, VISION, save_qwen_tokenizer, shapes

LAYOUT_SIZE = (1036, 1036)
LAYOUT_TOKENS_PER_CROP = 16
# A page has about 1,100 tokens of text, as in OmniDocBench, in crops of a render at 200 dpi.
CROPS = (8, 32)
MEAN_CROP_TOKENS = 55
COLUMN_WIDTHS = (700, 1400)
LINE_HEIGHT = 36
PIXELS_PER_TOKEN = 45  # along a line
SAMPLING = Sampling(top_k=1, presence_penalty=1, frequency_penalty=0.05, no_repeat_ngram_size=100)

THINNING = 4  # the widths of the weights are divided by this
MIN_THINNED_WIDTH = 128  # smaller dimensions are those of a patch


def page_requests(number: int) -> tuple[Request, list[Request]]:
    """A page's layout request, and the crops that follow its answer."""
    generator = random.Random(number)
    width = generator.choice(COLUMN_WIDTHS)
    crops = []
    for _ in range(generator.randint(*CROPS)):
        tokens = 1 + int(generator.expovariate(1 / MEAN_CROP_TOKENS))
        lines = 1 + tokens * PIXELS_PER_TOKEN // width
        crops.append(_request((width, lines * LINE_HEIGHT), tokens))
    return _request(LAYOUT_SIZE, LAYOUT_TOKENS_PER_CROP * len(crops)), crops


def _request(size: tuple[int, int], tokens: int) -> Request:
    return replace(Request.about(Picture(Image.new("RGB", size)), "Read.", tokens), sampling=SAMPLING)


def save_thin_checkpoint(folder: Path) -> None:
    vision = VISION | {"depth": 1, "embed_dim": VISION["embed_dim"] // THINNING}
    config = DECODER | save_qwen_tokenizer(folder)
    config |= {"model_type": "qwen2_vl", "num_hidden_layers": 1, "vision_config": vision}
    config["hidden_size"] //= THINNING
    config["rope_scaling"] = {"type": "mrope", "mrope_section": [2, 3, 3]}
    (folder / "config.json").write_text(json.dumps(config))
    pixels = {"min_pixels": 3136, "max_pixels": 1605632, "image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    (folder / "preprocessor_config.json").write_text(json.dumps(pixels))
    tensors = {}
    for name, shape in shapes().items():
        if not re.search(r"(layers|blocks)\.[1-9]", name):
            thinned = [size // THINNING if size >= MIN_THINNED_WIDTH else size for size in shape]
            tensors[name] = torch.zeros(thinned, dtype=torch.bfloat16)
    save_file(tensors, folder / "model.safetensors")
