"""Turning what went wrong with a job into an error for its caller."""

import sqlite3
import traceback

from loguru import logger

from ...pipeline import EngineError, InputError
from ..errors import ApiError, ServiceCode, internal_error

DISK_ERRORS = OSError, sqlite3.Error


def disk_error(error: BaseException) -> ApiError:
    reason = getattr(error, "strerror", None) or error
    cause = f"the server cannot write to its disk ({reason}); try again once it has room"
    return ApiError(507, ServiceCode.DISK_FULL, cause)


def as_api_error(error: Exception, file_name: str) -> ApiError:
    """The message names the file as the caller did, and no path on the server."""
    if isinstance(error, InputError):
        return ApiError(422, error.code, f"{file_name}: {error.cause}")
    if isinstance(error, DISK_ERRORS):
        return disk_error(error)
    logger.error("the job for {} failed: {!r}", file_name, error)
    if isinstance(error, EngineError):
        return ApiError(
            503, ServiceCode.ENGINE_UNAVAILABLE, "the model has stopped; the server's log says why"
        )
    _log_traceback(error)
    return internal_error(error)


def _log_traceback(error: Exception) -> None:
    """As plain lines. Loguru's own tracebacks show the values of variables, and one may be a password."""
    for line in "".join(traceback.format_exception(error)).splitlines():
        logger.error("{}", line)
