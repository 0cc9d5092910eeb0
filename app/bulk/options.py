"""What `pagelift parse` was asked to do with each of its files."""

from dataclasses import dataclass, field

from ...pipeline import EngineSettings, Layout, Limits, Mode, OcrSettings
from ...pipeline.readers.formats import Format
from ...pipeline.runtime.fingerprint import fingerprint
from ..rendering import Rendering

# At their defaults these stay out of the digest, which is then the one that release 0.1.0 wrote.
LATER_LIMITS = {"max_unpacked_mb", "max_cells"}


@dataclass(frozen=True)
class RunOptions:
    output: str
    mode: Mode = "auto"
    layout: Layout = "auto"
    word_boxes: bool = False
    pages: str | None = None
    password: str | None = field(default=None, repr=False)
    rendering: Rendering = field(default_factory=Rendering)
    settings: EngineSettings = field(default_factory=EngineSettings)
    ocr: OcrSettings = field(default_factory=OcrSettings)
    limits: Limits = field(default_factory=Limits)
    force: bool = False
    strict: bool = False
    only: tuple[Format, ...] = tuple(Format)  # the kinds of file that are taken from a folder

    def digest(self, is_final: bool) -> str:
        """A hash of what decides a result. Limits count only for a result that higher ones could improve.

        Manifests store it, so a change to these values or their order converts finished files again.
        """
        render = self.rendering.options
        form = (self.rendering.formats, render.page_markers, render.tables, render.chunk_size)
        unchanged = LATER_LIMITS - self.limits.model_dump(exclude_defaults=True).keys()
        limits = None if is_final else self.limits.model_dump_json(exclude=unchanged)
        later = (*self.ocr.choices, *sorted(render.later_choices.items()))
        if self.word_boxes:
            later = (*later, "word_boxes")
        return fingerprint(self.settings, self.mode, self.layout, self.pages, form, limits, *later)
