"""The nodes of the layout model's graph: MuPDF's lines and tick boxes, with what MuPDF measures."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pymupdf
import pymupdf.features
from pymupdf import mupdf

from ...geometry import Box

# Those with which the networks were trained.
FLAGS = (
    pymupdf.TEXT_PRESERVE_IMAGES
    | pymupdf.TEXT_PRESERVE_WHITESPACE
    | pymupdf.TEXT_PRESERVE_LIGATURES
    | pymupdf.TEXT_ACCURATE_BBOXES
    | pymupdf.TEXT_COLLECT_VECTORS
    | pymupdf.TEXT_COLLECT_STYLES
    | pymupdf.TEXT_COLLECT_STRUCTURE
    | pymupdf.TEXT_SEGMENT
    | pymupdf.TEXT_PARAGRAPH_BREAK
    | pymupdf.TEXT_TABLE_HUNT
    | pymupdf.TEXT_LAZY_VECTORS
    | pymupdf.TEXT_FUZZY_VECTORS
    | pymupdf.TEXT_CLIP
)
OFF_THE_PAGE = Box(-2, -2, -1, -1)


class Line(NamedTuple):
    box: Box
    text: str  # none for a tick box
    measures: Any  # MuPDF's margins, alignments, fonts and so on, as attributes


def read_lines(page: pymupdf.Page) -> list[Line]:
    """Invisible lines count only on a page that has no others."""
    text_page = page.get_textpage(flags=FLAGS)
    bounds = Box(*page.rect)
    texts: dict[Box, str] = {}
    for box, text in _lines_in(_blocks_without_images(text_page)):
        if text and _reaches(box, bounds):
            texts.setdefault(box, text)
    for box in _tick_boxes(page):
        if 0 <= box.x0 < box.x1 <= bounds.x1 and 0 <= box.y0 < box.y1 <= bounds.y1:
            texts.setdefault(box, "")
    lines = [Line(box, text, _measures(text_page, box)) for box, text in texts.items()]
    visible = [line for line in lines if line.measures.invisible != 1]
    return visible if any(map(_has_characters, visible)) else lines


def _blocks_without_images(text_page: pymupdf.TextPage) -> list[dict[str, Any]]:
    """PyMuPDF would encode each image on the page as a PNG, so they are moved off it for a while."""
    images = [(block, mupdf.FzRect(block.bbox)) for block in _image_blocks(text_page)]
    off_the_page = mupdf.FzRect(*OFF_THE_PAGE)
    for block, _ in images:
        block.bbox = off_the_page.internal()
    blocks: list[dict[str, Any]] = text_page.extractDICT()["blocks"]
    for block, box in images:
        block.bbox = box.internal()
    return blocks


def _image_blocks(text_page: pymupdf.TextPage) -> Iterator[Any]:
    place = mupdf.ll_fz_stext_page_block_iterator_begin_dfs(text_page.this.m_internal)
    while not mupdf.ll_fz_stext_page_block_iterator_eod_dfs(place):
        if place.block.type == mupdf.FZ_STEXT_BLOCK_IMAGE:
            yield place.block
        place = mupdf.ll_fz_stext_page_block_iterator_next_dfs(place)


def _lines_in(blocks: list[dict[str, Any]]) -> Iterator[tuple[Box, str]]:
    for block in blocks:
        yield from _lines_in(block.get("blocks", []))
        for line in block.get("lines", []):
            yield Box(*line["bbox"]), " ".join(span["text"] for span in line["spans"]).strip()


def _reaches(box: Box, page: Box) -> bool:
    return max(0, box.x0) <= min(box.x1, page.x1) and max(0, box.y0) <= min(box.y1, page.y1)


def _tick_boxes(page: pymupdf.Page) -> list[Box]:
    fields = page.widgets()
    return [Box(*field.rect) for field in fields if field.field_type == pymupdf.PDF_WIDGET_TYPE_CHECKBOX]


def _measures(text_page: pymupdf.TextPage, box: Box) -> Any:
    return pymupdf.features.fz_features_for_region(text_page, mupdf.FzRect(*box), 0)


def _has_characters(line: Line) -> bool:
    return bool(line.measures.num_numerals or line.measures.num_non_numerals)
