"""Middleware that gives up on a request whose body stops arriving."""

import asyncio

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .errors import ApiError, ServiceCode


class StallTimeout:
    """Reading the body raises `ApiError` after `seconds` of silence, and the reply closes the connection."""

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app = app
        self._seconds = seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_more_body = scope["type"] == "http"
        has_stalled = False

        async def timed_receive() -> Message:
            nonlocal has_more_body, has_stalled
            try:
                # After the body, a route waits here for the client to hang up, which may take any time.
                async with asyncio.timeout(self._seconds if has_more_body else None):
                    message = await receive()
            except TimeoutError:
                has_stalled = True
                cause = f"nothing more of the upload arrived for {self._seconds:g} s; send it again"
                raise ApiError(408, ServiceCode.UPLOAD_STALLED, cause) from None
            has_more_body = message.get("more_body", False)
            return message

        async def closing_send(message: Message) -> None:
            if has_stalled and message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Connection"] = "close"
            await send(message)

        await self._app(scope, timed_receive, closing_send)
