"""Middleware that checks the size and the queue before an upload is read."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...pipeline.limits import MEGA
from ..errors import ApiError, ServiceCode
from ..jobs.queue import JobQueue
from .access import route_of
from .error_responses import error_response

UPLOAD_ROUTES = ("/parse", "/jobs", "/file_parse", "/tasks")


class UploadGuard:
    def __init__(self, app: ASGIApp, queue: JobQueue) -> None:
        self._app = app
        self._queue = queue

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        try:
            self._check_size(int(Headers(scope=scope).get("content-length", 0)))
            if route_of(scope) in UPLOAD_ROUTES:
                self._queue.check_room()
        except ApiError as error:
            return await error_response(error)(scope, receive, send)
        return await self._app(scope, self._size_checked(receive), send)

    def _check_size(self, size: int) -> None:
        limit = self._queue.limits.max_upload_mb
        if size > limit * MEGA:
            cause = f"the upload is over this server's limit of {limit} MB; split the file"
            raise ApiError(413, ServiceCode.UPLOAD_TOO_LARGE, cause)

    def _size_checked(self, receive: Receive) -> Receive:
        """Count the bytes as they arrive, since a chunked upload does not state its size."""
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        return counting
