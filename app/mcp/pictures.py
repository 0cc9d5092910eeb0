"""A page, a region or a figure, as a picture of bounded size."""

import io
import math
from pathlib import Path

from mcp.server.mcpserver.exceptions import ToolError
from PIL import Image

from ...pipeline import Box, Page
from ...pipeline.inspector import Inspector

MAX_SIDE_PIXELS = 1400
MAX_PAGE_PIXELS = 6000  # of the page that a small region is cut from
MARGIN_POINTS = 4
JPEG_QUALITY = 85


def page_picture(inspector: Inspector, path: Path, number: int, password: str | None) -> bytes:
    inspector.page_numbers(path, str(number), password)  # refuses a page past the end
    return _jpeg(inspector.picture(path, number, MAX_SIDE_PIXELS, password))


def region_picture(inspector: Inspector, path: Path, page: Page, box: Box, password: str | None) -> bytes:
    if not page.width:
        raise ToolError("this page has no geometry; give a figure's link as `image`")
    if not box.clipped(Box(0, 0, page.width, page.height)).area:
        raise ToolError(f"bbox holds nothing of the page, which is {Box(0, 0, page.width, page.height)}")
    region = box.grown(MARGIN_POINTS).clipped(Box(0, 0, page.width, page.height))
    zoom = max(page.width, page.height) / max(region.width, region.height)
    side = min(math.ceil(MAX_SIDE_PIXELS * zoom), MAX_PAGE_PIXELS)
    return _jpeg(inspector.crops(path, page, [region], side, password)[0])


def figure_picture(content: bytes | None) -> bytes:
    if content is None:
        raise ToolError(
            "the document has no such image; give a link from its Markdown, as images/page-1-1.png"
        )
    try:
        return _jpeg(Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]))
    except (OSError, Image.DecompressionBombError):
        raise ToolError("that image is damaged, or too large to show") from None


def _jpeg(picture: Image.Image) -> bytes:
    picture.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS), Image.Resampling.LANCZOS)
    on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    file = io.BytesIO()
    on_paper.convert("RGB").save(file, "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()
