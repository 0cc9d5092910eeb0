"""A page worker's life: answer one task at a time about the files that it is given."""

import functools
from collections.abc import Callable

from ...vlm_engine.process import Channel
from ..inputs import Input
from .image_file import ImageFile
from .pdf_file import PdfFile
from .survey import Description, Mode, Survey, UnreadableError


@functools.lru_cache(maxsize=4)
def _open(source: Input) -> PdfFile | ImageFile:
    return PdfFile(source) if source.is_pdf else ImageFile(source.path)


def describe(source: Input) -> Description:
    return _open(source).describe()


def survey(source: Input, number: int, mode: Mode) -> Survey:
    return _open(source).survey(number, mode)


TASKS: dict[str, Callable[..., object]] = {"describe": describe, "survey": survey}


def serve(channel: Channel) -> None:
    while True:
        task, arguments = channel.receive()
        try:
            reply = TASKS[task](*arguments)
        except UnreadableError as error:
            reply = error
        except Exception as error:  # damaged files make MuPDF and Pillow raise nearly anything
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            reply = UnreadableError(f"reading failed ({cause}); if the file is damaged, get a new copy")
        channel.send(reply)
