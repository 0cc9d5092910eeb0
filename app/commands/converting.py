"""The commands that write documents: `parse` and `render`."""

import time
from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipeline import Document, EngineSettings, InputError, Limits
from ...pipeline.page_ranges import parse_ranges
from ...vlm_engine.runtime import profiling
from ..bulk.converter import RunError
from ..bulk.dry_run import dry_run
from ..bulk.jobs import ResultNames
from ..bulk.options import RunOptions
from ..bulk.places import STANDARD, cause_of, joined, result_folder
from ..bulk.run import run
from ..console.display import Display
from ..console.page_warnings import log_review
from ..console.profile import log_profile
from ..console.remedies import explain
from ..rendering import print_text
from .common_options import LayoutOption, ModeOption
from .option_groups import with_engine_options, with_limit_options
from .output_options import Output, with_output_options

BULK_PANEL = "Many files"


def _checked_pages(pages: str | None) -> str | None:
    try:
        parse_ranges(pages)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return pages


@with_engine_options
@with_limit_options
@with_output_options
def parse(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT", help="PDFs, images or folders, as paths or URLs; - for standard input."
        ),
    ],
    mode: ModeOption = "auto",
    pages: Annotated[
        str | None, typer.Option(callback=_checked_pages, help="Pages to read, such as 1-5,8,10-.")
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="PAGELIFT_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    layout: LayoutOption = "auto",
    profile: Annotated[bool, typer.Option("--profile", help="Show where the time went, by stage.")] = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Convert again what an earlier run finished.", rich_help_panel=BULK_PANEL
        ),
    ] = False,
    is_dry: Annotated[
        bool,
        typer.Option(
            "--dry-run", help="Only count the pages, and those for the model.", rich_help_panel=BULK_PANEL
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
    settings: EngineSettings,
) -> None:
    """Convert documents to Markdown, JSON and images.

    Exits with 0 if every document is complete, and with 1 if any is partial or failed.
    """
    if ray and (profile or STANDARD in (output.place, *inputs)):
        raise typer.BadParameter("it cannot go with --profile or with -; leave one out", param_hint="--ray")
    options = RunOptions(
        output=output.place,
        mode=mode,
        layout=layout,
        pages=pages,
        password=password,
        rendering=output.rendering,
        settings=settings,
        limits=limits,
        force=force,
        strict=output.strict,
    )
    if not is_dry:
        output.make_folder()
    with Display() as display:
        start = time.perf_counter()
        try:
            succeeded = dry_run(inputs, options, display) if is_dry else run(inputs, options, ray, display)
        except RunError as error:
            logger.error("{}", error)
            succeeded = False
        if profile:
            log_profile(profiling.take(), time.perf_counter() - start)
    raise typer.Exit(0 if succeeded else 1)


@with_output_options
def render(
    saved: Annotated[
        list[Path], typer.Argument(metavar="JSON", readable=False, help="Documents that `parse` saved.")
    ],
    *,
    output: Output,
) -> None:
    """Write saved documents again, in another form, without parsing."""
    output.make_folder()
    names = ResultNames()
    with Display():
        succeeded = [_render(path, names.reserve(path.name), output) for path in dict.fromkeys(saved)]
    raise typer.Exit(0 if all(succeeded) else 1)


def _render(path: Path, name: str, output: Output) -> bool:
    """Print or save one document. Returns whether that counts as a success."""
    try:
        document = Document.load(path)
    except InputError as error:
        logger.error("{}: {}", path, explain(error))
        return False
    if output.place == STANDARD:
        print_text(output.rendering.text(document))
    else:
        place = joined(output.place, name)
        try:
            with result_folder(place) as folder:
                markdown = output.rendering.save(document, folder)
        except OSError as error:
            logger.error("{}: cannot write {} ({}); choose another --output", path, place, cause_of(error))
            return False
        logger.info("{}: {}, written to {}", path, document.status, joined(place, markdown.name))
    if document.needs_review:
        log_review(path, document.needs_review)
    return not (output.strict and document.needs_review)
