"""The `pagelift` command: its arguments, and nothing of the work."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from ..pipeline import Parser
from ..pipeline.page_ranges import parse_ranges
from ..pipeline.pages.survey import Mode
from ..vlm_engine.settings import DEFAULT_MODEL, DType
from .convert import convert
from .display import Display
from .jobs import find_jobs

STANDARD_OUTPUT = Path("-")

cli = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"pagelift {version('pagelift')}")
        raise typer.Exit


def _checked_pages(pages: str | None) -> str | None:
    try:
        parse_ranges(pages)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return pages


@cli.callback()
def pagelift(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Turn PDFs and scans into Markdown."""


@cli.command(epilog="Example: pagelift parse paper.pdf scans/ -o out --pages 1-5")
def parse(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", readable=False, help="PDFs, images, or folders of them."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the results, or - to print the Markdown.")
    ] = Path("out"),
    mode: Annotated[
        Mode,
        typer.Option(
            help="auto: the text layer where it is sound, and the model elsewhere. "
            "vlm: the model reads everything. text: the text layer alone."
        ),
    ] = "auto",
    pages: Annotated[
        str | None, typer.Option(callback=_checked_pages, help="Pages to read, such as 1-5,8,10-.")
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="PAGELIFT_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME_OR_DIR", rich_help_panel="Engine", help="A Hugging Face name or a folder."
        ),
    ] = DEFAULT_MODEL,
    dtype: Annotated[
        DType, typer.Option(rich_help_panel="Engine", help="The number format; auto suits the CPU.")
    ] = "auto",
) -> None:
    """Convert documents to Markdown, JSON and images.

    Exits with 0 if every document is complete, and with 1 if any is partial or failed.
    """
    folder = None if output == STANDARD_OUTPUT else output
    if folder:
        _make_folder(folder)
    with Display() as display, Parser(mode=mode, model=model, dtype=dtype, progress=display) as parser:
        all_complete = convert(find_jobs(inputs, folder), parser, pages, password)
    raise typer.Exit(0 if all_complete else 1)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(
            f"cannot make the folder {folder}: {error.strerror}", param_hint="--output"
        ) from None


def main() -> None:
    cli(prog_name="pagelift")
