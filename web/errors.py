"""The service's errors, and their codes."""

from enum import StrEnum

from ..pipeline.document.errors import ErrorCode, Remedies, with_remedy
from .remedies import API_REMEDIES


class ServiceCode(StrEnum):
    """docs/service.md explains each. An error in a file has the pipeline's `ErrorCode` instead."""

    BAD_REQUEST = "bad_request"
    INVALID_FIELD = "invalid_field"
    MODE_UNAVAILABLE = "mode_unavailable"
    UNAUTHORIZED = "unauthorized"
    COOKIE_REQUIRED = "cookie_required"
    KEY_NOT_CONFIGURED = "key_not_configured"
    ROUTE_NOT_FOUND = "route_not_found"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    JOB_NOT_FOUND = "job_not_found"
    PAGE_NOT_FOUND = "page_not_found"
    JOB_NOT_ENDED = "job_not_ended"
    NO_PAGE_READ = "no_page_read"
    JOB_INTERRUPTED = "job_interrupted"
    UPLOAD_STALLED = "upload_stalled"
    UPLOAD_TOO_LARGE = "upload_too_large"
    TOO_MANY_FILES = "too_many_files"
    QUEUE_FULL = "queue_full"
    TOO_MANY_CRASHES = "too_many_crashes"
    INTERNAL_ERROR = "internal_error"
    ENGINE_UNAVAILABLE = "engine_unavailable"
    SERVER_STOPPING = "server_stopping"
    DISK_FULL = "disk_full"


Code = ServiceCode | ErrorCode


class ApiError(Exception):
    """`status` is the HTTP status. The whole message is `cause` and the remedy that its code has, if any."""

    def __init__(self, status: int, code: Code, cause: str, remedies: Remedies = API_REMEDIES) -> None:
        super().__init__(with_remedy(cause, code, remedies))
        self.status = status
        self.code = code
        self.cause = cause

    def message(self, remedies: Remedies) -> str:
        """The message as another front end words it."""
        return with_remedy(self.cause, self.code, remedies)


def internal_error(error: Exception) -> ApiError:
    """Names only the error's type, since its text may hold a path on the server."""
    cause = f"an internal error ({type(error).__name__}); please report it, and try another mode"
    return ApiError(500, ServiceCode.INTERNAL_ERROR, cause)
