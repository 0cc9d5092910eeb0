"""A finished document as a download."""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from fastapi.responses import Response

from ..pipeline import Document
from ..pipeline.render.formats import ALWAYS_SAVED, FORMATS

ZIP = "zip"
MEDIA_TYPES = {name: each.media_type for name, each in FORMATS.items()} | {ZIP: "application/zip"}
if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(MEDIA_TYPES)]


def download(document: Document, stem: str, form: Format) -> Response:
    content = zipped(_files(document, stem)) if form == ZIP else document.render(form)
    suffix = ".zip" if form == ZIP else FORMATS[form].suffix
    headers = {"X-Pagelift-Status": document.status, "X-Content-Type-Options": "nosniff"}
    return Response(content, media_type=MEDIA_TYPES[form], headers=headers | attachment(stem + suffix))


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _files(document: Document, stem: str) -> dict[str, bytes]:
    """Laid out as `pagelift parse` writes them."""
    files = {stem + FORMATS[name].suffix: document.render(name).encode() for name in ALWAYS_SAVED}
    return {f"{stem}/{name}": content for name, content in {**files, **document.images}.items()}


def attachment(name: str) -> dict[str, str]:
    """The name in full by RFC 6266, and a plain one for clients that do not know that."""
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    }
