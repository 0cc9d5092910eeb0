"""Holding a request open until its jobs have ended."""

import asyncio

import fastapi
from starlette.requests import ClientDisconnect

from ..errors import ApiError
from ..jobs.queue import JobQueue
from ..listening import is_stopping

POLL_SECONDS = 0.05


async def until_ended(queue: JobQueue, job_ids: list[str], http: fastapi.Request) -> None:
    """Raises `ApiError` or `ClientDisconnect`. Once the body is read, a client can only hang up."""
    hang_up = asyncio.ensure_future(http.receive())
    try:
        for job_id in job_ids:
            while not queue.view(job_id).job.has_ended:
                if is_stopping(http.app):
                    raise ApiError(503, "the server is stopping; send the file again shortly")
                if (await asyncio.wait([hang_up], timeout=POLL_SECONDS))[0]:
                    raise ClientDisconnect
    finally:
        hang_up.cancel()
