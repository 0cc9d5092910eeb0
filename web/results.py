"""A finished document as a download."""

import io
import re
import zipfile
from collections.abc import Callable, Mapping
from typing import Literal
from urllib.parse import quote

from fastapi.responses import Response

from ..pipeline import Document
from ..pipeline.document import json_lines

Format = Literal["markdown", "json", "zip", "chunks"]
MEDIA: dict[Format, tuple[str, str]] = {
    "markdown": ("text/markdown; charset=utf-8", ".md"),
    "json": ("application/json", ".json"),
    "zip": ("application/zip", ".zip"),
    "chunks": ("application/jsonl", ".chunks.jsonl"),
}


def download(document: Document, stem: str, form: Format) -> Response:
    writers: dict[Format, Callable[[], str | bytes]] = {
        "markdown": lambda: document.markdown,
        "json": document.to_json,
        "zip": lambda: zipped(_files(document, stem)),
        "chunks": lambda: json_lines(document.chunks()),
    }
    media, suffix = MEDIA[form]
    headers = {"X-Pagelift-Status": document.status, "X-Content-Type-Options": "nosniff"}
    return Response(writers[form](), media_type=media, headers=headers | attachment(stem + suffix))


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _files(document: Document, stem: str) -> dict[str, bytes]:
    """Laid out as `pagelift parse` writes them."""
    files = {f"{stem}.md": document.markdown.encode(), f"{stem}.json": document.to_json().encode()}
    return {f"{stem}/{name}": content for name, content in {**files, **document.images}.items()}


def attachment(name: str) -> dict[str, str]:
    """The name in full by RFC 6266, and a plain one for clients that do not know that."""
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    }
