"""The form in which a command line wants its documents."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

from ..pipeline import Document
from ..pipeline.options import DEFAULT_CHUNK_SIZE, TableFormat
from ..vlm_engine.runtime import profiling


class Rendering(NamedTuple):
    formats: tuple[str, ...] = ()  # beside the Markdown and the JSON, or to print in place of the Markdown
    page_markers: bool = False
    tables: TableFormat = "auto"
    chunk_size: int = DEFAULT_CHUNK_SIZE

    def text(self, document: Document) -> str:
        name = self.formats[-1] if self.formats else "markdown"
        return document.render(
            name, page_markers=self.page_markers, tables=self.tables, chunk_size=self.chunk_size
        )

    @profiling.stage("writing results", time.thread_time)
    def save(self, document: Document, folder: Path) -> Path:
        return document.save(folder, **self._asdict())


def print_text(text: str) -> None:
    """In UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
