"""Opening an upload before its job is accepted, so that a bad file is refused at once."""

from pathlib import Path

from ...pipeline import InputError
from ...pipeline.inspector import Inspector
from ..errors import ApiError
from .errors import as_api_error
from .job import Job, JobLimits


def admit(job: Job, upload: Path, password: str | None, inspector: Inspector, limits: JobLimits) -> None:
    """Fill in what the file says of the job. Raises `ApiError`."""
    try:
        job.page_numbers = inspector.page_numbers(upload, job.pages, password)
    except InputError as error:
        raise as_api_error(error, job.file_name) from None
    except ValueError as error:
        raise ApiError(422, f"pages: {error}") from None
    if (count := len(job.page_numbers)) > limits.max_pages:
        limit = f"this server takes {limits.max_pages} in one job; select some with `pages`"
        raise ApiError(422, f"{job.file_name}: it has {count} pages, and {limit}")
    job.has_password = bool(password) and _is_locked(upload, inspector)


def _is_locked(path: Path, inspector: Inspector) -> bool:
    try:
        inspector.page_numbers(path, None, None)
    except InputError:
        return True
    return False
