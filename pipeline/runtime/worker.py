"""A page worker's life: run one operation at a time on the files that it is given."""

import functools
import gc
import itertools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from ...layout.detectors import model
from ...vlm_engine.runtime import profiling
from ...vlm_engine.runtime.process import Channel
from ..document.errors import ErrorCode, ReadError
from ..document.file_info import FileInfo
from ..document.highlight import Highlight
from ..document.overlay import Overlay
from ..options import ReadOptions
from ..readers.attachments import Container, Unpacked, unpacked
from ..readers.detection import Input
from ..readers.flowing.renumbering import renumbered
from ..readers.interface import PagedReader, Reader, VlmNeed
from ..readers.ocr.interface import Ocr, OcrLoader, no_ocr
from ..readers.ocr.weights import OcrError
from ..readers.registry import open_reader
from ..render.pdf import bound, highlighted
from ..routing.analyse import analyse_flowing_page, analyse_page
from ..routing.analysis import PageAnalysis
from .faults import diagnose
from .ocr_link import OcrFailed, WantsOcr

IDLE_SECONDS = 10
OPEN_FILES = 32  # as many as may be in flight on a CPU
COLLECT_AFTER_OBJECTS = 200_000
COLLECT_AFTER_OPERATIONS = 8


@functools.lru_cache(maxsize=OPEN_FILES)
@profiling.stage("pages: opening files")
def _open(source: Input) -> Reader:
    return open_reader(source)


def _open_paged(source: Input) -> PagedReader:
    reader = _open(source)
    if not isinstance(reader, PagedReader):
        raise ReadError(ErrorCode.UNSUPPORTED_FORMAT, "this kind of file has no pages to draw")
    return reader


def describe(source: Input) -> FileInfo:
    return _open(source).describe()


def unpack(source: Input, folder: Path, room: int) -> list[Unpacked]:
    reader = _open(source)
    return list(unpacked(reader, folder, room, source.limits)) if isinstance(reader, Container) else []


def analyse(source: Input, number: int, options: ReadOptions, load_ocr: OcrLoader = no_ocr) -> PageAnalysis:
    """Here and below, an attachment's pages have the numbers that they have in its container."""
    reader = _open(source)
    own = number - source.pages_before
    if isinstance(reader, PagedReader):
        return analyse_page(reader.open_page(own), number, options, load_ocr)
    page = reader.read_page(own)
    return analyse_flowing_page(
        page if own == number else renumbered(page, number), number, options, load_ocr
    )


def analyse_bare(
    source: Input, number: int, options: ReadOptions, load_ocr: OcrLoader = no_ocr
) -> PageAnalysis:
    """In a copy of its own. The first try may have left the page half rotated, and this changes the file."""
    _open.cache_clear()
    try:
        return analyse_page(
            _open_paged(source).open_bare_page(number - source.pages_before),
            number,
            replace(options, layout="rules", prefers_vlm=False),
            load_ocr,
        )
    finally:
        _open.cache_clear()


def forecast(source: Input, numbers: list[int]) -> list[VlmNeed]:
    reader = _open(source)
    if isinstance(reader, PagedReader):
        return [reader.forecast(number - source.pages_before) for number in numbers]
    return [VlmNeed.NOTHING] * len(numbers)


def picture(source: Input, number: int, longest_side: int) -> Image:
    return _open_paged(source).picture(number - source.pages_before, longest_side)


def excerpt(source: Input, numbers: list[int], highlights: list[Highlight]) -> bytes:
    own = [number - source.pages_before for number in numbers]
    return highlighted(_open_paged(source).excerpt(own), numbers, highlights)


def searchable(source: Input, overlay: Overlay) -> bytes:
    return _open_paged(source).searchable(overlay)


def bind(_: Input, pieces: list[bytes | None]) -> bytes:
    return bound(pieces)


def _load_ocr(channel: Channel) -> Ocr | None:
    channel.send(WantsOcr())
    if not (weights := channel.receive()):
        return None
    try:
        from ..readers.ocr.reader import load_reader  # OpenCV and ONNX Runtime are slow to import

        return load_reader(weights)
    except (ImportError, OcrError) as error:
        channel.send(OcrFailed(str(error)))
        return None


def _operations(channel: Channel) -> dict[str, Callable[..., object]]:
    """What the parent may ask for."""
    load_ocr = functools.partial(_load_ocr, channel)
    return {
        "describe": describe,
        "analyse": functools.partial(analyse, load_ocr=load_ocr),
        "analyse_bare": functools.partial(analyse_bare, load_ocr=load_ocr),
        "unpack": unpack,
        "bind": bind,
        "forecast": forecast,
        "picture": picture,
        "excerpt": excerpt,
        "searchable": searchable,
        "warm_up": model.warm_up,
    }


def serve(channel: Channel) -> None:
    # A page makes many small objects and few cycles, so Python's usual garbage collection is wasted.
    # Those few hold native memory that it does not count, so they are collected every few pages.
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    operations = _operations(channel)
    channel.send(None)  # it has started
    for done in itertools.count(1):
        try:
            operation, arguments = channel.receive(IDLE_SECONDS)
        except TimeoutError:
            _open.cache_clear()  # a deleted file takes up its disk for as long as it is held open
            gc.collect()
            operation, arguments = channel.receive()
        channel.send((_reply(operations[operation], arguments), profiling.take()))
        if done % COLLECT_AFTER_OPERATIONS == 0:
            gc.collect()


def _reply(operation: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return operation(*arguments)
    except Exception as error:
        return diagnose(error)
