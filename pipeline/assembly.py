"""From the results of a file's pages to its document."""

import os
import time
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from ..vlm_engine.runtime import profiling
from .document.captions import link_captions
from .document.file_info import FileInfo
from .document.page_result import PageResult
from .document.places import lines_by_location, moved_cells
from .document.schema import Block, Location, Page
from .passes.attachments import refine_with_attachments
from .passes.document_title import document_title
from .result import Document
from .unknown_glyphs import report_unknown_glyphs, unknown_places


@profiling.stage("passes", time.thread_time)
def assemble(
    path: Path,
    info: FileInfo,
    results: list[PageResult],
    images: Mapping[str, bytes],
    sha256: str,
) -> Document:
    _place_cells_as_displayed(results)
    pages = [result.page for result in results]
    blocks = [block for result in results for block in result.blocks]
    unknown = unknown_places(blocks)
    blocks = refine_with_attachments(blocks, pages, info)
    report_unknown_glyphs(blocks, unknown, results)
    _place_as_displayed(blocks, results)
    _order_lines(blocks, pages)
    _prune_doubts(blocks)
    link_captions(blocks)  # last, since a link is an index
    return Document(
        file_name=os.fsencode(path.name).decode(errors="replace"),
        sha256=sha256,
        title=document_title(blocks, pages, info.title),
        pages=pages,
        blocks=blocks,
        images=images,
    )


def _place_cells_as_displayed(results: list[PageResult]) -> None:
    """Before the passes, which read no cell's box, and join the tables of several pages."""
    for result in results:
        for block in result.blocks:
            if block.is_placed and result.rotation.moves_boxes:
                block.cells = moved_cells(block.cells, result.rotation.invert)


def _prune_doubts(blocks: list[Block]) -> None:
    """A second witness may have settled a block's doubts, and a pass may have moved its words."""
    for block in blocks:
        doubts = block.doubts if block.is_doubtful else None
        text = block.text if doubts else ""
        block.doubts = [doubt for doubt in doubts or () if doubt.found_in(text)] or None


def _order_lines(blocks: list[Block], pages: list[Page]) -> None:
    """As the blocks are ordered. A line that lies in no block comes last."""
    if not (lined := [page for page in pages if page.lines]):
        return
    ordered = chain.from_iterable(lines_by_location(blocks, lined).values())
    ranks = {id(line): rank for rank, line in enumerate(ordered)}
    for page in lined:
        page.lines = sorted(page.lines or (), key=lambda line: ranks.get(id(line), len(ranks)))


def _place_as_displayed(blocks: list[Block], results: list[PageResult]) -> None:
    """Rotate the blocks' boxes and the pages' sizes back from upright to as displayed."""
    rotations = {result.page.number: result.rotation for result in results}
    for block in (block for block in blocks if block.is_placed):
        block.locations = [
            Location(page=at.page, bbox=rotations[at.page].invert(at.bbox)) for at in block.locations
        ]
    for result in results:
        result.page.width = result.rotation.width
        result.page.height = result.rotation.height
