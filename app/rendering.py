"""Saving or printing a document in the form that the command line asked for."""

import time
from dataclasses import asdict, dataclass, field

from ..pipeline import Document
from ..pipeline.options import RenderOptions
from ..pipeline.output import result_files
from ..pipeline.render.formats import ALWAYS_SAVED, FORMATS
from ..vlm_engine.runtime import profiling
from .bulk.result_folder import ResultFolder


@dataclass(frozen=True)
class Rendering:
    formats: tuple[str, ...] = ()  # saved beside the Markdown and the JSON; the last is the one to print
    options: RenderOptions = field(default_factory=RenderOptions)

    def text(self, document: Document) -> str:
        name = self.formats[-1] if self.formats else "markdown"
        return document.render(name, **asdict(self.options))

    def file_names(self, stem: str) -> list[str]:
        """The files that `save` writes, besides the images."""
        return [stem + FORMATS[name].suffix for name in (*ALWAYS_SAVED, *self.formats)]

    @profiling.stage("writing results", time.thread_time)
    def save(self, document: Document, folder: ResultFolder) -> None:
        folder.write(result_files(document, document.images, folder.stem, self.formats, self.options))
