"""A job's progress as server-sent events."""

import asyncio
import time
from collections.abc import AsyncIterator

import fastapi
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import ServerSentEvent

from ..errors import ApiError
from ..jobs.queue import JobQueue
from ..listening import is_stopping
from .schemas import ErrorBody, JobStatus, PageEvent

POLL_SECONDS = 0.2
# Proxies drop a silent stream. Repeating the status comes before FastAPI's keep-alive comment (at 15 s),
# so a client sees nothing but `event:` and `data:` lines.
REPEAT_STATUS_SECONDS = 10


async def job_event_stream(
    queue: JobQueue, job_id: str, app: fastapi.FastAPI
) -> AsyncIterator[ServerSentEvent]:
    sent_pages: set[int] = set()
    sent_status = None
    repeat_at = 0.0
    try:
        while True:
            view = queue.view(job_id)
            for number in view.finished_pages:
                if number not in sent_pages:
                    page = await run_in_threadpool(queue.document, job_id, number)
                    sent_pages.add(number)
                    yield ServerSentEvent(event="page", data=PageEvent.of(page))
            status = JobStatus.of(view)
            if status != sent_status or time.monotonic() >= repeat_at:
                sent_status = status
                repeat_at = time.monotonic() + REPEAT_STATUS_SECONDS
                yield ServerSentEvent(event="status", data=status)
            if view.job.has_ended or is_stopping(app):
                return
            await asyncio.sleep(POLL_SECONDS)
    except ApiError as error:  # the job was deleted, or it failed just now
        yield ServerSentEvent(event="error", data=ErrorBody(detail=str(error), code=error.code))
