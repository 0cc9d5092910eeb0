"""Qwen2-VL, the architecture of MinerU2.5: images at their own size, and positions along three axes."""

import math
from typing import Any

import numpy as np
import torch
from PIL import Image
from pydantic import AliasChoices, AliasPath, BaseModel, Field
from torch import Tensor

from ..errors import RequestError
from ..images import on_white
from ..loading.checkpoint import Checkpoint
from ..loading.model_files import decoder_config, read_json
from ..messages import Message, Picture
from ..ops.numerics import Numerics
from ..ops.plain import Operators
from ..scheduling.sequence import ImageSpan
from .decoder import Decoder, DecoderConfig
from .interface import HeadShape, Prompt, check_prompt_length
from .qwen_vision import QwenVision, QwenVisionConfig, TowerWeights, qwen_tower_weights
from .tokenizer import ChatTokenizer
from .weights import Weights

MAX_ASPECT = 200


class PixelConfig(BaseModel):
    image_mean: list[float]
    image_std: list[float]
    # Newer configs call these `shortest_edge` and `longest_edge`, but they are still counts of pixels.
    min_pixels: int = Field(validation_alias=AliasChoices("min_pixels", AliasPath("size", "shortest_edge")))
    max_pixels: int = Field(validation_alias=AliasChoices("max_pixels", AliasPath("size", "longest_edge")))


class Qwen2VL:
    IMAGE = "<|image_pad|>"

    def __init__(self, checkpoint: Checkpoint, numerics: Numerics) -> None:
        config = read_json(checkpoint.folder / "config.json")
        weights = Weights(checkpoint)
        pixels = read_json(checkpoint.folder / "preprocessor_config.json")
        self._pixel_config = PixelConfig.model_validate(
            {key: value for key, value in pixels.items() if value is not None}
        )
        text = DecoderConfig.model_validate(decoder_config(config))
        if not text.mrope_section:
            raise ValueError("config.json gives no mrope_section")
        vision = self._tower_weights(config.get("vision_config", {}), weights, numerics.vision)
        self.tokenizer = ChatTokenizer(checkpoint.folder)
        (self._image_token,) = self.tokenizer.encode(self.IMAGE)
        self.decoder = Decoder(text, weights.under("model"), weights.get("lm_head.weight"), numerics.decoder)
        self._tower = QwenVision(vision, numerics.vision)
        self._normalise = numerics.vision.normalise
        self._context = checkpoint.context
        heads = len(vision.embed[0]) // vision.head_size
        self.vision_heads = HeadShape(heads, heads, vision.head_size)
        self._token_side = vision.patch_size * vision.merge_size

    def _tower_weights(self, config: dict[str, Any], weights: Weights, ops: Operators) -> TowerWeights:
        return qwen_tower_weights(QwenVisionConfig.model_validate(config), weights.under("visual"), ops)

    def prompt(self, messages: tuple[Message, ...]) -> Prompt:
        text, pictures = self.tokenizer.render(messages, self.IMAGE)
        pixels: list[Tensor] = []
        shapes: list[tuple[int, int]] = []  # each image's rows and columns of tokens
        image_tokens = 0
        for picture, after in pictures:
            image = self._resized(picture)
            rows = image.height // self._token_side
            columns = image.width // self._token_side
            image_tokens += rows * columns
            check_prompt_length(self._context, image_tokens)
            pixels.append(torch.from_numpy(np.array(image)))
            shapes.append((rows, columns))
            text += self.IMAGE * (rows * columns) + after
        tokens = self.tokenizer.encode(text)
        spans: list[ImageSpan] = []
        for rows, columns in shapes:
            previous_end = spans[-1].end if spans else 0
            spans.append(ImageSpan(tokens.index(self._image_token, previous_end), rows * columns))
        return Prompt(tokens, spans, pixels, _mrope_positions(len(tokens), spans, shapes))

    def encode_images(self, pixels: list[Tensor]) -> list[Tensor]:
        mean = self._pixel_config.image_mean
        std = self._pixel_config.image_std
        return self._tower([self._normalise(image, mean, std) for image in pixels])

    def _resized(self, picture: Picture) -> Image.Image:
        """Resize to a whole number of tokens each way, within the checkpoint's limits on pixels."""
        size = picture.image.size
        side = self._token_side
        if picture.grid:
            raise RequestError("this model sees no tiles; leave the grid out")
        if max(size) > MAX_ASPECT * min(size):
            raise RequestError(f"an image is over {MAX_ASPECT} times as long as it is wide; pad or split it")
        columns, rows = self._token_grid(size)
        return on_white(picture.image).resize((columns * side, rows * side), Image.Resampling.BICUBIC)

    def _token_grid(self, size: tuple[int, int]) -> list[int]:
        """The columns and rows of tokens, for an image of this width and height."""
        side = self._token_side
        tokens = [round(length / side) for length in size]
        if math.prod(tokens) * side**2 > self._pixel_config.max_pixels:
            shrink = math.sqrt(math.prod(size) / self._pixel_config.max_pixels)
            tokens = [max(1, math.floor(length / shrink / side)) for length in size]
        elif math.prod(tokens) * side**2 < self._pixel_config.min_pixels:
            grow = math.sqrt(self._pixel_config.min_pixels / math.prod(size))
            tokens = [math.ceil(length * grow / side) for length in size]
        return tokens


def _mrope_positions(length: int, spans: list[ImageSpan], shapes: list[tuple[int, int]]) -> Tensor:
    """M-RoPE's [tokens, 3]. Text advances time, height and width alike; an image spans the last two."""
    parts = []
    text_start = 0
    position = 0
    for span, (rows, columns) in zip(spans, shapes, strict=True):
        text_length = span.start - text_start
        parts.append(_text_positions(position, text_length))
        position += text_length
        grid = torch.cartesian_prod(torch.arange(1), torch.arange(rows), torch.arange(columns))
        parts.append(position + grid)
        position += max(rows, columns)
        text_start = span.end
    parts.append(_text_positions(position, length - text_start))
    return torch.cat(parts)


def _text_positions(first: int, length: int) -> Tensor:
    return torch.arange(first, first + length)[:, None].expand(-1, 3)
