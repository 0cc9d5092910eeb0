"""Idefics3, the architecture of granite-docling: SigLIP tiles, a pixel shuffle and a Llama decoder."""

import functools

import numpy as np
import torch
from pydantic import AliasPath, BaseModel, Field
from torch import Tensor

from ..loading.checkpoint import Checkpoint
from ..loading.model_files import read_json
from ..messages import Message, TileGrid
from ..ops.numerics import Numerics
from ..runtime import profiling
from ..scheduling.sequence import ImageSpan
from .decoder import Decoder, DecoderConfig
from .interface import HeadShape, Prompt, check_prompt_length
from .siglip import Siglip, SiglipConfig
from .tiling import cut_tiles
from .tokenizer import ChatTokenizer
from .weights import Weights

IMAGE = "<image>"
IMAGE_BOUNDARY = "<fake_token_around_image>"
CACHED_FLAT_TILES = 16


class Idefics3Config(BaseModel):
    text_config: DecoderConfig
    vision_config: SiglipConfig
    image_token_id: int
    scale_factor: int


class PixelConfig(BaseModel):
    image_mean: list[float]
    image_std: list[float]
    longest_edge: int = Field(validation_alias=AliasPath("size", "longest_edge"))


class Idefics3:
    def __init__(self, checkpoint: Checkpoint, numerics: Numerics) -> None:
        folder = checkpoint.folder
        weights = Weights(checkpoint)
        config = Idefics3Config.model_validate(read_json(folder / "config.json"))
        self._config = config
        self._pixel_config = PixelConfig.model_validate(read_json(folder / "preprocessor_config.json"))
        self.tokenizer = ChatTokenizer(folder)
        head = weights.get("lm_head.weight")
        self.decoder = Decoder(config.text_config, weights.under("model.text_model"), head, numerics.decoder)
        self._tower = Siglip(config.vision_config, weights.under("model.vision_model"), numerics.vision)
        self._project = numerics.vision.linear(*weights.linear("model.connector.modality_projection.proj"))
        patches_per_side = config.vision_config.image_size // config.vision_config.patch_size
        self._side = patches_per_side // config.scale_factor  # a tile's tokens form a square of this side
        self._normalise = numerics.vision.normalise
        self._context = checkpoint.context
        heads = config.vision_config.num_attention_heads
        self.vision_heads = HeadShape(heads, heads, config.vision_config.hidden_size // heads)
        self._encode_flat = functools.lru_cache(CACHED_FLAT_TILES)(self._encode_colour)

    def prompt(self, messages: tuple[Message, ...]) -> Prompt:
        text, pictures = self.tokenizer.render(messages, IMAGE)
        pixels: list[Tensor] = []
        for picture, after in pictures:
            grid, tiles = cut_tiles(
                picture, self._config.vision_config.image_size, self._pixel_config.longest_edge
            )
            pixels += (torch.from_numpy(np.array(tile)) for tile in tiles)
            check_prompt_length(self._context, len(pixels) * self._side**2)
            text += self._placeholder(grid) + after
        tokens = self.tokenizer.encode(text)
        per_tile = self._side**2
        positions = [
            position for position, token in enumerate(tokens) if token == self._config.image_token_id
        ]
        spans = [ImageSpan(start, per_tile) for start in positions[::per_tile]]
        return Prompt(tokens, spans, pixels, torch.arange(len(tokens))[:, None])

    def encode_images(self, pixels: list[Tensor]) -> list[Tensor]:
        """The embedding of a flat tile, which has one colour only, is cached by its colour and adapter."""
        adapters = self.decoder.lora.adapter_ids
        is_flat = [bool((tile == tile[0, 0]).all()) for tile in pixels]
        varied = [tile for tile, flat in zip(pixels, is_flat, strict=True) if not flat]
        encoded = iter(self._encode(varied) if varied else [])
        return [
            self._encode_flat(tuple(tile[0, 0].tolist()), adapters) if flat else next(encoded)
            for tile, flat in zip(pixels, is_flat, strict=True)
        ]

    def _encode_colour(self, colour: tuple[int, ...], _adapters: tuple[int, ...]) -> Tensor:
        size = self._config.vision_config.image_size
        return self._encode([torch.tensor(colour, dtype=torch.uint8).expand(size, size, 3)])[0]

    def _encode(self, pixels: list[Tensor]) -> list[Tensor]:
        profiling.count("tiles", len(pixels))
        mean = self._pixel_config.image_mean
        std = self._pixel_config.image_std
        patches = self._tower(self._normalise(torch.stack(pixels), mean, std))
        # The pixel shuffle: each square of neighbouring patches becomes one token.
        side = self._side
        factor = self._config.scale_factor
        squares = patches.view(len(pixels), side, factor, side, factor, -1).transpose(2, 3)
        return list(self._project(squares.reshape(len(pixels), side * side, -1)))

    def _placeholder(self, grid: TileGrid) -> str:
        """The text that stands for one image in the prompt: its tiles row by row, then its overview."""
        tile = IMAGE * self._side**2
        overview = f"{IMAGE_BOUNDARY}<global-img>{tile}{IMAGE_BOUNDARY}"
        if grid == (1, 1):
            return overview
        text = ""
        for row in range(1, grid.rows + 1):
            for column in range(1, grid.columns + 1):
                text += f"{IMAGE_BOUNDARY}<row_{row}_col_{column}>{tile}"
            text += "\n"
        return f"{text}\n{overview}"
