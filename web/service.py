"""The parse service: its routes, its guard, its health and its metrics."""

from importlib.metadata import version

import fastapi
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from .api.guard import Guard, error_response
from .api.metrics import JobMetrics
from .api.routes import parse_routes
from .errors import ApiError
from .jobs.errors import disk_error
from .jobs.queue import JobQueue
from .mineru.routes import health_fields, mineru_routes

HUNG_UP = 499  # nobody hears it


def create_service(queue: JobQueue, api_key: str | None = None, with_api: bool = True) -> fastapi.FastAPI:
    """Without its API it has only health and metrics, for the UI to be mounted on."""
    summary = "PDFs and scans to Markdown."
    app = fastapi.FastAPI(title="Pagelift", summary=summary, version=version("pagelift"), redoc_url=None)
    app.add_middleware(Guard, queue=queue, api_key=api_key)
    if with_api:
        app.include_router(parse_routes(queue))
        app.include_router(mineru_routes(queue))
    for kind in (ApiError, ClientDisconnect, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _error_response)
    metrics = JobMetrics(queue)

    @app.get("/health", tags=["Service"])
    def health() -> Response:
        """503 while the engine has no worker. It has the fields that MinerU's clients look for."""
        fields = {"status": "healthy", "version": app.version, "mode": queue.mode} | health_fields(queue)
        if queue.parser.is_healthy:
            return JSONResponse(fields)
        return JSONResponse(fields | {"status": "unhealthy", "error": "the engine has no worker"}, 503)

    @app.get("/metrics", tags=["Service"], response_class=Response)
    def exposition() -> Response:
        """For Prometheus."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    return app


async def _error_response(http: fastapi.Request, error: Exception) -> Response:
    """FastAPI calls whatever goes wrong while it reads an upload a malformed body, so the cause is sought."""
    cause = error.__cause__ if isinstance(error, HTTPException) else error
    if isinstance(cause, ApiError | OSError):
        return error_response(cause if isinstance(cause, ApiError) else disk_error(cause))
    if isinstance(error, RequestValidationError):  # without the input, which may hold a password
        faults = [{key: fault[key] for key in ("type", "loc", "msg")} for fault in error.errors()]
        return JSONResponse({"detail": faults}, 422)
    return (
        await http_exception_handler(http, error)
        if isinstance(error, HTTPException)
        else Response(status_code=HUNG_UP)
    )
