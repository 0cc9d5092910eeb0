"""Why a job is refused or has failed, as its caller is told."""

import sqlite3

from loguru import logger

from ...pipeline import EngineError, InputError
from ...pipeline.routing.analysis import PASSWORD_HINT
from ..errors import Refusal

DISK_ERRORS = OSError, sqlite3.Error


def disk_refusal(error: BaseException) -> Refusal:
    cause = getattr(error, "strerror", None) or error
    return Refusal(507, f"the server cannot write to its disk ({cause}); try again once it has room")


def refusal_for(error: Exception, file_name: str) -> Refusal:
    """It names no path on the server."""
    if isinstance(error, InputError):
        return Refusal(422, f"{file_name}: {error.cause.replace(PASSWORD_HINT, '')}")
    if isinstance(error, DISK_ERRORS):
        return disk_refusal(error)
    logger.error("the job for {} failed: {!r}", file_name, error)
    if isinstance(error, EngineError):
        return Refusal(503, "the model has stopped; the server's log says why")
    return Refusal(500, f"an internal error ({type(error).__name__}); please report it, and try another mode")
