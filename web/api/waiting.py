"""Holding a request open until its jobs have ended."""

import asyncio

import fastapi
from starlette.requests import ClientDisconnect

from ..errors import ApiError, ServiceCode
from ..jobs.queue import JobQueue
from ..listening import is_stopping

POLL_SECONDS = 0.05


async def until_ended(queue: JobQueue, job_ids: list[str], http: fastapi.Request) -> None:
    """Raises `ApiError` or `ClientDisconnect`."""
    # Once the body is read, the only message left to receive is the client's disconnect.
    disconnect = asyncio.ensure_future(http.receive())
    try:
        for job_id in job_ids:
            while not queue.view(job_id).job.has_ended:
                if is_stopping(http.app):
                    cause = "the server is stopping; send the file again shortly"
                    raise ApiError(503, ServiceCode.SERVER_STOPPING, cause)
                await asyncio.wait([disconnect], timeout=POLL_SECONDS)
                if disconnect.done():
                    raise ClientDisconnect
    finally:
        disconnect.cancel()
