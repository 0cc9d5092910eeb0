"""Telling visitors apart by a cookie, so that each finds their own jobs again and nobody else's."""

import hashlib
import secrets
from collections.abc import Mapping
from typing import Annotated

import fastapi
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..api.access import route_of
from ..errors import ApiError, ServiceCode

COOKIE = "pagelift_visitor"
COOKIE_SECONDS = 365 * 24 * 3600


def visitor_of(cookies: Mapping[str, str]) -> str:
    """The visitor's job group: a hash of their cookie, so that the cookie itself is not stored."""
    if not (secret := cookies.get(COOKIE)):
        cause = "this page needs its cookie to keep your files apart; allow it, and reload"
        raise ApiError(401, ServiceCode.COOKIE_REQUIRED, cause)
    return "visitor-" + hashlib.sha256(secret.encode()).hexdigest()


def _visitor(http: fastapi.Request) -> str:
    return visitor_of(http.cookies)


Visitor = Annotated[str, fastapi.Depends(_visitor)]


def new_cookie() -> str:
    """The value of a `Set-Cookie` header, which makes the browser a new visitor."""
    return f"{COOKIE}={secrets.token_urlsafe()}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"


class VisitorCookie:
    """Middleware that gives a new visitor their cookie with the page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = route_of(scope)
        is_new = scope["type"] == "http" and path == "/" and COOKIE not in HTTPConnection(scope).cookies

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Set-Cookie", new_cookie())
            await send(message)

        return await self._app(scope, receive, with_cookie if is_new else send)
