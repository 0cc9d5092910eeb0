"""Middleware that requires the key on every route but a short open list."""

import base64
import secrets
from collections.abc import Callable

import fastapi
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..errors import ApiError, ServiceCode
from .error_responses import error_response

OPEN_ROUTES = (
    "/health",
    "/openapi.json",
    "/docs",
    "/v1/health",  # no such route: Dify probes it, needs a 404, and gives up on a 401
)
DOCS_FILES = "/docs/static"  # the scripts and styles of /docs, which are open too

Exemption = Callable[[HTTPConnection], bool]
Refusal = Callable[[ApiError], Response]


def route_of(scope: Scope) -> str:
    """The request's path, without the prefix under which a proxy serves the app."""
    path: str = scope.get("path", "")
    return path.removeprefix(scope.get("root_path", ""))


def require_key(app: fastapi.FastAPI, api_key: str | None, refusal: Refusal = error_response) -> None:
    """`refusal` words the error as the app's clients expect it."""
    app.state.key_exemptions = [_is_open]
    if api_key:
        app.add_middleware(_KeyCheck, api_key=api_key, exemptions=app.state.key_exemptions, refusal=refusal)


def exempt_from_key(app: fastapi.FastAPI, exemption: Exemption) -> None:
    """For a front end with a sign-in of its own: the requests that it accepts need no key."""
    app.state.key_exemptions.append(exemption)


def _is_open(http: HTTPConnection) -> bool:
    route = route_of(http.scope)
    return route.removesuffix("/") in OPEN_ROUTES or route.startswith(f"{DOCS_FILES}/")


class _KeyCheck:
    def __init__(self, app: ASGIApp, api_key: str, exemptions: list[Exemption], refusal: Refusal) -> None:
        self._app = app
        self._key = api_key.encode()
        self._exemptions = exemptions
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            return await self._app(scope, receive, send)
        cause = "this server needs its key; send it as `Authorization: Bearer KEY`, or as a Basic password"
        return await self._refusal(ApiError(401, ServiceCode.UNAUTHORIZED, cause))(scope, receive, send)

    def _admits(self, http: HTTPConnection) -> bool:
        has_key = any(secrets.compare_digest(given, self._key) for given in _given_keys(http.headers))
        return has_key or any(exemption(http) for exemption in self._exemptions)


def _given_keys(headers: Headers) -> list[bytes]:
    """There may be two, since a proxy in front may use `Authorization` for itself."""
    keys = [headers.get("x-api-key", "").encode("latin-1")]
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        keys.append(credentials.strip().encode("latin-1"))
    elif scheme.lower() == "basic":
        keys.append(_basic_password(credentials))
    return keys


def _basic_password(credentials: str) -> bytes:
    try:
        return base64.b64decode(credentials).partition(b":")[2]
    except ValueError:
        return b""
