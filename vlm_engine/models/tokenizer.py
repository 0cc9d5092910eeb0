"""A checkpoint's tokenizer and chat template, without the seconds that importing transformers takes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from ..errors import EngineError, RequestError
from ..loading.model_files import decoder_config, read_json
from ..messages import Message, Picture
from .chat_template import load_template


class ChatTokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()  # a fine-tune may have saved its training limits
        self._tokenizer.no_padding()
        self._template = load_template(folder)
        self.end_tokens = _end_tokens(folder)

    def render(
        self, messages: tuple[Message, ...], image_token: str
    ) -> tuple[str, list[tuple[Picture, str]]]:
        """The conversation's text up to its first image, then each image with the text that follows it."""
        pictures: list[Picture] = []
        for message in messages:
            pictures += [part for part in message.parts if isinstance(part, Picture)]
        if any(0 in picture.image.size for picture in pictures):
            raise RequestError("an image has no pixels")
        text, *after = self._apply_template([_turn_in_parts(message) for message in messages]).split(
            image_token
        )
        if len(after) != len(pictures):
            raise RequestError(f"the text of a message may not hold {image_token}, which stands for an image")
        return text, list(zip(pictures, after, strict=True))

    def render_text(self, messages: tuple[Message, ...]) -> str:
        """The conversation's text, for a model that takes no images."""
        return self._apply_template([_turn_as_text(message) for message in messages])

    def _apply_template(self, turns: list[dict[str, Any]]) -> str:
        try:
            return self._template.render(messages=turns, add_generation_prompt=True)
        except TemplateError as error:
            raise RequestError(f"the model's chat template refuses these messages: {error}") from error

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decoder(self, skip_special_tokens: bool) -> Callable[[int], str]:
        """An incremental decoder: call it with each token in order, and it returns the text added."""
        stream = DecodeStream(skip_special_tokens=skip_special_tokens)
        return lambda token: stream.step(self._tokenizer, token) or ""

    def text_of(self, token: int) -> str:
        return str(self._tokenizer.decode([token], skip_special_tokens=False))


def _turn_in_parts(message: Message) -> dict[str, Any]:
    parts = [
        {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"}
        for part in message.parts
    ]
    return {"role": message.role, "content": parts}


def _turn_as_text(message: Message) -> dict[str, Any]:
    """A chat model's template takes one string. Several parts are joined as vLLM joins them."""
    texts = [part for part in message.parts if isinstance(part, str)]
    if len(texts) < len(message.parts):
        raise RequestError("this model has no vision tower, so it takes no images; send text alone")
    return {"role": message.role, "content": "\n".join(texts)}


def _end_tokens(folder: Path) -> frozenset[int]:
    for path in (folder / "generation_config.json", folder / "config.json"):
        ids = decoder_config(read_json(path)).get("eos_token_id") if path.exists() else None
        if ids is not None:
            return frozenset(ids if isinstance(ids, list) else [ids])
    raise EngineError(f"{folder} names no eos_token_id; copy generation_config.json from the base model")
