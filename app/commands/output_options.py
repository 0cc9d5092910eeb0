"""The flags that `parse` and `render` share: where results go, in what form, and what counts as success."""

from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from ...pipeline.disk import make_folder
from ...pipeline.options import RenderOptions
from ...pipeline.render.formats import FORMATS
from ..bulk.places import STANDARD, is_url, typed_place
from ..rendering import Rendering
from .common_options import check_tokenizer
from .option_groups import option_group, settings_group

FORMAT_NAMES = ", ".join(FORMATS)
FORM_PANEL = "Form of the results (a chunk's options imply --chunks)"


class Output(NamedTuple):
    place: str  # a folder, a URL, or "-"
    rendering: Rendering
    strict: bool

    def make_folder(self) -> None:
        """Call this first, so that a bad folder is a usage error before any work is done."""
        if self.place == STANDARD or is_url(self.place):
            return
        try:
            make_folder(Path(self.place))
        except OSError as error:
            message = f"cannot make the folder {self.place}: {error.strerror}"
            raise typer.BadParameter(message, param_hint="--output") from None


@settings_group("options", RenderOptions, FORM_PANEL)
def _output(
    place: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FOLDER", help="For the results, or - to print the Markdown."),
    ] = "out",
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format", metavar="NAME", help=f"Also write this; with -o -, print it. One of {FORMAT_NAMES}."
        ),
    ] = None,
    chunks: Annotated[
        bool, typer.Option("--chunks", help="Short for --format chunks: JSON Lines for a search index.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any page needs review.")] = False,
    *,
    options: RenderOptions,
) -> Output:
    if not place:
        raise typer.BadParameter("it is empty; name a folder", param_hint="--output")
    names = [*(formats or []), *options.implied_formats]
    if chunks:
        names.append("chunks")
    for name in names:
        if name not in FORMATS:
            raise typer.BadParameter(f"{name!r} is none of {FORMAT_NAMES}", param_hint="--format")
    check_tokenizer(options.chunk_tokenizer, "--chunk-tokenizer")
    return Output(typed_place(place), Rendering(tuple(dict.fromkeys(names)), options), strict)


with_output_options = option_group("output", _output)
