"""The commands that write documents: `parse` and `render`."""

import time
from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipeline import EngineSettings, Limits, OcrSettings
from ...pipeline.page_ranges import parse_ranges
from ...pipeline.readers.formats import Format
from ...vlm_engine.runtime import profiling
from ..bulk.converter import RunError
from ..bulk.dry_run import dry_run
from ..bulk.options import RunOptions
from ..bulk.places import STANDARD, typed_place
from ..bulk.render import render_saved
from ..bulk.result_folder import OutputTaken
from ..bulk.run import run
from ..console.display import Display
from ..console.profile import log_profile
from .common_options import LayoutOption, ModeOption, Verbose
from .option_groups import usable_ocr, with_engine_options, with_limit_options, with_ocr_options
from .output_options import Output, with_output_options

BULK_PANEL = "Many files"

Password = Annotated[str | None, typer.Option(envvar="PAGELIFT_PASSWORD", help="For encrypted PDFs.")]


def _checked_pages(pages: str | None) -> str | None:
    try:
        parse_ranges(pages)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return pages


def _formats(only: str | None) -> tuple[Format, ...]:
    try:
        return tuple(Format(name.strip().lower()) for name in only.split(",")) if only else tuple(Format)
    except ValueError:
        raise typer.BadParameter(f"choose among {', '.join(Format)}", param_hint="--only") from None


@with_engine_options
@with_ocr_options
@with_limit_options
@with_output_options
def parse(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT", help="Documents or folders, as paths or URLs; - for standard input."),
    ],
    mode: ModeOption = "auto",
    pages: Annotated[
        str | None, typer.Option(callback=_checked_pages, help="Pages to read, such as 1-5,8,10-.")
    ] = None,
    password: Password = None,
    layout: LayoutOption = "auto",
    word_boxes: Annotated[
        bool, typer.Option("--word-boxes", help="Keep each line and word in the JSON, with its box.")
    ] = False,
    profile: Annotated[bool, typer.Option("--profile", help="Show where the time went, by stage.")] = False,
    verbose: Verbose = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Convert again what an earlier run finished.", rich_help_panel=BULK_PANEL
        ),
    ] = False,
    only: Annotated[
        str | None,
        typer.Option(
            metavar="KINDS",
            help=f"Take only these kinds from a folder, parted by commas: {', '.join(Format)}.",
            rich_help_panel=BULK_PANEL,
        ),
    ] = None,
    is_dry: Annotated[
        bool,
        typer.Option(
            "--dry-run", help="Only count the pages, and the scans among them.", rich_help_panel=BULK_PANEL
        ),
    ] = False,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Run on this Ray cluster, or on a new one: local.",
            rich_help_panel=BULK_PANEL,
        ),
    ] = None,
    *,
    output: Output,
    limits: Limits,
    ocr: OcrSettings,
    settings: EngineSettings,
) -> None:
    """Convert documents to Markdown, JSON and images.

    Exits with 0 if every document is complete, and with 1 if any is partial or failed.
    """
    if ray and (profile or STANDARD in (output.place, *inputs)):
        raise typer.BadParameter("it cannot go with --profile or with -; leave one out", param_hint="--ray")
    inputs = list(map(typed_place, inputs))
    options = RunOptions(
        output=output.place,
        mode=mode,
        layout=layout,
        word_boxes=word_boxes or output.rendering.needs_original,
        pages=pages,
        password=password,
        rendering=output.rendering,
        settings=settings,
        ocr=usable_ocr(ocr),
        limits=limits,
        force=force,
        strict=output.strict,
        only=_formats(only),
    )
    if not is_dry:
        output.make_folder()
    with Display(verbose) as display:
        start = time.perf_counter()
        try:
            succeeded = dry_run(inputs, options, display) if is_dry else run(inputs, options, ray, display)
        except (RunError, OutputTaken) as error:
            logger.error("{}", error)
            succeeded = False
        if profile:
            log_profile(profiling.take(), time.perf_counter() - start)
    raise typer.Exit(0 if succeeded else 1)


@with_output_options
def render(
    saved: Annotated[list[str], typer.Argument(metavar="JSON", help="Documents that `parse` saved.")],
    original: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file that was parsed, for a format that is made from it."),
    ] = None,
    password: Password = None,
    verbose: Verbose = False,
    *,
    output: Output,
) -> None:
    """Write saved documents again, in another form, without parsing."""
    if output.rendering.needs_original and not original:
        raise typer.BadParameter(
            "this format is made from the file that was parsed; name it", param_hint="--original"
        )
    output.make_folder()
    paths = list(map(typed_place, saved))
    with Display(verbose):
        try:
            succeeded = render_saved(paths, output.place, output.rendering, output.strict, original, password)
        except (RunError, OutputTaken) as error:
            logger.error("{}", error)
            succeeded = False
    raise typer.Exit(0 if succeeded else 1)
