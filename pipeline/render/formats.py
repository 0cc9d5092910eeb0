"""The forms in which a document can be written. The command line, the service and `save` offer each."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ..document.errors import ErrorCode, InputError
from ..document.schema import Block, Page
from ..options import RenderOptions
from .chunks import Chunk, chunks_of
from .markdown import render_markdown
from .overlay import overlay_of
from .table_data import tables_of
from .text import render_text
from .visible import visible_blocks


class Renderable(Protocol):
    """What the formats need of a document."""

    file_name: str
    sha256: str
    title: str | None
    pages: list[Page]
    blocks: list[Block]
    images: Mapping[str, bytes]

    def to_json(self) -> str: ...

    def without_images(self) -> "Renderable": ...


class Original(Protocol):
    """The file that a document was read from."""

    def ask(self, operation: str, *arguments: object, pages: int = 1) -> Any:
        """Run an operation of a page worker on it, with time for so many pages. Raises `InputError`."""


class RenderRequest(NamedTuple):
    document: Renderable
    options: RenderOptions
    original: Original | None = None

    def visible_blocks(self) -> list[Block]:
        return visible_blocks(self.document.blocks, self.document.images, self.options)

    @property
    def marked_pages(self) -> list[Page]:
        return self.document.pages if self.options.page_markers else []


class Format(NamedTuple):
    suffix: str
    media_type: str
    render: Callable[[RenderRequest], str | bytes]
    # Of a format that is saved as several files: each one's content, by what follows the stem in its name.
    parts: Callable[[RenderRequest], dict[str, bytes]] | None = None
    needs_original: bool = False

    def content(self, request: RenderRequest) -> bytes:
        content = self.render(request)
        return content.encode() if isinstance(content, str) else content

    def files(self, request: RenderRequest, stem: str) -> dict[str, bytes]:
        parts = self.parts(request) if self.parts else {self.suffix: self.content(request)}
        return {stem + ending: content for ending, content in parts.items()}


def document_chunks(document: Renderable, options: RenderOptions) -> list[Chunk]:
    if options.images == "embed":  # no chunk has room for an image
        options = options.model_copy(update={"images": "files"})
    blocks = visible_blocks(document.blocks, document.images, options)
    return chunks_of(blocks, document, options)


def _chunk_lines(request: RenderRequest) -> str:
    chunks = document_chunks(request.document, request.options)
    return "".join(f"{chunk.model_dump_json()}\n" for chunk in chunks)


def _json(request: RenderRequest) -> str:
    document = request.document
    return (document.without_images() if request.options.images == "omit" else document).to_json()


def _markdown(request: RenderRequest) -> str:
    return render_markdown(request.visible_blocks(), request.options.tables, request.marked_pages)


def _text(request: RenderRequest) -> str:
    return render_text(request.visible_blocks(), request.marked_pages)


def _html(request: RenderRequest) -> str:
    """It embeds its images itself, unless they are omitted."""
    from .html_page import render_html  # its library is slow to import

    document = request.document
    blocks = visible_blocks(document.blocks, {}, request.options.model_copy(update={"images": "files"}))
    images = {} if request.options.images == "omit" else document.images
    return render_html(document.title or document.file_name, blocks, images, request.marked_pages)


def _csv(request: RenderRequest) -> str:
    return "\n".join(table.to_csv() for table in tables_of(request.document.blocks))


def _csv_files(request: RenderRequest) -> dict[str, bytes]:
    """With no byte order mark: a reader that does not expect one would misread the first cell's quotes."""
    tables = tables_of(request.document.blocks)
    return {f".table-{table.number}.csv": table.to_csv().encode() for table in tables}


def _xlsx(request: RenderRequest) -> bytes:
    from .xlsx import render_xlsx  # its library is slow to import

    return render_xlsx(tables_of(request.document.blocks), request.document.file_name)


def _pdf(request: RenderRequest) -> bytes:
    document = request.document
    if not any(page.width for page in document.pages):
        cause = "this kind of file has no pages to make a PDF of; choose another format"
        raise InputError(Path(document.file_name), cause, ErrorCode.UNSUPPORTED_FORMAT)
    assert request.original
    overlay = overlay_of(document.blocks, document.pages)
    return bytes(request.original.ask("searchable", overlay, pages=len(document.pages)))


FORMATS = {
    "chunks": Format(".chunks.jsonl", "application/jsonl", _chunk_lines),
    "json": Format(".json", "application/json", _json),
    "markdown": Format(".md", "text/markdown; charset=utf-8", _markdown),
    "pdf": Format(".pdf", "application/pdf", _pdf, needs_original=True),
    "text": Format(".txt", "text/plain; charset=utf-8", _text),
    "html": Format(".html", "text/html; charset=utf-8", _html),
    "csv": Format(".csv", "text/csv; charset=utf-8", _csv, parts=_csv_files),
    "xlsx": Format(".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
}
ALWAYS_SAVED = ("json", "markdown")
# A result's JSON vouches for the files of these. Any other format's file is known by its receipt.
VOUCHED_FORMATS = ("chunks", *ALWAYS_SAVED)


def format_named(name: str, has_original: bool = True) -> Format:
    if name not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    if FORMATS[name].needs_original and not has_original:
        raise ValueError(
            f"the format {name} is made from the file that was parsed; give that as the original"
        )
    return FORMATS[name]


def vouched_names(stem: str) -> list[str]:
    """The files that a result may have without a receipt, besides its images."""
    return [stem + FORMATS[name].suffix for name in VOUCHED_FORMATS]
