"""`pagelift mineru`: MinerU's command line."""

import io
import os
import zipfile
from collections import deque
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Annotated

import typer
from loguru import logger
from pydantic import TypeAdapter, ValidationError

from ...pipeline import EngineError, EngineSettings, InputError, Parser
from ...pipeline.inspector import Inspector
from ...pipeline.output import stem_of, write_files
from ...pipeline.readers.detection import identify
from ...web.jobs.job import plain_name
from ...web.mineru.options import Options, Wanted, distinct_stems
from ..commands.common_options import ShowVersion
from ..console.display import Display
from ..console.page_warnings import gather_warnings, log_warnings
from .run import engine_settings, write_folder

CONTEXT = {"allow_extra_args": True, "ignore_unknown_options": True}
API_SECONDS = 3600
NO_EFFECT = "Accepted, and has no effect."


def mineru(
    context: typer.Context,
    path: Annotated[Path, typer.Option("--path", "-p", exists=True, help="A file, or a folder of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the results.")],
    method: Annotated[
        str, typer.Option("--method", "-m", help="auto, txt, or ocr to distrust the text layer.")
    ] = "auto",
    backend: Annotated[
        str,
        typer.Option("--backend", "-b", help="pipeline and hybrid-* are the mode auto, and vlm-* is vlm."),
    ] = "hybrid-engine",
    url: Annotated[
        str | None, typer.Option("--url", "-u", help="The model server of a *-http-client.")
    ] = None,
    api_url: Annotated[str | None, typer.Option(help="Send the files to this `pagelift serve`.")] = None,
    start: Annotated[int, typer.Option("--start", "-s", min=0, help="The first page, from 0.")] = 0,
    end: Annotated[int | None, typer.Option("--end", "-e", min=0, help="The last page, from 0.")] = None,
    formula: Annotated[
        str, typer.Option("--formula", "-f", help="false gives formulas as pictures.")
    ] = "true",
    table: Annotated[str, typer.Option("--table", "-t", help="false gives tables as pictures.")] = "true",
    device: Annotated[str | None, typer.Option("--device", "-d", help="As --devices elsewhere.")] = None,
    source: Annotated[str | None, typer.Option(help="huggingface, modelscope or local.")] = None,
    effort: Annotated[str, typer.Option(help=NO_EFFECT)] = "medium",
    lang: Annotated[str, typer.Option("--lang", "-l", help=NO_EFFECT)] = "ch",
    image_analysis: Annotated[str, typer.Option(help=NO_EFFECT)] = "true",
    client_side_output_generation: Annotated[str, typer.Option(help=NO_EFFECT)] = "false",
    _: ShowVersion = False,
) -> None:
    """Take MinerU's flags and write MinerU's files. Other --flags go to the engine."""
    given = {"backend": backend, "method": method, "effort": effort, "start": start, "end": end}
    with Display() as display:
        try:
            switches = {"formulas": _switch("FORMULA", formula), "tables": _switch("TABLE", table)}
            options = Options.model_validate(given | switches)
            flags = _engine_flags(context.args) | {"devices": device, "model_source": source}
            settings = None if api_url else engine_settings(options, url, flags)
        except ValidationError as error:
            fault = error.errors()[0]
            raise typer.BadParameter(f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()) from None
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None
        if not (files := _files_in(path)):
            logger.error("{}: this folder holds no PDF or image; check the path", path)
            raise typer.Exit(1)
        named = dict(
            zip(distinct_stems([stem_of(plain_name(file.name)) for file in files]), files, strict=True)
        )
        if settings:
            outcomes = _parse_here(named, output, options, settings, display)
        else:
            outcomes = [
                _parse_there(str(api_url), stem, file, output, options) for stem, file in named.items()
            ]
    raise typer.Exit(0 if all(outcomes) else 1)


def _switch(name: str, text: str) -> bool:
    variable = os.environ.get(f"MINERU_{name}_ENABLE")
    return TypeAdapter(bool).validate_python(text) if variable is None else variable.lower() == "true"


def _engine_flags(words: list[str]) -> dict[str, str | None]:
    """`--foo-bar X`, `--foo-bar=X`, or bare for true. Stray words are dropped, as MinerU drops them."""
    flags: dict[str, str | None] = {}
    for word, following in zip(words, [*words[1:], "--"], strict=False):
        if word.startswith("--"):
            name, has_value, value = word[2:].partition("=")
            if name.startswith("no-") and not has_value:
                name, has_value, value = name.removeprefix("no-"), "=", "false"
            flags[name.replace("-", "_")] = (
                value if has_value else "true" if following.startswith("--") else following
            )
    return flags


def _files_in(path: Path) -> list[Path]:
    """Of a folder, those at its top that are PDFs or images by their content."""

    def is_document(file: Path) -> bool:
        try:
            return bool(identify(file))
        except InputError:
            return False

    return list(filter(is_document, sorted(path.iterdir()))) if path.is_dir() else [path]


def _parse_here(
    named: dict[str, Path], output: Path, options: Options, settings: EngineSettings, display: Display
) -> list[bool]:
    outcomes = []
    display.expect_files(len(named))
    with (
        Parser(mode=options.mode, engine=settings, progress=display) as parser,
        closing(Inspector()) as inspector,
    ):
        try:
            futures = deque((stem, parser.submit(file, pages=options.pages)) for stem, file in named.items())
        except ValueError as error:
            raise typer.BadParameter(str(error), param_hint="--start") from None
        while futures:
            stem, future = futures.popleft()
            try:
                log_warnings(named[stem], gather_warnings(document := future.result()))
                folder = write_folder(output, stem, document, named[stem], options, Wanted(), inspector)
            except (InputError, EngineError, OSError) as error:
                logger.error("{}", error)
                outcomes.append(False)
            else:
                logger.info("{}: {}, written to {}", named[stem], document.status, folder)
                outcomes.append(document.status == "complete")
            display.file_done()
    return outcomes


def _parse_there(address: str, stem: str, file: Path, output: Path, options: Options) -> bool:
    import httpx  # slow to import

    fields = {"backend": options.backend, "parse_method": options.method, "start_page_id": options.start}
    fields |= {
        "formula_enable": options.formulas,
        "table_enable": options.tables,
        "response_format_zip": True,
    }
    fields |= {
        f"return_{part}": True
        for part in ("middle_json", "model_output", "content_list", "images", "original_file")
    }
    fields |= {} if options.end is None else {"end_page_id": options.end}
    headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("PAGELIFT_API_KEY")) else {}
    try:
        with file.open("rb") as upload:
            files = {"files": (stem + file.suffix, upload)}
            reply = httpx.post(
                f"{address.rstrip('/')}/file_parse",
                data=fields,
                files=files,
                headers=headers,
                timeout=API_SECONDS,
            )
        if reply.is_error:
            raise ValueError(f"the server answered {reply.status_code}: {reply.text[:400]}")
        with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
            # Only an entry's last name is used, so that none can lead out of the folder.
            paths = {name: PurePosixPath(name) for name in archive.namelist()}
            inside = {
                name: "images/" * (path.parent.name == "images") + path.name for name, path in paths.items()
            }
            write_files(
                output / stem / options.folder, ((inside[name], archive.read(name)) for name in paths)
            )
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, zipfile.BadZipFile) as error:
        logger.error("{}: {}{}", file, error, "" if type(error) is ValueError else "; check --api-url")
        return False
    return str(reply.headers.get("X-Pagelift-Status")) != "partial"
