"""The commands that listen on a port. Each binds it first, so that a busy port fails before a slow start."""

import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipeline import OcrSettings, Parser, Progress
from ...pipeline.inspector import Inspector
from ...vlm_engine import EngineError, EngineSettings, LocalEngine, RequestError
from ...web.jobs.job import JobLimits, default_data_dir
from ...web.jobs.queue import JobQueue
from ...web.jobs.store import JobStore, StoreError
from ..console.display import Display
from .common_options import LayoutOption, ModeOption, Verbose, check_tokenizer, expanded
from .lora_options import LoraOptions, with_lora_options
from .option_groups import (
    LIMITS_PANEL,
    option_group,
    settings_group,
    usable_ocr,
    with_engine_options,
    with_ocr_options,
)

DEFAULT_HOST = "127.0.0.1"
API_KEY_VARIABLE = "PAGELIFT_API_KEY"
# The one that the engine's clients send. The service's key, which may be set beside it, is not theirs.
ENGINE_KEY_VARIABLE = "PAGELIFT_ENGINE_API_KEY"
# The parser may count this many pages past a job's limit, so that the error can say how many there are.
MAX_COUNTED_PAGES = 100_000

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")]


@dataclass(frozen=True, kw_only=True, repr=False)
class ServiceOptions:
    """The flags that `serve` and `ui` share."""

    mode: ModeOption = "auto"
    layout: LayoutOption = "auto"
    api_key: Annotated[
        str | None, typer.Option(envvar=API_KEY_VARIABLE, help="Require this key of every caller.")
    ] = None
    data_dir: Annotated[
        Path | None,
        typer.Option(
            envvar="PAGELIFT_DATA_DIR",
            callback=expanded,
            show_default="~/.local/share/pagelift",
            help="Where jobs are kept.",
        ),
    ] = None
    verbose: Verbose = False
    limits: JobLimits
    ocr: OcrSettings
    settings: EngineSettings


with_job_limits = settings_group("limits", JobLimits, LIMITS_PANEL)
with_service_options = option_group(
    "options", with_engine_options(with_ocr_options(with_job_limits(ServiceOptions)))
)


@with_service_options
def serve(
    host: Host = DEFAULT_HOST,
    port: Port = 8000,
    with_ui: Annotated[bool, typer.Option("--ui", help="Serve the UI too, on the same port.")] = False,
    *,
    options: ServiceOptions,
) -> None:
    """Serve the HTTP API, and MinerU's beside it."""
    _serve_jobs(host, port, options, with_api=True, with_ui=with_ui)


@with_service_options
def ui(
    host: Annotated[
        str, typer.Option("--host", "--server-name", help="The address to listen on.")
    ] = DEFAULT_HOST,
    port: Annotated[int, typer.Option("--port", "--server-port", min=0, max=65535, help="The port.")] = 7860,
    *,
    options: ServiceOptions,
) -> None:
    """Serve the UI: each page beside its result."""
    _serve_jobs(host, port, options, with_api=False, with_ui=True)


@with_engine_options
@with_lora_options
def engine(
    host: Host = DEFAULT_HOST,
    port: Port = 8000,
    api_key: Annotated[
        str | None, typer.Option(envvar=ENGINE_KEY_VARIABLE, help="Require this key of every caller.")
    ] = None,
    verbose: Verbose = False,
    *,
    lora_options: LoraOptions,
    settings: EngineSettings,
) -> None:
    """Serve the engine alone, with an OpenAI-compatible API."""
    from ...web import listening
    from ...web.openai.api import create_engine_app

    if settings.engine_url:
        raise typer.BadParameter("this command runs an engine of its own", param_hint="--engine-url")
    _warn_of_empty_key(api_key, ENGINE_KEY_VARIABLE)
    with _bind(host, port) as listener:
        with starting(verbose) as display:
            local = LocalEngine(settings, display.model_download, lora_options.adapters)
        with local:
            logger.info("ready: {}", local.description)
            app = create_engine_app(local, api_key, allow_lora_updating=lora_options.allow_updating)
            listening.serve(app, listener, None if api_key else "set --api-key")


@contextmanager
def starting(verbose: bool = False) -> Iterator[Display]:
    """Show a model's download, and end with one line if the start fails."""
    with Display(verbose) as display:
        try:
            yield display
        except (EngineError, RequestError, StoreError) as error:
            logger.error("{}", error)
            raise typer.Exit(1) from None


def _serve_jobs(host: str, port: int, options: ServiceOptions, *, with_api: bool, with_ui: bool) -> None:
    from ...web import listening  # FastAPI is slow to import and Gradio slower, and `parse` needs neither
    from ...web.service import create_service

    for name in sorted(options.limits.allowed_tokenizers):
        check_tokenizer(name, "--tokenizers")
    api_key = options.api_key
    _warn_of_empty_key(api_key, API_KEY_VARIABLE)
    with _bind(host, port) as listener, _job_queue(options) as (queue, engine_description):
        app = create_service(queue, api_key, with_api)
        if with_ui:
            from ...web.ui.page import mount_ui

            mount_ui(app, queue, engine_description, api_key)
        listening.serve(app, listener, None if api_key else "set --api-key")


def _warn_of_empty_key(api_key: str | None, variable: str) -> None:
    # Typer reads an empty variable as one that is not set.
    if not api_key and "" in (api_key, os.environ.get(variable)):
        logger.warning("the key is empty, so this server asks for none; set --api-key or {}", variable)


def _bind(host: str, port: int) -> socket.socket:
    from ...web.listening import claim_port

    try:
        return claim_port(host, port)
    except OSError as error:
        raise typer.BadParameter(
            f"cannot listen on {host}:{port} ({error.strerror}); choose another"
        ) from None


@contextmanager
def _job_queue(options: ServiceOptions) -> Iterator[tuple[JobQueue, str | None]]:
    """Start the parser and the queue. Yields the queue, and a line on which model runs where."""
    ocr = usable_ocr(options.ocr)
    limits = options.limits
    parser_limits = limits.model_copy(update={"max_pages": limits.max_pages + MAX_COUNTED_PAGES})
    with ExitStack() as stack:
        with starting(options.verbose) as display:
            store = JobStore(options.data_dir or default_data_dir())
            parser = Parser(
                mode=options.mode,
                layout=options.layout,
                engine=options.settings,
                limits=parser_limits,
                ocr=ocr,
                progress=_DownloadsOnly(display),
            )
            stack.enter_context(parser)
            description = parser.start()
        inspector = stack.enter_context(closing(Inspector(parser_limits)))
        logger.info("ready: {}", description or "the text layer alone, with no model")
        queue = stack.enter_context(closing(JobQueue(parser, inspector, options.mode, store, limits)))
        yield queue, description


class _DownloadsOnly(Progress):
    def __init__(self, display: Display) -> None:
        self._display = display

    def model_download(self, done_bytes: int, total_bytes: int) -> None:
        self._display.model_download(done_bytes, total_bytes)
