"""A checkpoint's tokenizer and chat template, without the seconds that importing transformers takes."""

from pathlib import Path

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from ..checkpoint import read_json
from ..errors import EngineError, RequestError
from ..messages import Message


class ChatTokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = environment.from_string(_chat_template(folder))
        self.end_tokens = _end_tokens(folder)

    def render(self, messages: tuple[Message, ...]) -> str:
        """The conversation as one text, with the template's placeholder for each image."""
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

    def pieces(self, tokens: list[int]) -> list[str]:
        """The text that each token adds. Markup is made of special tokens, so they are kept."""
        stream = DecodeStream(skip_special_tokens=False)
        return [stream.step(self._tokenizer, token) or "" for token in tokens]


def _chat_template(folder: Path) -> str:
    if (path := folder / "chat_template.jinja").exists():
        return path.read_text(encoding="utf-8")
    for path in (folder / "chat_template.json", folder / "tokenizer_config.json"):
        if path.exists() and (template := read_json(path).get("chat_template")):
            return str(template)
    raise EngineError(f"{folder} has no chat template; copy chat_template.jinja from the base model")


def _end_tokens(folder: Path) -> frozenset[int]:
    for path in (folder / "generation_config.json", folder / "config.json"):
        if path.exists() and (ids := read_json(path).get("eos_token_id")) is not None:
            return frozenset(ids if isinstance(ids, list) else [ids])
    raise EngineError(f"{folder} names no eos_token_id; copy generation_config.json from the base model")
