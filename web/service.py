"""The parse service: its routes, its guards, its health and its metrics."""

from importlib.metadata import version

import fastapi
from fastapi.responses import JSONResponse, Response
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST

from .api.access import DOCS_FILES, require_key
from .api.error_responses import add_error_handlers
from .api.guard import UploadGuard
from .api.listing import listing_routes
from .api.metrics import JobMetrics
from .api.routes import parse_routes
from .errors import ServiceCode
from .jobs.queue import JobQueue
from .mineru.routes import health_fields, mineru_routes
from .stalls import StallTimeout


def create_service(queue: JobQueue, api_key: str | None = None, with_api: bool = True) -> fastapi.FastAPI:
    """Without its API it has only health and metrics, for the UI to be mounted on."""
    summary = "PDFs and scans to Markdown."
    app = FastAPIOffline(
        title="Pagelift", summary=summary, version=version("pagelift"), redoc_url=None, static_url=DOCS_FILES
    )
    app.add_middleware(StallTimeout, seconds=queue.limits.stall_seconds)
    app.add_middleware(UploadGuard, queue=queue)
    require_key(app, api_key)  # added last, so it runs first
    if with_api:
        app.include_router(parse_routes(queue))
        app.include_router(listing_routes(queue, has_key=bool(api_key)))
        app.include_router(mineru_routes(queue))
    add_error_handlers(app)
    metrics = JobMetrics(queue)

    @app.get("/health", tags=["Service"])
    def health() -> Response:
        """503 while the engine has no worker. It has the fields that MinerU's clients look for."""
        fields = {"status": "healthy", "version": app.version, "mode": queue.mode} | health_fields(queue)
        if queue.parser.is_healthy:
            return JSONResponse(fields)
        cause = "the engine has no worker"
        error = {"error": cause, "detail": cause, "code": ServiceCode.ENGINE_UNAVAILABLE}
        return JSONResponse(fields | {"status": "unhealthy"} | error, 503)

    @app.get("/metrics", tags=["Service"], response_class=Response)
    def exposition() -> Response:
        """For Prometheus."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    return app
