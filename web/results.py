"""A finished document as a download."""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from fastapi.responses import Response

from ..pipeline import Document
from ..pipeline.options import RenderOptions
from ..pipeline.output import result_files
from ..pipeline.page_ranges import format_ranges
from ..pipeline.render.formats import FORMATS, Original, RenderRequest
from ..pipeline.saved import RECEIPT

ZIP = "zip"
ZIP_TYPE = "application/zip"
MEDIA_TYPES = {name: ZIP_TYPE if each.parts else each.media_type for name, each in FORMATS.items()} | {
    ZIP: ZIP_TYPE
}
# Proxies commonly allow 4 KB for all of a response's headers.
MAX_REVIEW_HEADER_LENGTH = 1000

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(MEDIA_TYPES)]


def download(
    document: Document,
    stem: str,
    format_name: Format,
    options: RenderOptions | None = None,
    original: Original | None = None,
) -> Response:
    """A format of several files comes as an archive."""
    request = RenderRequest(document, options or RenderOptions(), original)
    suffix = ".zip"
    if format_name == ZIP:
        content = zipped(folder_files(request, stem))
    elif FORMATS[format_name].parts:
        content = zipped(FORMATS[format_name].files(request, stem))
    else:
        content = FORMATS[format_name].content(request)
        suffix = FORMATS[format_name].suffix
    headers = {
        **result_headers(document.status, document.needs_review),
        **attachment(stem + suffix),
        "X-Content-Type-Options": "nosniff",
    }
    return Response(content, media_type=MEDIA_TYPES[format_name], headers=headers)


def result_headers(status: str, needs_review: list[int]) -> dict[str, str]:
    return {"X-Pagelift-Status": status, "X-Pagelift-Needs-Review": _bounded_ranges(needs_review)}


def _bounded_ranges(pages: list[int]) -> str:
    """Ranges that do not fit are merged into one last range, so that no page is left out."""
    ranges = format_ranges(pages)
    if len(ranges) <= MAX_REVIEW_HEADER_LENGTH:
        return ranges
    ending = f"-{pages[-1]}"
    fitting = ranges[: MAX_REVIEW_HEADER_LENGTH - len(ending)].split(",")
    *exact, last = fitting[:-1]  # the cut may have gone through a number
    first_merged = last.partition("-")[0]
    return ",".join([*exact, first_merged + ending])


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def folder_files(request: RenderRequest, stem: str) -> dict[str, bytes]:
    """Laid out as `pagelift parse` writes them."""
    files = result_files(request, stem, request.options.implied_formats)
    return {f"{stem}/{name}": content for name, content in files.items() if name != RECEIPT}


def attachment(name: str) -> dict[str, str]:
    """The header has the full name (RFC 6266), and an ASCII one for older clients."""
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    return {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    }
