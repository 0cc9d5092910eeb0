"""Telling a bug of ours from a library's complaint about a file, and logging the traceback of either."""

from pathlib import Path
from traceback import format_exception, walk_tb
from typing import NamedTuple, Self

from loguru import logger

from ..document.errors import ErrorCode, ReadError

# loguru's default sink shows every level, so a program asks for these with `logger.enable("pagelift")`.
logger.disable(__name__)

_OURS = __name__.partition(".")[0]
# The modules that hand a file to a library, and that library. A damaged file makes it raise nearly anything.
_FILE_LIBRARIES = {
    f"{_OURS}.pipeline.readers.pdf": "pymupdf",
    f"{_OURS}.pipeline.readers.image": "PIL",
    f"{_OURS}.pipeline.render.pdf": "pymupdf",
}
_NATIVE_MUPDF = ("pymupdf.mupdf", "pymupdf.extra")  # also reached through the layout model


class Fault(NamedTuple):
    """An exception as plain data, which can leave a worker and holds on to no page."""

    code: ErrorCode
    cause: str
    traceback: str

    @classmethod
    def of(cls, error: Exception, code: ErrorCode, cause: str) -> Self:
        return cls(code, cause, "".join(format_exception(error)).rstrip())

    @classmethod
    def bug(cls, error: Exception) -> Self:
        cause = f"Pagelift met an internal error ({_summary(error)}); please report it"
        return cls.of(error, ErrorCode.INTERNAL_ERROR, cause)

    def log(self, path: Path) -> None:
        logger.debug("{}: {}\n{}", path, self.code, self.traceback)


def diagnose(error: Exception) -> Fault:
    """For an exception in a page worker."""
    if isinstance(error, ReadError):
        return Fault.of(error, error.code, error.cause)
    if isinstance(error, MemoryError):
        return Fault.of(error, ErrorCode.READER_OUT_OF_MEMORY, "the page reader ran out of memory")
    if isinstance(error, OSError) and error.filename:
        cause = f"{error.filename} cannot be read ({error.strerror}); check its path and rights"
        return Fault.of(error, ErrorCode.FILE_UNREADABLE, cause)
    if _is_complaint_about_file(error):
        cause = f"reading failed ({_summary(error)}); if the file is damaged, get a new copy"
        return Fault.of(error, ErrorCode.FILE_DAMAGED, cause)
    return Fault.bug(error)


def _summary(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _is_complaint_about_file(error: Exception) -> bool:
    """Judged by where it was raised: its type says little."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    if modules[-1] in _NATIVE_MUPDF:
        return True
    last = max(index for index, module in enumerate(modules) if module.startswith(f"{_OURS}."))
    called = {module.partition(".")[0] for module in modules[last + 1 :]}
    return any(
        modules[last].startswith(caller) and library in called for caller, library in _FILE_LIBRARIES.items()
    )
