"""Middleware that checks the key, the size and the queue before an upload is read."""

import secrets

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...pipeline.limits import MEGA
from ..errors import ApiError, ServiceCode
from ..jobs.queue import JobQueue
from .error_responses import error_response

UPLOAD_ROUTES = ("/parse", "/jobs", "/file_parse", "/tasks")
# Others stay open. Dify probes one that does not exist, and gives up on a 401.
KEYED_ROUTES = (*UPLOAD_ROUTES, "/metrics")


class Guard:
    def __init__(self, app: ASGIApp, queue: JobQueue, api_key: str | None) -> None:
        self._app = app
        self._queue = queue
        self._api_key = api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope["path"].removeprefix(scope["root_path"]) if scope["type"] == "http" else ""
        if not route.startswith(KEYED_ROUTES):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check_key(headers)
            if scope["method"] == "POST":
                self._check_size(int(headers.get("content-length", 0)))
                self._queue.check_room()
        except ApiError as error:
            return await error_response(error)(scope, receive, send)
        return await self._app(scope, self._size_checked(receive), send)

    def _check_key(self, headers: Headers) -> None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        given = token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
        if self._api_key and not secrets.compare_digest(given.encode("latin-1"), self._api_key.encode()):
            cause = "this server needs its key; send it as `Authorization: Bearer KEY`"
            raise ApiError(401, ServiceCode.UNAUTHORIZED, cause)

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
