"""The forms in which a document can be written. The command line, the service and `save` offer each."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ..document.schema import Block, Page
from ..options import RenderOptions
from .chunks import chunks_of
from .markdown import render_markdown


class Renderable(Protocol):
    """What the formats need of a document."""

    sha256: str
    pages: list[Page]
    blocks: list[Block]

    def to_json(self) -> str: ...


class Format(NamedTuple):
    suffix: str
    media_type: str
    render: Callable[[Renderable, RenderOptions], str]


def _chunk_lines(document: Renderable, options: RenderOptions) -> str:
    chunks = chunks_of(document.blocks, document.sha256, options.chunk_size, options.tables)
    return "".join(f"{chunk.model_dump_json()}\n" for chunk in chunks)


def _json(document: Renderable, _: RenderOptions) -> str:
    return document.to_json()


def _markdown(document: Renderable, options: RenderOptions) -> str:
    marked_pages = document.pages if options.page_markers else []
    return render_markdown(document.blocks, options.tables, marked_pages)


# In the order in which they are written. A result is whole once its Markdown is there, so that stays last.
FORMATS = {
    "chunks": Format(".chunks.jsonl", "application/jsonl", _chunk_lines),
    "json": Format(".json", "application/json", _json),
    "markdown": Format(".md", "text/markdown; charset=utf-8", _markdown),
}
ALWAYS_SAVED = ("json", "markdown")


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    return FORMATS[name]


def file_names(stem: str) -> list[str]:
    """The files that a result may have, besides its images."""
    return [stem + each.suffix for each in FORMATS.values()]
