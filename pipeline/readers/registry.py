"""The reader of each format. Only page workers import this."""

from collections.abc import Callable

from .detection import Format, Input
from .image import ImageReader
from .interface import Reader
from .pdf.reader import PdfReader

READERS: dict[Format, Callable[[Input], Reader]] = {
    Format.PDF: PdfReader,
    Format.IMAGE: ImageReader,
}
