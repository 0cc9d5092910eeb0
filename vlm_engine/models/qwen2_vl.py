"""Qwen2-VL, the architecture of MinerU2.5: images at their own size, and positions along three axes."""

import math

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
from ..scheduling.sequence import ImageSpan
from .decoder import Decoder, DecoderConfig
from .interface import HeadShape, Prompt, check_prompt_length
from .qwen_vision import QwenVision, QwenVisionConfig
from .tokenizer import ChatTokenizer
from .weights import Weights

IMAGE = "<|image_pad|>"
MAX_ASPECT = 200


class PixelConfig(BaseModel):
    image_mean: list[float]
    image_std: list[float]
    # The newer names say "edge", and count pixels all the same.
    min_pixels: int = Field(validation_alias=AliasChoices("min_pixels", AliasPath("size", "shortest_edge")))
    max_pixels: int = Field(validation_alias=AliasChoices("max_pixels", AliasPath("size", "longest_edge")))


class Qwen2VL:
    def __init__(self, checkpoint: Checkpoint, numerics: Numerics) -> None:
        config, weights = read_json(checkpoint.folder / "config.json"), Weights(checkpoint)
        pixels = read_json(checkpoint.folder / "preprocessor_config.json")
        self._pixels = PixelConfig.model_validate({key: v for key, v in pixels.items() if v is not None})
        text = DecoderConfig.model_validate(decoder_config(config))
        if not text.mrope_section:
            raise ValueError("config.json gives no mrope_section")
        vision = QwenVisionConfig.model_validate(config.get("vision_config", {}))
        self.tokenizer = ChatTokenizer(checkpoint.folder)
        (self._image_token,) = self.tokenizer.encode(IMAGE)
        self.decoder = Decoder(text, weights.under("model"), weights.get("lm_head.weight"), numerics.decoder)
        self._tower = QwenVision(vision, weights.under("visual"), numerics.vision)
        self._context = checkpoint.context
        self.vision_heads = HeadShape(
            vision.num_heads, vision.num_heads, vision.embed_dim // vision.num_heads
        )
        self._token_side = vision.patch_size * vision.spatial_merge_size

    def prompt(self, messages: tuple[Message, ...]) -> Prompt:
        text, pictures = self.tokenizer.render(messages, IMAGE)
        pixels: list[Tensor] = []
        for picture, _ in pictures:
            pixels.append(torch.from_numpy(np.array(self._resized(picture))))
            check_prompt_length(
                self._context, sum(image[..., 0].numel() for image in pixels) // self._token_side**2
            )
        shapes = [
            (image.shape[0] // self._token_side, image.shape[1] // self._token_side) for image in pixels
        ]
        text += "".join(
            IMAGE * math.prod(shape) + after for shape, (_, after) in zip(shapes, pictures, strict=True)
        )
        tokens, spans = self.tokenizer.encode(text), list[ImageSpan]()
        for shape in shapes:
            spans.append(
                ImageSpan(tokens.index(self._image_token, spans[-1].end if spans else 0), math.prod(shape))
            )
        return Prompt(tokens, spans, pixels, _positions(len(tokens), spans, shapes))

    def encode_images(self, pixels: list[Tensor]) -> list[Tensor]:
        mean, std = torch.tensor(self._pixels.image_mean), torch.tensor(self._pixels.image_std)
        return self._tower([(image / 255 - mean) / std for image in pixels])

    def _resized(self, picture: Picture) -> Image.Image:
        """To whole tokens, within the checkpoint's limits on pixels."""
        size, side = picture.image.size, self._token_side
        if picture.grid:
            raise RequestError("this model sees no tiles; leave the grid out")
        if max(size) > MAX_ASPECT * min(size):
            raise RequestError(f"an image is over {MAX_ASPECT} times as long as it is wide; pad or split it")
        tokens = [round(length / side) for length in size]
        if math.prod(tokens) * side**2 > self._pixels.max_pixels:
            shrink = math.sqrt(math.prod(size) / self._pixels.max_pixels)
            tokens = [max(1, math.floor(length / shrink / side)) for length in size]
        elif math.prod(tokens) * side**2 < self._pixels.min_pixels:
            grow = math.sqrt(self._pixels.min_pixels / math.prod(size))
            tokens = [math.ceil(length * grow / side) for length in size]
        return on_white(picture.image).resize((tokens[0] * side, tokens[1] * side), Image.Resampling.BICUBIC)


def _positions(length: int, spans: list[ImageSpan], shapes: list[tuple[int, int]]) -> Tensor:
    """[tokens, 3]: text counts along time, height and width alike; an image spreads over the last two."""
    parts, done, position = [], 0, 0
    for span, (rows, columns) in zip([*spans, ImageSpan(length, 0)], [*shapes, (0, 0)], strict=True):
        parts.append(torch.arange(position, position + span.start - done)[:, None].expand(-1, 3))
        position += span.start - done
        parts.append(
            position + torch.cartesian_prod(torch.arange(1), torch.arange(rows), torch.arange(columns))
        )
        done, position = span.end, position + max(rows, columns)
    return torch.cat(parts)
