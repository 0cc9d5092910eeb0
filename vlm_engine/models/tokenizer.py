"""A checkpoint's tokenizer and chat template, without the seconds that importing transformers takes."""

from collections.abc import Callable
from pathlib import Path

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from ..errors import EngineError, RequestError
from ..loading.model_files import decoder_config, read_json
from ..messages import Message, Picture


class ChatTokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()  # a fine-tune may have saved its training limits
        self._tokenizer.no_padding()
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = environment.from_string(_chat_template(folder))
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
        text, *after = self._apply_template(messages).split(image_token)
        if len(after) != len(pictures):
            raise RequestError(f"the text of a message may not hold {image_token}, which stands for an image")
        return text, list(zip(pictures, after, strict=True))

    def _apply_template(self, messages: tuple[Message, ...]) -> str:
        turns = [
            {
                "role": message.role,
                "content": [
                    {"type": "text", "text": part} if isinstance(part, str) else {"type": "image"}
                    for part in message.parts
                ],
            }
            for message in messages
        ]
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


def _chat_template(folder: Path) -> str:
    path = folder / "chat_template.jinja"
    if path.exists():
        return path.read_text(encoding="utf-8")
    for path in (folder / "chat_template.json", folder / "tokenizer_config.json"):
        template = read_json(path).get("chat_template") if path.exists() else None
        if template:
            return str(template)
    raise EngineError(f"{folder} has no chat template; copy chat_template.jinja from the base model")


def _end_tokens(folder: Path) -> frozenset[int]:
    for path in (folder / "generation_config.json", folder / "config.json"):
        ids = decoder_config(read_json(path)).get("eos_token_id") if path.exists() else None
        if ids is not None:
            return frozenset(ids if isinstance(ids, list) else [ids])
    raise EngineError(f"{folder} names no eos_token_id; copy generation_config.json from the base model")
