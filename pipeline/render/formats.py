"""The forms in which a document can be written. The command line, the service and `save` offer each."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..options import RenderOptions
from .chunks import chunk_lines
from .markdown import document_markdown

if TYPE_CHECKING:
    from ..result import Document


class Format(NamedTuple):
    suffix: str
    media_type: str
    render: "Callable[[Document, RenderOptions], str]"


# In the order in which they are written. A result is whole once its Markdown is there, so that stays last.
FORMATS = {
    "chunks": Format(".chunks.jsonl", "application/jsonl", chunk_lines),
    "json": Format(".json", "application/json", lambda document, _: document.to_json()),
    "markdown": Format(".md", "text/markdown; charset=utf-8", document_markdown),
}
ALWAYS_SAVED = ("json", "markdown")


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    return FORMATS[name]


def file_names(stem: str) -> list[str]:
    """Those that a result may have, beside its images."""
    return [stem + each.suffix for each in FORMATS.values()]
