"""The folder that MinerU writes for a document."""

import contextlib
import io
import json
from collections.abc import Callable, Iterator
from itertools import count, groupby
from pathlib import Path

from PIL import Image

from ...pipeline import Block, Document, Kind
from ...pipeline.document.highlight import Highlight
from ...pipeline.inspector import Inspector
from ...pipeline.render.markdown import render_markdown
from ...pipeline.render.mineru.content_lists import content_list, content_list_v2
from ...pipeline.render.mineru.items import DISCARDED, Item, has_picture, items_by_page, picture_path
from ...pipeline.render.mineru.middle import middle, model, parts_of
from ...vlm_engine.images import on_white
from .options import Options, Wanted

MAX_PAGE_PIXELS = 3500
JPEG_QUALITY = 90
GREY = 158, 158, 158
COLOURS = {
    "text": (153, 0, 76),
    "title": (102, 102, 255),
    "interline_equation": (0, 255, 0),
    "list": (40, 169, 92),
    "table_body": (204, 204, 0),
    "table_caption": (255, 255, 102),
    "table_footnote": (229, 255, 204),
    "image_body": (153, 255, 51),
    "image_caption": (102, 178, 255),
    "image_footnote": (255, 178, 102),
    "code_body": (102, 0, 204),
    "code_caption": (204, 153, 255),
}


def mineru_files(
    document: Document, source: Path, stem: str, options: Options, wanted: Wanted, inspector: Inspector
) -> dict[str, bytes]:
    """By their paths in `<stem>/<mode>/`. Raises `InputError` if `source` cannot be drawn."""
    blocks = [_as_enabled(block, options) for block in document.blocks]
    pages = document.pages
    items = items_by_page(blocks, pages)
    numbers = [page.number for page in pages]
    has_sheets = any(page.width for page in pages)
    makers: dict[str, tuple[bool, Callable[[], bytes]]] = {
        ".md": (wanted.markdown, lambda: _markdown(blocks, wanted.text_only)),
        "_content_list.json": (wanted.content_list, lambda: _json(content_list(pages, items))),
        "_content_list_v2.json": (wanted.content_list, lambda: _json(content_list_v2(pages, items))),
        "_middle.json": (wanted.middle, lambda: _json(middle(pages, items, options.family))),
        "_model.json": (wanted.model, lambda: _json(model(pages, items))),
        "_origin.pdf": (wanted.original and has_sheets, lambda: inspector.excerpt(source, numbers)),
        "_layout.pdf": (
            wanted.layout and has_sheets,
            lambda: inspector.excerpt(source, numbers, list(_highlights(items))),
        ),
    }
    files = {stem + suffix: make() for suffix, (is_wanted, make) in makers.items() if is_wanted}
    pictures = _pictures(blocks, document, source, inspector) if wanted.images else ()
    return {picture_path(block): _jpeg(picture) for block, picture in pictures} | files


def _as_enabled(block: Block, options: Options) -> Block:
    """Empty a formula or a table that the options switch off, where its picture can stand in."""
    is_enabled = {Kind.FORMULA: options.formulas, Kind.TABLE: options.tables}.get(block.kind, True)
    if is_enabled or not block.is_placed:
        return block
    return block.model_copy(update={"spans": [], "cells": [], "label": None})


def _markdown(blocks: list[Block], text_only: bool) -> bytes:
    shown = []
    for block in blocks:
        if text_only and block.kind in (Kind.FIGURE, Kind.TABLE):
            continue
        image = picture_path(block) or None
        # No file holds the pictures in cells.
        cells = [
            cell.model_copy(update={"pictures": None}) if cell.pictures else cell for cell in block.cells
        ]
        shown.append(block.model_copy(update={"image": image, "cells": cells}))
    return render_markdown(shown, "html").encode()


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=4).encode()


def _pictures(
    blocks: list[Block], document: Document, source: Path, inspector: Inspector
) -> Iterator[tuple[Block, Image.Image]]:
    by_number = {page.number: page for page in document.pages}
    pictured = sorted(filter(has_picture, blocks), key=lambda block: block.page)
    for number, group in groupby((block for block in pictured if block.is_placed), lambda block: block.page):
        on_page = list(group)
        crops = inspector.crops(source, by_number[number], [block.bbox for block in on_page], MAX_PAGE_PIXELS)
        yield from zip(on_page, crops, strict=True)
    for block in pictured:
        if not block.is_placed and (content := document.images.get(block.image or "")):
            with contextlib.suppress(OSError, Image.DecompressionBombError):  # it costs only itself
                yield block, on_white(Image.open(io.BytesIO(content)))


def _jpeg(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()


def _highlights(items: dict[int, list[Item]]) -> Iterator[Highlight]:
    for own in items.values():
        order = count(1)
        for item in own:
            for kind, block in parts_of(item):
                colour = COLOURS.get("list" if item.type == "list" else kind, GREY)
                label = "" if kind in DISCARDED else str(next(order))
                first, *rest = block.locations
                yield Highlight(first, colour, label)
                yield from (Highlight(place, colour, "") for place in rest)
