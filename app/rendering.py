"""The form in which a command line wants its documents."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

from ..pipeline import Document
from ..pipeline.document import json_lines
from ..pipeline.render.options import TableFormat
from ..vlm_engine import tally


class Rendering(NamedTuple):
    page_markers: bool = False
    tables: TableFormat = "auto"
    chunk_size: int | None = None  # None writes no chunks

    def text(self, document: Document) -> str:
        if self.chunk_size is None:
            return document.to_markdown(page_markers=self.page_markers, tables=self.tables)
        return json_lines(document.chunks(size=self.chunk_size, tables=self.tables))

    @tally.stage("writing results", time.thread_time)
    def save(self, document: Document, folder: Path) -> Path:
        return document.save(
            folder, page_markers=self.page_markers, tables=self.tables, chunk_size=self.chunk_size
        )


def print_text(text: str) -> None:
    """In UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
