"""The commands that listen on a port. Each claims it first, starts what is behind it, and then opens it."""

import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipeline import Parser, Progress
from ...pipeline.inspector import Inspector
from ...pipeline.options import Layout, Mode
from ...vlm_engine import EngineError, EngineSettings, LocalEngine
from ...web.jobs.job import JobLimits, default_data_dir
from ...web.jobs.queue import JobQueue
from ...web.jobs.store import JobStore, StoreError
from ..console.display import Display
from .common_options import LayoutOption, ModeOption
from .option_groups import LIMITS, with_engine_options, with_options

MAX_COUNTED_PAGES = 100_000  # past a job's limit, for a refusal to say how many there are
with_job_limits = with_options("limits", JobLimits, LIMITS)

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")]
ApiKey = Annotated[
    str | None, typer.Option(envvar="PAGELIFT_API_KEY", help="Require this key of every caller.")
]
DataDir = Annotated[
    Path | None,
    typer.Option(
        envvar="PAGELIFT_DATA_DIR",
        show_default="~/.local/share/pagelift",
        help="Where jobs are kept.",
    ),
]


@with_engine_options
@with_job_limits
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    mode: ModeOption = "auto",
    layout: LayoutOption = "auto",
    with_ui: Annotated[bool, typer.Option("--ui", help="Serve the UI too, on the same port.")] = False,
    api_key: ApiKey = None,
    data_dir: DataDir = None,
    *,
    limits: JobLimits,
    settings: EngineSettings,
) -> None:
    """Serve the HTTP API, and MinerU's beside it."""
    jobs = _job_queue(mode, layout, settings, data_dir, limits)
    _serve_jobs(host, port, jobs, api_key, with_api=True, with_ui=with_ui)


@with_engine_options
@with_job_limits
def ui(
    host: Annotated[
        str, typer.Option("--host", "--server-name", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", "--server-port", min=0, max=65535, help="The port.")] = 7860,
    mode: ModeOption = "auto",
    layout: LayoutOption = "auto",
    api_key: ApiKey = None,
    data_dir: DataDir = None,
    *,
    limits: JobLimits,
    settings: EngineSettings,
) -> None:
    """Serve the UI: each page beside its result."""
    jobs = _job_queue(mode, layout, settings, data_dir, limits)
    _serve_jobs(host, port, jobs, api_key, with_api=False, with_ui=True)


@with_engine_options
def engine(host: Host = "127.0.0.1", port: Port = 8000, *, settings: EngineSettings) -> None:
    """Serve the engine alone, with an OpenAI-compatible API."""
    from ...web import listening
    from ...web.openai.api import create_engine_app

    if settings.engine_url:
        raise typer.BadParameter("this command runs an engine of its own", param_hint="--engine-url")
    with _claimed(host, port) as listener:
        with starting() as display:
            local = LocalEngine(settings, display.model_download)
        with local:
            logger.info("ready: {}", local.description)
            listening.serve(create_engine_app(local), listener, "put it behind a proxy that checks")


@contextmanager
def starting() -> Iterator[Display]:
    """Show a model's download, and end with one line if the start fails."""
    with Display() as display:
        try:
            yield display
        except (EngineError, StoreError) as error:
            logger.error("{}", error)
            raise typer.Exit(1) from None


def _serve_jobs(
    host: str,
    port: int,
    jobs: AbstractContextManager[tuple[JobQueue, str | None]],
    api_key: str | None,
    *,
    with_api: bool,
    with_ui: bool,
) -> None:
    from ...web import listening  # FastAPI is slow to import and Gradio slower, and `parse` needs neither
    from ...web.service import create_service

    with _claimed(host, port) as listener, jobs as (queue, running):
        app = create_service(queue, api_key, with_api)
        if with_ui:
            from ...web.ui.page import mount_ui

            mount_ui(app, queue, running, api_key)
        listening.serve(app, listener, None if api_key else "set --api-key")


def _claimed(host: str, port: int) -> socket.socket:
    from ...web.listening import claim_port

    try:
        return claim_port(host, port)
    except OSError as error:
        raise typer.BadParameter(
            f"cannot listen on {host}:{port} ({error.strerror}); choose another"
        ) from None


@contextmanager
def _job_queue(
    mode: Mode, layout: Layout, settings: EngineSettings, data_dir: Path | None, limits: JobLimits
) -> Iterator[tuple[JobQueue, str | None]]:
    """The queue, and what its engine runs where."""
    roomy = limits.model_copy(update={"max_pages": limits.max_pages + MAX_COUNTED_PAGES})
    with ExitStack() as stack:
        with starting() as display:
            store = JobStore(data_dir or default_data_dir())
            parser = Parser(
                mode=mode, layout=layout, engine=settings, limits=roomy, progress=_DownloadsOnly(display)
            )
            stack.enter_context(parser)
            description = parser.start()
        inspector = stack.enter_context(closing(Inspector(roomy)))
        logger.info("ready: {}", description or "the text layer alone, with no model")
        yield stack.enter_context(closing(JobQueue(parser, inspector, mode, store, limits))), description


class _DownloadsOnly(Progress):
    def __init__(self, display: Display) -> None:
        self._display = display

    def model_download(self, done_bytes: int, total_bytes: int) -> None:
        self._display.model_download(done_bytes, total_bytes)
