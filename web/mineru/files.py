"""The folder that MinerU writes for a document."""

import io
import json
from collections.abc import Callable, Iterator
from itertools import count, groupby
from pathlib import Path

from ...pipeline import Block, Document, Kind, Page
from ...pipeline.document.highlight import Highlight
from ...pipeline.inspector import Inspector
from ...pipeline.render.markdown import render_markdown
from ...pipeline.render.mineru.content_lists import content_list, content_list_v2
from ...pipeline.render.mineru.items import DISCARDED, PICTURED, Item, items_by_page, picture_name
from ...pipeline.render.mineru.middle import middle, model, parts_of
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
    makers: dict[str, tuple[bool, Callable[[], bytes]]] = {
        ".md": (wanted.markdown, lambda: _markdown(blocks, wanted.text_only)),
        "_content_list.json": (wanted.content_list, lambda: _json(content_list(pages, items))),
        "_content_list_v2.json": (wanted.content_list, lambda: _json(content_list_v2(pages, items))),
        "_middle.json": (wanted.middle, lambda: _json(middle(pages, items, options.family))),
        "_model.json": (wanted.model, lambda: _json(model(pages, items))),
        "_origin.pdf": (wanted.original, lambda: inspector.excerpt(source, numbers)),
        "_layout.pdf": (wanted.layout, lambda: inspector.excerpt(source, numbers, list(_highlights(items)))),
    }
    files = {stem + suffix: make() for suffix, (is_wanted, make) in makers.items() if is_wanted}
    pictures = dict(_pictures(blocks, pages, source, inspector)) if wanted.images else {}
    return pictures | files


def _as_enabled(block: Block, options: Options) -> Block:
    """Empty a formula or a table that the options switch off, so that only its picture is given."""
    is_enabled = {Kind.FORMULA: options.formulas, Kind.TABLE: options.tables}.get(block.kind, True)
    return block if is_enabled else block.model_copy(update={"spans": [], "cells": [], "label": None})


def _markdown(blocks: list[Block], text_only: bool) -> bytes:
    shown = []
    for block in blocks:
        if text_only and block.kind in (Kind.FIGURE, Kind.TABLE):
            continue
        image = f"images/{picture_name(block)}" if block.kind in PICTURED else None
        cells = [cell.model_copy(update={"pictures": None}) for cell in block.cells]  # no file holds them
        shown.append(block.model_copy(update={"image": image, "cells": cells}))
    return render_markdown(shown, "html").encode()


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=4).encode()


def _pictures(
    blocks: list[Block], pages: list[Page], source: Path, inspector: Inspector
) -> Iterator[tuple[str, bytes]]:
    by_number = {page.number: page for page in pages}
    pictured = sorted((block for block in blocks if block.kind in PICTURED), key=lambda block: block.page)
    for number, group in groupby(pictured, key=lambda block: block.page):
        on_page = list(group)
        crops = inspector.crops(source, by_number[number], [block.bbox for block in on_page], MAX_PAGE_PIXELS)
        for block, crop in zip(on_page, crops, strict=True):
            file = io.BytesIO()
            crop.save(file, "JPEG", quality=JPEG_QUALITY)
            yield f"images/{picture_name(block)}", file.getvalue()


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
