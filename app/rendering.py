"""Saving or printing a document in the form that the command line asked for."""

import time
from dataclasses import dataclass, field

from loguru import logger

from ..pipeline import Document, ErrorCode, InputError
from ..pipeline.options import RenderOptions
from ..pipeline.output import result_files
from ..pipeline.render.formats import ALWAYS_SAVED, FORMATS, Original, RenderRequest
from ..vlm_engine.runtime import profiling
from .bulk.result_folder import ResultFolder


@dataclass(frozen=True)
class Rendering:
    formats: tuple[str, ...] = ()  # saved beside the Markdown and the JSON; the last is the one to print
    options: RenderOptions = field(default_factory=RenderOptions)

    @property
    def needs_original(self) -> bool:
        return any(FORMATS[name].needs_original for name in self.formats)

    def printed(self, document: Document, original: Original | None = None) -> bytes:
        name = self.formats[-1] if self.formats else "markdown"
        return FORMATS[name].content(RenderRequest(document, self.options, original))

    def file_names(self, stem: str) -> list[str]:
        """Those of the files that `save` writes which are known before the document is."""
        formats = [FORMATS[name] for name in (*ALWAYS_SAVED, *self.formats)]
        return [stem + each.suffix for each in formats if not each.parts]

    @profiling.stage("writing results", time.thread_time)
    def save(self, document: Document, folder: ResultFolder, original: Original | None = None) -> None:
        """A file without pages is saved without the formats that are made from pages."""
        request = RenderRequest(document, self.options, original)
        try:
            files = result_files(request, folder.stem, self.formats)
        except InputError as error:
            if error.code is not ErrorCode.UNSUPPORTED_FORMAT:
                raise
            logger.warning("{}: no PDF was written, as this kind of file has no pages", document.file_name)
            others = [name for name in self.formats if not FORMATS[name].needs_original]
            files = result_files(request, folder.stem, others)
        folder.write(files)
