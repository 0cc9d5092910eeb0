"""Options that several commands share."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from ...pipeline.disk import expand_home
from ...pipeline.options import Layout, Mode
from ...pipeline.render.sizes import measure_of


def expanded(path: Path | None) -> Path | None:
    """A callback for an option that takes a path. A shell leaves the `~` of `--flag=~/x` as it is."""
    return Path(expand_home(path)) if path else None


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"pagelift {version('pagelift')}")
        raise typer.Exit


ShowVersion = Annotated[
    bool,
    typer.Option("--version", "-v", callback=_show_version, is_eager=True, help="Show the version and exit."),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Also show debug messages, and tracebacks for a bug report.")
]
ModeOption = Annotated[
    Mode,
    typer.Option(
        help="auto: the text layer where it is sound, and OCR or the model elsewhere. "
        "vlm: the model reads everything. text: the text layer alone."
    ),
]
LayoutOption = Annotated[
    Layout,
    typer.Option(
        help="How regions are found on a page with a text layer. auto: by a model, unless it is bare prose. "
        "rules: by geometry alone, which is several times faster and suits plain pages."
    ),
]


def check_tokenizer(name: str | None, flag: str) -> None:
    """Load it now, so that a bad one is a usage error before any work is done."""
    try:
        measure_of(name)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None
