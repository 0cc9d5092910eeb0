"""The `pagelift` command: it registers the subcommands, and defines the smallest."""

import os
import sys
from typing import Annotated

import typer

from ..pipeline import OcrSettings
from ..vlm_engine import EngineSettings
from .commands import converting, servers
from .commands.common_options import ShowVersion
from .commands.doctor import examine, show_report
from .commands.download import download
from .commands.mcp import mcp
from .commands.option_groups import with_engine_options, with_ocr_options
from .console.display import Display
from .console.standard_output import StandardOutputError, check_standard_output
from .mineru.command import CONTEXT, mineru

INTERRUPTED = 130

cli = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@cli.callback()
def pagelift(_: ShowVersion = False) -> None:
    """Turn PDFs and scans into Markdown."""


cli.command(epilog="Example: pagelift parse paper.pdf scans/ -o out --pages 1-5")(converting.parse)
cli.command(epilog="Example: pagelift render out/paper/paper.json --chunks")(converting.render)
cli.command(epilog="Example: pagelift serve --api-key KEY")(servers.serve)
cli.command(epilog="Example: pagelift ui --port 7860")(servers.ui)
cli.command(epilog="Example: pagelift engine --port 8000 --data-parallel-size 2")(servers.engine)
cli.command(epilog="Example: pagelift mcp ~/Documents")(mcp)
cli.command(context_settings=CONTEXT, epilog="Example: pagelift mineru -p paper.pdf -o out -b pipeline")(
    mineru
)
cli.command(epilog="Example: pagelift download opendatalab/MinerU2.5-Pro-2605-1.2B")(download)


@cli.command(epilog="Example: pagelift doctor --full --devices npu:0")
@with_engine_options
@with_ocr_options
def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for a bug report.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Also run the model on each device, beside the CPU.")
    ] = False,
    *,
    ocr: OcrSettings,
    settings: EngineSettings,
) -> None:
    """Tell whether Pagelift will run here, and if not, why. Exits with 1 if a check is red."""
    with Display() as display:
        report = examine(settings, ocr, full, display.model_download)
    show_report(report, as_json)
    raise typer.Exit(1 if report.light == "red" else 0)


def main() -> None:
    check_standard_output()
    try:
        try:
            cli(prog_name="pagelift")
        finally:
            sys.stdout.flush()
    except StandardOutputError as error:
        sys.exit(f"error: {error}")
    except SystemExit as end:
        if end.code == INTERRUPTED:
            # A normal exit would wait for the threads of a download or of a starting engine.
            os._exit(INTERRUPTED)
        raise
