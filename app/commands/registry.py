"""The subcommands of `pagelift`. They are listed by name, so that a run imports only its own."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import NamedTuple

import typer

from .common_options import ShowVersion

APP = __name__.rsplit(".", 2)[0]
ANY_OPTIONS = {"allow_extra_args": True, "ignore_unknown_options": True}


class Command(NamedTuple):
    module: str  # under `app`; it has a function of the command's name
    example: str
    context: dict[str, bool] | None = None


COMMANDS = {
    "parse": Command("commands.converting", "paper.pdf scans/ -o out --pages 1-5"),
    "render": Command("commands.converting", "out/paper/paper.json --chunks"),
    "serve": Command("commands.servers", "--api-key KEY"),
    "ui": Command("commands.servers", "--port 7860"),
    "engine": Command("commands.servers", "--port 8000 --data-parallel-size 2"),
    "mcp": Command("commands.mcp", "~/Documents"),
    "mineru": Command("mineru.command", "-p paper.pdf -o out -b pipeline", ANY_OPTIONS),
    "download": Command("commands.download", "opendatalab/MinerU2.5-Pro-2605-1.2B"),
    "doctor": Command("commands.doctor", "--full --devices npu:0"),
}


def pagelift(_: ShowVersion = False) -> None:
    """Turn PDFs and scans into Markdown."""


def build_cli(names: Iterable[str] = COMMANDS) -> typer.Typer:
    cli = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    cli.callback()(pagelift)
    for name in names:
        module, example, context = COMMANDS[name]
        register = cli.command(epilog=f"Example: pagelift {name} {example}", context_settings=context)
        register(resolve_name(f"{APP}.{module}:{name}"))
    return cli
