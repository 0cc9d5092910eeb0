"""What is decided from a request's headers alone, before its upload is read: the key, the size, the queue."""

import secrets

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...pipeline.limits import MEGA
from ..errors import ApiError
from ..jobs.queue import JobQueue

UPLOAD_ROUTES = ("/parse", "/jobs", "/file_parse", "/tasks")
# Others stay open. Dify probes one that does not exist, and gives up on a 401.
KEYED_ROUTES = (*UPLOAD_ROUTES, "/metrics")
RETRY_SECONDS = 5


def error_response(error: ApiError) -> JSONResponse:
    headers = {"Retry-After": str(RETRY_SECONDS)} if error.status in (429, 503) else {}
    headers |= {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
    return JSONResponse({"detail": str(error)}, error.status, headers)


class Guard:
    def __init__(self, app: ASGIApp, queue: JobQueue, api_key: str | None) -> None:
        self._app, self._queue, self._api_key = app, queue, api_key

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
        return await self._app(scope, self._counted(receive), send)

    def _check_key(self, headers: Headers) -> None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        given = token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
        if self._api_key and not secrets.compare_digest(given.encode("latin-1"), self._api_key.encode()):
            raise ApiError(401, "this server needs its key; send it as `Authorization: Bearer KEY`")

    def _check_size(self, size: int) -> None:
        if size > (limit := self._queue.limits.max_upload_mb) * MEGA:
            raise ApiError(
                413, f"the upload is over this server's {limit} MB; split the file, or raise --max-upload-mb"
            )

    def _counted(self, receive: Receive) -> Receive:
        """A chunked upload does not state its size."""
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        return counting
