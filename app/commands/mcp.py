"""`pagelift mcp`. The SDK is slow to import, so that waits until the command runs."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ...pipeline import Limits, OcrSettings, Parser
from ...pipeline.disk import expand_home
from ...pipeline.inspector import Inspector
from ...vlm_engine import EngineSettings
from ..console.display import Display
from .common_options import LayoutOption, ModeOption, Verbose
from .option_groups import usable_ocr, with_engine_options, with_limit_options, with_ocr_options


@with_engine_options
@with_ocr_options
@with_limit_options
def mcp(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Only files under these can be read.")
    ],
    mode: ModeOption = "auto",
    layout: LayoutOption = "auto",
    password: Annotated[
        str | None, typer.Option(envvar="PAGELIFT_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    verbose: Verbose = False,
    *,
    limits: Limits,
    ocr: OcrSettings,
    settings: EngineSettings,
) -> None:
    """Let an agent read, search and look at documents: an MCP server on standard input and output."""
    roots = [_folder(folder) for folder in folders]
    ocr = usable_ocr(ocr)

    from ..mcp.folders import Folders
    from ..mcp.library import Library, PageCounts
    from ..mcp.server import create_server
    from ..mcp.tools import Tools

    counts = PageCounts()
    # The engine starts with the first page that needs it, since a client waits only seconds for the server.
    with (
        Display(verbose),
        Parser(mode=mode, layout=layout, engine=settings, limits=limits, ocr=ocr, progress=counts) as parser,
        closing(Inspector(limits, workers=1)) as inspector,
    ):
        create_server(Tools(Folders(roots), Library(parser, counts, password), inspector, password)).run()


def _folder(given: Path) -> Path:
    """No shell stands between a client and its server, so a `~` arrives as it was written."""
    folder = Path(expand_home(given))
    if not folder.is_dir():
        raise typer.BadParameter(f"{given} is not a folder", param_hint="FOLDER")
    return folder
