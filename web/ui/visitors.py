"""Telling visitors apart by a cookie, so that each finds their own jobs again and nobody else's."""

import hashlib
import secrets
from collections.abc import Mapping

from fastapi.responses import Response
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import ApiError

COOKIE = "pagelift_visitor"
COOKIE_SECONDS = 365 * 24 * 3600
# Gradio would hand any upload to whoever names it, fetch any address, and run ffmpeg on their files.
CLOSED_ROUTES = ("/gradio_api/file", "/gradio_api/proxy", "/gradio_api/process_recording")


def visitor_of(cookies: Mapping[str, str]) -> str:
    """The group of their jobs. The cookie itself is not stored."""
    if not (secret := cookies.get(COOKIE)):
        raise ApiError(401, "this page needs its cookie to keep your files apart; allow it, and reload")
    return "visitor-" + hashlib.sha256(secret.encode()).hexdigest()


class Visitors:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if path.startswith(CLOSED_ROUTES):
            return await Response(status_code=404)(scope, receive, send)
        is_new = scope["type"] == "http" and path == "/" and COOKIE not in HTTPConnection(scope).cookies

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = (
                    f"{COOKIE}={secrets.token_urlsafe()}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
                )
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        return await self._app(scope, receive, with_cookie if is_new else send)
