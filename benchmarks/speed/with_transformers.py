"""granite-docling as its model card runs it: whole pages through `generate`, with the cache on."""

import argparse
import sys
import time
import timeit
from itertools import product
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor, DynamicCache

from pagelift.pipeline.vlm.protocols.granite.protocol import PAGE_TASK
from pagelift.vlm_engine.loading.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL

from .readings import MAX_TOKENS, save_reading

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
DTYPES = ("float32", "bfloat16")
BATCHES = (1, 4, 8)
# What has won the trial on CPUs, and the model card's number format for a GPU.
DEFAULT_DTYPE = "float32" if DEVICE == "cpu" else "bfloat16"
DEFAULT_BATCH = 8
# Of a usual page, to weigh the trials by. A batch runs until its longest answer ends.
TILES = 13
CONTEXT = 1700
STEPS = 1100
BATCH_STEPS = 1500


class Baseline:
    def __init__(self, dtype: str) -> None:
        folder = find_model(DEFAULT_MODEL)
        self.processor: Any = AutoProcessor.from_pretrained(folder, padding_side="left")
        self.model: Any = AutoModelForImageTextToText.from_pretrained(folder, dtype=getattr(torch, dtype))
        self.model.to(DEVICE)

    def read(
        self, images: list[Image.Image], longest_edge: int = 2048, tokens: int = MAX_TOKENS
    ) -> list[str]:
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": PAGE_TASK}]}
        inputs = self.processor(
            text=[self.processor.apply_chat_template([turn], add_generation_prompt=True)] * len(images),
            images=[[image] for image in images],
            size={"longest_edge": longest_edge},
            padding=True,
            return_tensors="pt",
        ).to(DEVICE)
        answers = self.model.generate(**inputs, do_sample=False, use_cache=True, max_new_tokens=tokens)
        return list(self.processor.batch_decode(answers[:, inputs.input_ids.shape[1] :]))

    @torch.inference_mode()
    def page_seconds(self, batch: int) -> float:
        """Estimated from one tile, and from a few steps at a page's usual context."""
        image = Image.radial_gradient("L").convert("RGB")
        config = self.model.config.text_config
        tile = min(timeit.repeat(lambda: self.read([image], 512, 1), number=1, repeat=2))
        cache = DynamicCache()
        tokens = torch.ones(batch, 1, dtype=torch.long, device=DEVICE)
        shape = batch, config.num_key_value_heads, CONTEXT, config.head_dim
        for layer in range(config.num_hidden_layers):
            keys, values = torch.randn(2, *shape, dtype=self.model.dtype, device=DEVICE)
            cache.update(keys, values, layer)
        step = min(
            timeit.repeat(lambda: self.model(tokens, past_key_values=cache).logits.cpu(), number=1, repeat=4)
        )
        return TILES * tile + step * (STEPS if batch == 1 else BATCH_STEPS) / batch


def fastest_settings() -> tuple[str, int]:
    baselines = {dtype: Baseline(dtype) for dtype in DTYPES}
    trials = {
        (dtype, batch): baselines[dtype].page_seconds(batch) for dtype, batch in product(DTYPES, BATCHES)
    }
    for (dtype, batch), seconds in trials.items():
        print(f"transformers, {dtype}, batch of {batch}: about {seconds:.0f} s a page", file=sys.stderr)
    return min(trials, key=trials.__getitem__)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("images", type=Path, nargs="*", help="with none, print the fastest settings")
    arguments.add_argument("--out", type=Path)
    arguments.add_argument("--dtype", choices=DTYPES, default=DEFAULT_DTYPE)
    arguments.add_argument("--batch", type=int, default=DEFAULT_BATCH)
    options = arguments.parse_args()
    if not options.images:
        print(*fastest_settings())
        return
    baseline = Baseline(options.dtype)
    start = time.perf_counter()
    for first in range(0, len(options.images), options.batch):
        paths = options.images[first : first + options.batch]
        for path, doctags in zip(
            paths, baseline.read([Image.open(p).convert("RGB") for p in paths]), strict=True
        ):
            save_reading(doctags, path, options.out)
    print(f"seconds once loaded: {time.perf_counter() - start:.1f}")


if __name__ == "__main__":
    main()
