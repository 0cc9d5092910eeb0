"""What the parent process knows of each architecture. The classes are in `models/`, which imports torch."""

from typing import NamedTuple

from ..messages import TileGrid


class Family(NamedTuple):
    name_hint: str | None  # identifies it in a served model's name, as vLLM does not report the architecture
    end_tokens: tuple[str, ...]  # vLLM leaves these in the answer when it keeps special tokens
    self_check_prompt: str  # asks for the text in an image
    self_check_grid: TileGrid | None = None  # the tiling for one line of text, if the architecture has tiles
    default_context: int | None = None  # in tokens, where the config allows far more than any page needs
    has_vision: bool = True


# No line is known that every chat model would repeat, so only `doctor` and the sizing of the cache ask this.
CHAT = Family(name_hint=None, end_tokens=(), self_check_prompt="Repeat this text.", has_vision=False)

# By the `model_type` in `config.json`.
FAMILIES = {
    "idefics3": Family(
        name_hint="docling",
        end_tokens=("<|end_of_text|>",),
        self_check_prompt="Convert this page to docling.",
        self_check_grid=TileGrid(1, 1),
    ),
    "paddleocr_vl": Family(
        name_hint="paddleocr",
        end_tokens=("</s>",),
        self_check_prompt="OCR:",
        default_context=16_384,
    ),
    "qwen2_vl": Family(
        name_hint="mineru",
        end_tokens=("<|im_end|>", "<|endoftext|>"),
        self_check_prompt="\nText Recognition:",
    ),
    "llama": CHAT,
    "qwen2": CHAT,
}
