"""All that depends on Gradio's internals.

pyproject.toml has a ceiling on Gradio's version. tests/web/ui/test_gradio_patch.py fails if these change.
"""

from pathlib import Path

import fastapi
from gradio.route_utils import BUILD_PATH_LIB
from gradio.routes import App
from starlette.requests import HTTPConnection
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from ..api.access import exempt_from_key, route_of
from ..api.error_responses import add_error_handlers, error_response
from ..errors import ApiError, ServiceCode

# Through these Gradio would take uploads, hand them to anyone, fetch any address, and run ffmpeg.
CLOSED_ROUTES = (
    "/gradio_api/upload",
    "/gradio_api/file",
    "/gradio_api/proxy",
    "/gradio_api/process_recording",
)
# The sign-in page, and the scripts and styles that it loads. They hold nothing of the server's.
SIGN_IN_ROUTES = ("/", "/login", "/logout", "/theme.css", "/manifest.json", "/favicon.ico")
ASSET_FOLDERS = ("/assets/", "/static/", "/svelte/")
# All that a signed-in visitor may reach. Not the API, since a browser sends its cookies for other sites too.
VISITOR_ROUTES = ("/ui/", "/gradio_api/", "/config", "/pwa_icon")


class ClosedRoutes:
    """Middleware that answers 404 on Gradio's routes that the UI does not need."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if route_of(scope).startswith(CLOSED_ROUTES):
            response = error_response(ApiError(404, ServiceCode.ROUTE_NOT_FOUND, "Not Found"))
            await response(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def locale_module() -> str:
    """The address of the script that exports `changeLocale`. Gradio has no public way to set the language."""
    scripts = Path(BUILD_PATH_LIB).glob("core-*.js")
    return next(f"assets/{script.name}" for script in scripts if b" as changeLocale" in script.read_bytes())


def add_error_codes(app: fastapi.FastAPI) -> None:
    """Gradio's own app is mounted at the root, so it is the one that answers unknown routes."""
    add_error_handlers(_mounted_gradio(app))


def accept_sign_in(app: fastapi.FastAPI) -> None:
    """Open the sign-in page, and on the UI's own routes let Gradio's session stand in for the key."""
    gradio = _mounted_gradio(app)

    def is_exempt(http: HTTPConnection) -> bool:
        route = route_of(http.scope)
        if route in SIGN_IN_ROUTES or route.startswith(ASSET_FOLDERS):
            return True
        is_signed_in = any(cookie in gradio.tokens for cookie in http.cookies.values())
        return is_signed_in and route.startswith(VISITOR_ROUTES)

    exempt_from_key(app, is_exempt)


def end_session(app: fastapi.FastAPI, http: HTTPConnection) -> bool:
    """Returns whether there was one. Gradio's own sign-out ends those of all who gave the same name."""
    sessions = _mounted_gradio(app).tokens
    names = [sessions.pop(cookie, None) for cookie in http.cookies.values()]
    return any(name is not None for name in names)


def _mounted_gradio(app: fastapi.FastAPI) -> App:
    return next(route.app for route in app.routes if isinstance(route, Mount) and isinstance(route.app, App))
