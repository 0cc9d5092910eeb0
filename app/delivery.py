"""Handing a finished document to the user: its warnings, and its files or its text."""

import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from loguru import logger

from ..pipeline import Document
from ..pipeline.document import json_lines
from ..pipeline.page_ranges import format_ranges
from ..pipeline.render.options import TableFormat
from ..vlm_engine import tally
from .jobs import Job


class Rendering(NamedTuple):
    page_markers: bool = False
    tables: TableFormat = "auto"
    chunk_size: int | None = None  # None writes no chunks


def report_warnings(path: Path, document: Document) -> None:
    """What holds for many pages is said once."""
    pages: defaultdict[str, list[int]] = defaultdict(list)
    for page in document.pages:
        for warning in dict.fromkeys(page.warnings):
            pages[warning].append(page.number)
    for warning, numbers in pages.items():
        logger.warning("{}, page{} {}: {}", path, "s" * (len(numbers) > 1), format_ranges(numbers), warning)


@tally.stage("writing results", time.thread_time)
def deliver(job: Job, document: Document, rendering: Rendering) -> bool:
    """Whether it could be written."""
    page_markers, tables, chunk_size = rendering
    if job.folder is None:
        if chunk_size is None:
            text = document.to_markdown(page_markers=page_markers, tables=tables)
        else:
            text = json_lines(document.chunks(size=chunk_size, tables=tables))
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
        return True
    try:
        written = document.save(job.folder, page_markers=page_markers, tables=tables, chunk_size=chunk_size)
    except OSError as error:
        logger.error(
            "{}: cannot write {} ({}); choose another --output", job.path, job.folder, error.strerror
        )
        return False
    logger.info("{}: {}, written to {}", job.path, document.status, written)
    return True
