"""The families of models that the engine runs, by the `model_type` in their configs."""

from typing import NamedTuple

from ..messages import TileGrid


class Family(NamedTuple):
    architecture: str  # a class in `models/`, which only a worker may import
    protocol: str  # the prompts and the grammar that it was trained on
    name_hint: str  # vLLM does not say what it serves, so the model's name must
    self_check_prompt: str  # how to ask it for the text in an image
    end_token: str  # which vLLM leaves in when it keeps special tokens
    self_check_grid: TileGrid | None = None  # for one line of text, if it sees in tiles


FAMILIES = {
    "idefics3": Family(
        "idefics3.Idefics3",
        "granite",
        "docling",
        "Convert this page to docling.",
        "<|end_of_text|>",
        TileGrid(1, 1),
    ),
    "qwen2_vl": Family("qwen2_vl.Qwen2VL", "mineru", "mineru", "\nText Recognition:", "<|im_end|>"),
}
