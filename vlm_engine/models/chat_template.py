"""A checkpoint's chat template, with the variables and functions that transformers gives it."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..errors import EngineError
from ..loading.model_files import read_json


def load_template(folder: Path) -> Template:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _GenerationTag]
    )
    environment.filters["tojson"] = _to_json
    names = {
        "raise_exception": _raise_exception,
        "strftime_now": lambda pattern: datetime.now().strftime(pattern),
        "tools": None,
        "documents": None,
    }
    return environment.from_string(_source(folder), names | _special_tokens(folder))


class _GenerationTag(Extension):
    """`{% generation %}` marks the assistant's words for training. It changes no text."""

    tags = {"generation"}  # noqa: RUF012 (jinja declares it)

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True))


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def _to_json(value: Any, ensure_ascii: bool = False, **options: Any) -> str:
    """Jinja's own filter escapes HTML."""
    return json.dumps(value, ensure_ascii=ensure_ascii, **options)


def _source(folder: Path) -> str:
    path = folder / "chat_template.jinja"
    if path.exists():
        return path.read_text(encoding="utf-8")
    for path in (folder / "chat_template.json", folder / "tokenizer_config.json"):
        template = read_json(path).get("chat_template") if path.exists() else None
        if isinstance(template, list):  # several, by name
            template = {each["name"]: each["template"] for each in template}.get("default")
        if template:
            return str(template)
    raise EngineError(f"{folder} has no chat template; copy chat_template.jinja from the base model")


def _special_tokens(folder: Path) -> dict[str, Any]:
    """`bos_token` and its like. Each is saved as its text, or as a record with that as `content`."""
    tokens = {}
    for path in (folder / "special_tokens_map.json", folder / "tokenizer_config.json"):
        saved = read_json(path) if path.exists() else {}
        for name, token in saved.items():
            text = token.get("content") if isinstance(token, dict) else token
            if name.endswith("_token") and isinstance(text, str):
                tokens[name] = text
    return tokens
