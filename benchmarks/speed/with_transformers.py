"""granite-docling as its model card runs it: whole pages, one at a time, through `generate`.

Its DocTags become Markdown through Pagelift's own code, so that a score compares only the readings.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from pagelift.pipeline import Box, Location, Page
from pagelift.pipeline.extraction.doctags import page_blocks
from pagelift.pipeline.extraction.granite import PAGE_TASK
from pagelift.pipeline.passes import refine
from pagelift.pipeline.render.markdown import render_markdown
from pagelift.vlm_engine import Answer, Token
from pagelift.vlm_engine.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL

MAX_TOKENS = 3072
TRIAL_TOKENS = 100  # with one tile, about the ratio of a real page


class Baseline:
    def __init__(self, dtype: str) -> None:
        folder = find_model(DEFAULT_MODEL)
        self.processor: Any = AutoProcessor.from_pretrained(folder)
        self.model: Any = AutoModelForImageTextToText.from_pretrained(folder, dtype=getattr(torch, dtype))

    def read(self, image: Image.Image, longest_edge: int = 2048, **limits: int) -> str:
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": PAGE_TASK}]}
        prompt = self.processor.apply_chat_template([turn], add_generation_prompt=True)
        size = {"longest_edge": longest_edge}
        inputs = self.processor(text=prompt, images=[image], size=size, return_tensors="pt")
        tokens = self.model.generate(**inputs, do_sample=False, use_cache=True, **limits)
        return str(self.processor.decode(tokens[0, inputs.input_ids.shape[1] :]))


def trial_seconds(dtype: str) -> float:
    baseline, image = Baseline(dtype), Image.radial_gradient("L").convert("RGB")
    start = time.perf_counter()
    baseline.read(image, 512, min_new_tokens=TRIAL_TOKENS, max_new_tokens=TRIAL_TOKENS)
    elapsed = time.perf_counter() - start
    print(f"transformers in {dtype}: {elapsed:.1f} s for the trial", file=sys.stderr)
    return elapsed


def markdown_of(doctags: str, size: tuple[int, int]) -> str:
    blocks = page_blocks(Answer((Token(0, doctags, 0.0),), "stop"), Location(page=1, bbox=Box(0, 0, *size)))
    return render_markdown(refine(blocks, [Page(number=1, width=size[0], height=size[1])]))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("images", type=Path, nargs="*")
    arguments.add_argument("--out", type=Path, default=Path("out"))
    arguments.add_argument("--dtype", default="float32")
    arguments.add_argument("--find-faster-dtype", action="store_true")
    options = arguments.parse_args()
    if options.find_faster_dtype:
        print(min(["float32", "bfloat16"], key=trial_seconds))
        return
    baseline = Baseline(options.dtype)
    options.out.mkdir(parents=True, exist_ok=True)
    for path in options.images:
        image = Image.open(path).convert("RGB")
        doctags = baseline.read(image, max_new_tokens=MAX_TOKENS)
        (options.out / f"{path.stem}.md").write_text(markdown_of(doctags, image.size), encoding="utf-8")


if __name__ == "__main__":
    main()
