"""The folder that MinerU writes for a document."""

import io
import json
from collections.abc import Callable, Iterator
from itertools import count, groupby
from pathlib import Path

from ...pipeline import Block, Document, Kind
from ...pipeline.document.highlight import Highlight
from ...pipeline.inspector import Inspector
from ...pipeline.render.markdown import render_markdown
from ...pipeline.render.mineru.content_lists import content_list, content_list_v2
from ...pipeline.render.mineru.items import DISCARDED, PICTURED, Item, items_by_page, picture_name
from ...pipeline.render.mineru.middle import middle, model, parts_of
from .options import Options, Wanted

MAX_PAGE_PIXELS, JPEG_QUALITY = 3500, 90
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
    "code_body": (102, 0, 204),
    "code_caption": (204, 153, 255),
}


def mineru_files(
    document: Document, source: Path, stem: str, options: Options, wanted: Wanted, inspector: Inspector
) -> dict[str, bytes]:
    """By their paths in `<stem>/<mode>/`. Raises `InputError` if `source` cannot be drawn."""
    document = document.model_copy(
        update={"blocks": [_as_enabled(block, options) for block in document.blocks]}
    )
    pages = document.pages
    items = items_by_page(document.blocks, pages)
    numbers = [page.number for page in pages]
    makers: dict[str, tuple[bool, Callable[[], bytes]]] = {
        ".md": (wanted.markdown, lambda: _markdown(document, wanted.text_only)),
        "_content_list.json": (wanted.content_list, lambda: _json(content_list(pages, items))),
        "_content_list_v2.json": (wanted.content_list, lambda: _json(content_list_v2(pages, items))),
        "_middle.json": (wanted.middle, lambda: _json(middle(pages, items, options.family))),
        "_model.json": (wanted.model, lambda: _json(model(pages, items))),
        "_origin.pdf": (wanted.original, lambda: inspector.excerpt(source, numbers)),
        "_layout.pdf": (wanted.layout, lambda: inspector.excerpt(source, numbers, list(_marks(items)))),
    }
    files = {stem + suffix: make() for suffix, (is_wanted, make) in makers.items() if is_wanted}
    return (dict(_pictures(document, source, inspector)) if wanted.images else {}) | files


def _as_enabled(block: Block, options: Options) -> Block:
    """What is switched off is given as its picture."""
    is_off = (block.kind is Kind.FORMULA and not options.formulas) or (
        block.kind is Kind.TABLE and not options.tables
    )
    return block.model_copy(update={"spans": [], "cells": [], "label": None}) if is_off else block


def _markdown(document: Document, text_only: bool) -> bytes:
    blocks = [
        block.model_copy(
            update={"image": f"images/{picture_name(block)}" if block.kind in PICTURED else None}
        )
        for block in document.blocks
        if not (text_only and block.kind in (Kind.FIGURE, Kind.TABLE))
    ]
    return render_markdown(blocks, "html").encode()


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=4).encode()


def _pictures(document: Document, source: Path, inspector: Inspector) -> Iterator[tuple[str, bytes]]:
    pages = {page.number: page for page in document.pages}
    pictured = sorted(
        (block for block in document.blocks if block.kind in PICTURED), key=lambda block: block.page
    )
    for number, group in groupby(pictured, key=lambda block: block.page):
        blocks = list(group)
        crops = inspector.crops(source, pages[number], [block.bbox for block in blocks], MAX_PAGE_PIXELS)
        for block, crop in zip(blocks, crops, strict=True):
            file = io.BytesIO()
            crop.save(file, "JPEG", quality=JPEG_QUALITY)
            yield f"images/{picture_name(block)}", file.getvalue()


def _marks(items: dict[int, list[Item]]) -> Iterator[Highlight]:
    for own in items.values():
        order = count(1)
        for item in own:
            for kind, block in parts_of(item):
                colour = COLOURS.get("list" if item.type == "list" else kind, GREY)
                label = "" if kind in DISCARDED else str(next(order))
                yield from (
                    Highlight(place, colour, label * (n == 0)) for n, place in enumerate(block.locations)
                )
