"""The commands that write documents: `parse` and `render`."""

import time
from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipeline import Document, EngineSettings, InputError, Limits
from ...pipeline.options import DEFAULT_CHUNK_SIZE, MIN_CHUNK_SIZE, TableFormat
from ...pipeline.page_ranges import parse_ranges
from ...pipeline.render.formats import FORMATS
from ...vlm_engine.runtime import profiling
from ..bulk.converter import RunError, RunOptions
from ..bulk.dry_run import dry_run
from ..bulk.jobs import ResultNames
from ..bulk.places import STANDARD, cause_of, is_url, joined, result_folder
from ..bulk.run import run
from ..console.display import Display
from ..console.profile import log_profile
from ..rendering import Rendering, print_text
from .common_options import LayoutOption, ModeOption
from .option_groups import with_engine_options, with_limit_options

MANY = "Many files"

Output = Annotated[
    str, typer.Option("--output", "-o", metavar="FOLDER", help="For the results, or - to print the Markdown.")
]
Formats = Annotated[
    list[str] | None,
    typer.Option(
        "--format", metavar="NAME", help=f"Also write this; with -o -, print it. One of {', '.join(FORMATS)}."
    ),
]
PageMarkers = Annotated[bool, typer.Option("--page-markers", help="Put <!-- page N --> before each page.")]
Tables = Annotated[TableFormat, typer.Option(help="auto: a pipe table, or HTML if a cell spans.")]
Chunks = Annotated[
    bool, typer.Option("--chunks", help="Short for --format chunks: JSON Lines for a search index.")
]
ChunkSize = Annotated[
    int | None,
    typer.Option(
        min=MIN_CHUNK_SIZE,
        show_default=str(DEFAULT_CHUNK_SIZE),
        help="The most characters in a chunk. Implies --chunks.",
    ),
]


def _checked_pages(pages: str | None) -> str | None:
    try:
        parse_ranges(pages)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return pages


@with_engine_options
@with_limit_options
def parse(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT", help="PDFs, images or folders, as paths or URLs; - for standard input."
        ),
    ],
    output: Output = "out",
    mode: ModeOption = "auto",
    pages: Annotated[
        str | None, typer.Option(callback=_checked_pages, help="Pages to read, such as 1-5,8,10-.")
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="PAGELIFT_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    layout: LayoutOption = "auto",
    formats: Formats = None,
    page_markers: PageMarkers = False,
    tables: Tables = "auto",
    chunks: Chunks = False,
    chunk_size: ChunkSize = None,
    profile: Annotated[bool, typer.Option("--profile", help="Show where the time went, by stage.")] = False,
    force: Annotated[
        bool,
        typer.Option("--force", help="Convert again what an earlier run finished.", rich_help_panel=MANY),
    ] = False,
    is_dry: Annotated[
        bool,
        typer.Option(
            "--dry-run", help="Only count the pages, and those for the model.", rich_help_panel=MANY
        ),
    ] = False,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Run on this Ray cluster, or on a new one: local.", rich_help_panel=MANY
        ),
    ] = None,
    *,
    limits: Limits,
    settings: EngineSettings,
) -> None:
    """Convert documents to Markdown, JSON and images.

    Exits with 0 if every document is complete, and with 1 if any is partial or failed.
    """
    if ray and (profile or STANDARD in (output, *inputs)):
        raise typer.BadParameter("it cannot go with --profile or with -; leave one out", param_hint="--ray")
    rendering = _rendering(formats, page_markers, tables, chunks, chunk_size)
    options = RunOptions(output, mode, layout, pages, password, rendering, settings, limits, force)
    if not is_dry:
        _make_folder(output)
    with Display() as display:
        start = time.perf_counter()
        try:
            is_good = dry_run(inputs, options, display) if is_dry else run(inputs, options, ray, display)
        except RunError as error:
            logger.error("{}", error)
            is_good = False
        if profile:
            log_profile(profiling.take(), time.perf_counter() - start)
    raise typer.Exit(0 if is_good else 1)


def render(
    saved: Annotated[
        list[Path], typer.Argument(metavar="JSON", readable=False, help="Documents that `parse` saved.")
    ],
    output: Output = "out",
    formats: Formats = None,
    page_markers: PageMarkers = False,
    tables: Tables = "auto",
    chunks: Chunks = False,
    chunk_size: ChunkSize = None,
) -> None:
    """Write saved documents again, in another form, without parsing."""
    _make_folder(output)
    names, rendering = ResultNames(), _rendering(formats, page_markers, tables, chunks, chunk_size)
    with Display():
        written = [
            _render(path, output, names.reserve(path.name), rendering) for path in dict.fromkeys(saved)
        ]
    raise typer.Exit(0 if all(written) else 1)


def _render(path: Path, output: str, name: str, rendering: Rendering) -> bool:
    try:
        document = Document.load(path)
    except InputError as error:
        logger.error("{}", error)
        return False
    if output == STANDARD:
        print_text(rendering.text(document))
        return True
    try:
        with result_folder(place := joined(output, name)) as folder:
            markdown = rendering.save(document, folder)
    except OSError as error:
        logger.error("{}: cannot write {} ({}); choose another --output", path, place, cause_of(error))
        return False
    logger.info("{}: {}, written to {}", path, document.status, joined(place, markdown.name))
    return True


def _rendering(
    formats: list[str] | None, page_markers: bool, tables: TableFormat, chunks: bool, chunk_size: int | None
) -> Rendering:
    names = [*(formats or []), *["chunks"] * bool(chunks or chunk_size)]
    if unknown := [name for name in names if name not in FORMATS]:
        raise typer.BadParameter(f"{unknown[0]!r} is none of {', '.join(FORMATS)}", param_hint="--format")
    return Rendering(tuple(dict.fromkeys(names)), page_markers, tables, chunk_size or DEFAULT_CHUNK_SIZE)


def _make_folder(output: str) -> None:
    """Now, so that a bad one is refused before any work."""
    if not output:
        raise typer.BadParameter("it is empty; name a folder", param_hint="--output")
    if output == STANDARD or is_url(output):
        return
    try:
        Path(output).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(
            f"cannot make the folder {output}: {error.strerror}", param_hint="--output"
        ) from None
