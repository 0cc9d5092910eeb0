"""Saving or printing a document in the form that the command line asked for."""

import sys
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..pipeline import Document
from ..pipeline.options import RenderOptions
from ..vlm_engine.runtime import profiling


@dataclass(frozen=True)
class Rendering:
    formats: tuple[str, ...] = ()  # saved beside the Markdown and the JSON; the last is the one to print
    options: RenderOptions = field(default_factory=RenderOptions)

    def text(self, document: Document) -> str:
        name = self.formats[-1] if self.formats else "markdown"
        return document.render(name, **asdict(self.options))

    @profiling.stage("writing results", time.thread_time)
    def save(self, document: Document, folder: Path) -> Path:
        return document.save(folder, formats=self.formats, **asdict(self.options))


def print_text(text: str) -> None:
    """Write to standard output in UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
