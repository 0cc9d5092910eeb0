"""All that depends on Gradio's internals.

pyproject.toml has a ceiling on Gradio's version. tests/web/ui/test_gradio_patch.py fails if these change.
"""

from pathlib import Path

import fastapi
import gradio as gr
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from ..api.error_responses import add_error_handlers, error_response
from ..errors import ApiError, ServiceCode

# Through these Gradio would hand any upload to whoever names it, fetch any address, and run ffmpeg.
CLOSED_ROUTES = ("/gradio_api/file", "/gradio_api/proxy", "/gradio_api/process_recording")


class ClosedRoutes:
    """Middleware that answers 404 on Gradio's routes that the UI does not need."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if path.startswith(CLOSED_ROUTES):
            response = error_response(ApiError(404, ServiceCode.ROUTE_NOT_FOUND, "Not Found"))
            await response(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def refuse_urls(files: gr.File) -> None:
    """Gradio downloads a "file" whose path is a URL, before any code of ours sees it."""
    move_to_cache = files.async_move_resource_to_block_cache

    async def move_upload_to_cache(path: str | Path | None) -> str | None:
        if "://" in str(path):
            raise gr.Error("This server fetches no address; drop the file itself.", print_exception=False)
        cached: str | None = await move_to_cache(path)
        return cached

    files.async_move_resource_to_block_cache = move_upload_to_cache  # type: ignore[method-assign,assignment]


def add_error_codes(app: fastapi.FastAPI) -> None:
    """Gradio's own app is mounted at the root, so it is the one that answers unknown routes."""
    for route in app.routes:
        if isinstance(route, Mount) and isinstance(route.app, fastapi.FastAPI):
            add_error_handlers(route.app)
