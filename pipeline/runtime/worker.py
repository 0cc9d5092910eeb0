"""A page worker's life: answer one task at a time about the files that it is given."""

import functools
import gc
import itertools
from collections.abc import Callable

import pymupdf
from PIL.Image import Image

from ...layout.detectors.model import find_regions
from ...vlm_engine.runtime import profiling
from ...vlm_engine.runtime.process import Channel
from ..options import Layout, Mode
from ..readers.detection import Input
from ..readers.image import ImageReader
from ..readers.pdf.reader import PdfReader
from ..render.pdf import marked
from ..routing.analysis import FileInfo, Highlight, PageAnalysis, UnreadableError, VlmNeed

IDLE_SECONDS = 10
OPEN_FILES = 32  # as many as may take turns on a CPU
COLLECT_AFTER_OBJECTS, COLLECT_AFTER_TASKS = 200_000, 8


@functools.lru_cache(maxsize=OPEN_FILES)
@profiling.stage("pages: opening files")
def _open(source: Input) -> PdfReader | ImageReader:
    return PdfReader(source) if source.is_pdf else ImageReader(source)


def describe(source: Input) -> FileInfo:
    return _open(source).describe()


def survey(source: Input, number: int, mode: Mode, layout: Layout = "auto") -> PageAnalysis:
    return _open(source).survey(number, mode, layout)


def survey_frugally(source: Input, number: int, mode: Mode) -> PageAnalysis:
    """In a copy of its own. The first try may have left the page half turned, and this changes the file."""
    _open.cache_clear()
    return _open.__wrapped__(source).survey_frugally(number, mode)


def forecast(source: Input, numbers: list[int]) -> list[VlmNeed]:
    return [_open(source).forecast(number) for number in numbers]


def picture(source: Input, number: int, longest_side: int) -> Image:
    """The page as displayed, at so many pixels or at 200 dpi, whichever is less."""
    return _open(source).picture(number, longest_side)


def excerpt(source: Input, numbers: list[int], marks: list[Highlight]) -> bytes:
    return marked(_open(source).excerpt(numbers), numbers, marks)


def get_ready() -> None:
    """Parse a page, which loads the layout model."""
    pdf = pymupdf.open()
    pdf.new_page().insert_text((72, 72), "Ready")
    find_regions(pdf[0])


OPERATIONS: dict[str, Callable[..., object]] = {
    "describe": describe,
    "survey": survey,
    "survey_frugally": survey_frugally,
    "forecast": forecast,
    "picture": picture,
    "excerpt": excerpt,
    "get_ready": get_ready,
}


def serve(channel: Channel) -> None:
    # A page makes many small objects and few cycles, so Python's usual search for those is wasted.
    # Those few hold native memory that it does not count, so they are sought every few pages.
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    channel.send(None)  # it has started
    for done in itertools.count(1):
        try:
            operation, arguments = channel.receive(IDLE_SECONDS)
        except TimeoutError:
            _open.cache_clear()  # a deleted file takes up its disk for as long as it is held open
            gc.collect()
            operation, arguments = channel.receive()
        try:
            reply = OPERATIONS[operation](*arguments)
        except UnreadableError as error:
            reply = error
        except Exception as error:  # damaged files make MuPDF and Pillow raise nearly anything
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            reply = UnreadableError(f"reading failed ({cause}); if the file is damaged, get a new copy")
        channel.send((reply, profiling.take()))
        if not done % COLLECT_AFTER_TASKS:
            gc.collect()
