"""Opening an upload before its job is accepted, so that a bad file is refused at once."""

from pathlib import Path

from ...pipeline import InputError
from ...pipeline.document.errors import ErrorCode
from ...pipeline.inspector import Inspector
from ...pipeline.page_ranges import parse_ranges, selected_in
from ..errors import ApiError, ServiceCode
from .errors import as_api_error
from .job import Job, JobLimits


def admit(job: Job, upload: Path, password: str | None, inspector: Inspector, limits: JobLimits) -> None:
    """Set the job's `page_numbers`, `page_count` and `has_password` from its file. Raises `ApiError`."""
    try:
        job.page_count = inspector.page_count(upload, password, job.file_name)
        ranges = parse_ranges(job.pages)
        job.page_numbers = selected_in(upload, ranges, job.page_count, inspector.limits.max_pages)
    except InputError as error:
        raise as_api_error(error, job.file_name) from None
    except ValueError as error:
        raise ApiError(422, ServiceCode.INVALID_FIELD, f"pages: {error}") from None
    count = len(job.page_numbers)
    if count > limits.max_pages:
        cause = f"it has {count} pages, and this server takes {limits.max_pages} in one job"
        raise ApiError(422, ErrorCode.TOO_MANY_PAGES, f"{job.file_name}: {cause}")
    job.has_password = bool(password) and _needs_password(upload, job.page_count, inspector)


def _needs_password(path: Path, page_count: int, inspector: Inspector) -> bool:
    """For itself, or for an attachment, whose pages are missing without it."""
    try:
        return inspector.page_count(path, None) != page_count
    except InputError:
        return True
