"""A finished document as a download."""

import io
import re
import zipfile
from collections.abc import Mapping
from urllib.parse import quote

from ..pipeline import Document


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def document_files(document: Document, stem: str) -> dict[str, bytes]:
    """Laid out as `pagelift parse` writes them."""
    files = {f"{stem}.md": document.markdown.encode(), f"{stem}.json": document.to_json().encode()}
    return {f"{stem}/{name}": content for name, content in (files | document.images).items()}


def attachment(name: str) -> dict[str, str]:
    """The name in full by RFC 6266, and a plain one for clients that do not know that."""
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    }
