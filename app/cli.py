"""The `pagelift` command: its arguments, and nothing of the work."""

import os
import time
from pathlib import Path
from typing import Annotated

import typer

from ..pipeline import Parser
from ..pipeline.page_ranges import parse_ranges
from ..pipeline.render.options import DEFAULT_CHUNK_SIZE, MIN_CHUNK_SIZE, TableFormat
from ..vlm_engine import EngineSettings, tally
from ..vlm_engine.checkpoint import find_model
from ..vlm_engine.devices import stack_for, suited
from ..vlm_engine.settings import ModelSource
from . import servers
from .common_options import LayoutOption, ModeOption, ShowVersion
from .convert import convert, render_saved
from .delivery import Rendering
from .display import Display
from .doctor import examine, show_report
from .engine_options import checked_settings, with_engine_options
from .jobs import find_jobs, name_jobs
from .mineru_command import CONTEXT, mineru
from .profile import log_profile

STANDARD_OUTPUT = Path("-")
INTERRUPTED = 130

Output = Annotated[
    Path, typer.Option("--output", "-o", help="The folder for the results, or - to print the Markdown.")
]
PageMarkers = Annotated[bool, typer.Option("--page-markers", help="Put <!-- page N --> before each page.")]
Tables = Annotated[TableFormat, typer.Option(help="auto: a pipe table, or HTML if a cell spans.")]
Chunks = Annotated[
    bool, typer.Option("--chunks", help="Also write JSON Lines for a search index. With -o -, print those.")
]
ChunkSize = Annotated[
    int | None,
    typer.Option(
        min=MIN_CHUNK_SIZE,
        show_default=str(DEFAULT_CHUNK_SIZE),
        help="The most characters in a chunk. Implies --chunks.",
    ),
]

cli = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _checked_pages(pages: str | None) -> str | None:
    try:
        parse_ranges(pages)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return pages


@cli.callback()
def pagelift(_: ShowVersion = False) -> None:
    """Turn PDFs and scans into Markdown."""


@cli.command(epilog="Example: pagelift parse paper.pdf scans/ -o out --pages 1-5")
@with_engine_options
def parse(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", readable=False, help="PDFs, images, or folders of them."),
    ],
    output: Output = Path("out"),
    mode: ModeOption = "auto",
    layout: LayoutOption = "auto",
    pages: Annotated[
        str | None, typer.Option(callback=_checked_pages, help="Pages to read, such as 1-5,8,10-.")
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="PAGELIFT_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    page_markers: PageMarkers = False,
    tables: Tables = "auto",
    chunks: Chunks = False,
    chunk_size: ChunkSize = None,
    profile: Annotated[bool, typer.Option("--profile", help="Show where the time went, by stage.")] = False,
    *,
    settings: EngineSettings,
) -> None:
    """Convert documents to Markdown, JSON and images.

    Exits with 0 if every document is complete, and with 1 if any is partial or failed.
    """
    jobs, rendering = find_jobs(inputs, _folder(output)), _rendering(page_markers, tables, chunks, chunk_size)
    with Display() as display, Parser(mode=mode, layout=layout, engine=settings, progress=display) as parser:
        start = time.perf_counter()
        all_complete = convert(jobs, parser, pages, password, rendering)
        if profile:
            log_profile(tally.take(), time.perf_counter() - start)
    raise typer.Exit(0 if all_complete else 1)


@cli.command(epilog="Example: pagelift render out/paper/paper.json --chunks")
def render(
    saved: Annotated[
        list[Path], typer.Argument(metavar="JSON...", readable=False, help="Documents that `parse` saved.")
    ],
    output: Output = Path("out"),
    page_markers: PageMarkers = False,
    tables: Tables = "auto",
    chunks: Chunks = False,
    chunk_size: ChunkSize = None,
) -> None:
    """Write saved documents again, in another form, without parsing."""
    jobs, rendering = name_jobs(saved, _folder(output)), _rendering(page_markers, tables, chunks, chunk_size)
    with Display():
        written = [render_saved(job, rendering) for job in jobs]
    raise typer.Exit(0 if all(written) else 1)


cli.command(epilog="Example: pagelift serve --api-key KEY")(servers.serve)
cli.command(epilog="Example: pagelift ui --port 7860")(servers.ui)
cli.command(epilog="Example: pagelift engine --port 8000 --data-parallel-size 2")(servers.engine)
cli.command(context_settings=CONTEXT, epilog="Example: pagelift mineru -p paper.pdf -o out -b pipeline")(
    mineru
)


@cli.command(epilog="Example: pagelift download opendatalab/MinerU2.5-Pro-2605-1.2B")
def download(
    model: Annotated[
        str | None, typer.Argument(help="A model's name; this machine's default if none.")
    ] = None,
    model_source: Annotated[ModelSource | None, typer.Option(help="The hub to download from.")] = None,
) -> None:
    """Fetch a model's weights for offline use, and print their folder."""
    settings = checked_settings({"model": model, "model_source": model_source})
    with servers.starting() as display:
        settings = suited(settings, stack_for(settings))
        folder = find_model(settings.model, settings.model_source, display.model_download)
    typer.echo(folder)


@cli.command(epilog="Example: pagelift doctor --full --devices npu:0")
@with_engine_options
def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for a bug report.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Also run the model on each device, beside the CPU.")
    ] = False,
    *,
    settings: EngineSettings,
) -> None:
    """Tell whether Pagelift will run here, and if not, why. Exits with 1 if a check is red."""
    with Display() as display:
        report = examine(settings, full, display.model_download)
    show_report(report, as_json)
    raise typer.Exit(int(report.light == "red"))


def _rendering(page_markers: bool, tables: TableFormat, chunks: bool, chunk_size: int | None) -> Rendering:
    return Rendering(page_markers, tables, chunk_size or (DEFAULT_CHUNK_SIZE if chunks else None))


def _folder(output: Path) -> Path | None:
    """Made now, so that a bad one is refused before any work."""
    if output == STANDARD_OUTPUT:
        return None
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(
            f"cannot make the folder {output}: {error.strerror}", param_hint="--output"
        ) from None
    return output


def main() -> None:
    try:
        cli(prog_name="pagelift")
    except SystemExit as end:
        if end.code == INTERRUPTED:  # Python would wait for the threads of a download or a starting engine
            os._exit(INTERRUPTED)
        raise
