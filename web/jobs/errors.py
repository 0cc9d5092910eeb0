"""Why a job is refused or has failed, as its caller is told."""

import sqlite3

from loguru import logger

from ...pipeline import EngineError, InputError
from ..errors import ApiError

DISK_ERRORS = OSError, sqlite3.Error


def disk_error(error: BaseException) -> ApiError:
    cause = getattr(error, "strerror", None) or error
    return ApiError(507, f"the server cannot write to its disk ({cause}); try again once it has room")


def as_api_error(error: Exception, file_name: str) -> ApiError:
    """It names no path on the server."""
    if isinstance(error, InputError):
        return ApiError(422, f"{file_name}: {error.cause}")
    if isinstance(error, DISK_ERRORS):
        return disk_error(error)
    logger.error("the job for {} failed: {!r}", file_name, error)
    if isinstance(error, EngineError):
        return ApiError(503, "the model has stopped; the server's log says why")
    return ApiError(
        500, f"an internal error ({type(error).__name__}); please report it, and try another mode"
    )
