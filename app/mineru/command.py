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

from ...pipeline import EngineError, EngineSettings, ErrorCode, FindingCode, InputError, OcrSettings, Parser
from ...pipeline.disk import expand_home
from ...pipeline.document.errors import Remedies
from ...pipeline.inspector import Inspector
from ...pipeline.output import stem_of, write_files
from ...pipeline.page_ranges import parse_ranges, select_pages
from ...pipeline.readers.detection import identify
from ...pipeline.readers.formats import SUFFIXES, Format, PlainFormat, suffix_of
from ...web.jobs.job import plain_name
from ...web.mineru.options import Options, Wanted, distinct_stems
from ..bulk.jobs import REQUIRED_FORMATS
from ..bulk.listing import is_hidden
from ..commands.common_options import ShowVersion, Verbose, expanded
from ..commands.option_groups import checked, usable_ocr
from ..console.display import Display
from ..console.page_warnings import gather_warnings, log_warnings
from ..console.remedies import REMEDIES, explain
from ..console.wording import status_line
from .run import engine_settings, parse_options, write_folder

API_SECONDS = 3600
MAX_NAMED_PAGE = 1_000_000  # bounds a range in a server's answer
NO_EFFECT = "Accepted, and has no effect."
# This command has no flags for a password, for limits or for the OCR.
MINERU_REMEDIES: Remedies = {
    **REMEDIES,
    ErrorCode.PASSWORD_REQUIRED: "convert it with `pagelift parse --password`",
    ErrorCode.FILE_TOO_LARGE: "split it, or raise PAGELIFT_MAX_FILE_MB",
    ErrorCode.TOO_MANY_PAGES: "select fewer with --start and --end, or raise PAGELIFT_MAX_PAGES",
    ErrorCode.IMAGE_TOO_LARGE: "scale it down, or raise PAGELIFT_MAX_MEGAPIXELS",
    ErrorCode.UNPACKED_TOO_LARGE: "split it, or raise PAGELIFT_MAX_UNPACKED_MB",
    ErrorCode.TOO_MANY_CELLS: "split it, or raise PAGELIFT_MAX_CELLS",
    ErrorCode.READER_TIMEOUT: "raise PAGELIFT_PAGE_SECONDS",
    ErrorCode.READER_OUT_OF_MEMORY: "raise PAGELIFT_PAGE_MEMORY_MB",
    ErrorCode.INTERNAL_ERROR: "set the mode with --backend",
    FindingCode.SCRIPT_UNREAD: "for another script, choose its recogniser with PAGELIFT_OCR_LANGUAGE",
}


def _existing(path: Path) -> Path:
    path = Path(expand_home(path))
    if not os.access(path, os.R_OK):
        raise typer.BadParameter(f"{str(path)!r} does not exist, or cannot be read")
    return path


def mineru(
    context: typer.Context,
    path: Annotated[
        Path, typer.Option("--path", "-p", callback=_existing, help="A file, or a folder of them.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", callback=expanded, help="The folder for the results.")
    ],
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
    verbose: Verbose = False,
    _: ShowVersion = False,
) -> None:
    """Take MinerU's flags and write MinerU's files. Other --flags go to the engine."""
    with Display(verbose) as display:
        try:
            options = parse_options(
                backend=backend,
                method=method,
                effort=effort,
                start=start,
                end=end,
                formulas=_switch("FORMULA", formula),
                tables=_switch("TABLE", table),
            )
            flags = _engine_flags(context.args) | {"devices": device, "model_source": source}
            settings = None if api_url else engine_settings(options, url, flags)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise typer.BadParameter(f"{field} {first['msg']}".strip()) from None
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None
        is_optional = _documents_at(path)
        files = _files_by_stem(is_optional)
        if not files:
            logger.error("{}: this folder holds no document to convert; check the path", path)
            raise typer.Exit(1)
        if settings:
            succeeded = _parse_locally(files, output, options, settings, display)
        else:
            succeeded = [
                _parse_remotely(str(api_url), stem, file, output, options) for stem, file in files.items()
            ]
    failed = [file for file, is_complete in zip(files.values(), succeeded, strict=True) if not is_complete]
    raise typer.Exit(0 if any(succeeded) and all(is_optional[file] for file in failed) else 1)


def _switch(name: str, text: str) -> bool:
    """A true-or-false flag. MinerU's variable wins over it."""
    variable = os.environ.get(f"MINERU_{name}_ENABLE")
    return TypeAdapter(bool).validate_python(text) if variable is None else variable.lower() == "true"


def _engine_flags(words: list[str]) -> dict[str, str | None]:
    """`--foo-bar X`, `--foo-bar=X`, or bare for true. Stray words are dropped, as MinerU drops them."""
    flags: dict[str, str | None] = {}
    for word, following in zip(words, [*words[1:], "--"], strict=False):
        if not word.startswith("--"):
            continue
        name = word.removeprefix("--")
        if "=" in name:
            name, value = name.split("=", 1)
        elif name.startswith("no-"):
            name = name.removeprefix("no-")
            value = "false"
        elif following.startswith("--"):
            value = "true"
        else:
            value = following
        flags[name.replace("-", "_")] = value
    return flags


def _documents_at(path: Path) -> dict[Path, bool]:
    """The file itself, or the documents directly inside a folder, and whether each is optional.

    An optional file chooses its name last, and does not fail a run in which another is complete.
    """
    if not path.is_dir():
        return {path: False}
    formats = {file: _format_of(file) for file in sorted(path.iterdir())}
    return {file: format not in REQUIRED_FORMATS for file, format in formats.items() if format}


def _files_by_stem(is_optional: dict[Path, bool]) -> dict[str, Path]:
    """By the names of their results."""
    files = sorted(is_optional, key=is_optional.__getitem__)
    stems = distinct_stems([stem_of(plain_name(file.name)) for file in files])
    return dict(zip(stems, files, strict=True))


def _format_of(file: Path) -> Format | PlainFormat | None:
    """A document that is empty, damaged or too large goes by its suffix, so that it is tried and reported."""
    try:
        return identify(file).format
    except InputError:
        return SUFFIXES.get(suffix_of(file.name)) if file.is_file() and not is_hidden(file.name) else None


def _parse_locally(
    files: dict[str, Path], output: Path, options: Options, settings: EngineSettings, display: Display
) -> list[bool]:
    """Returns, for each file, whether it is complete."""
    ocr = usable_ocr(checked(OcrSettings, {}))
    succeeded = []
    display.expect_files(len(files))
    with (
        Parser(mode=options.mode, engine=settings, ocr=ocr, progress=display) as parser,
        closing(Inspector()) as inspector,
    ):
        try:
            futures = deque(
                parser.submit(file, pages=options.pages, word_boxes=True) for file in files.values()
            )
        except ValueError as error:
            raise typer.BadParameter(str(error), param_hint="--start") from None
        for stem, file in files.items():
            try:
                document = futures.popleft().result()  # popped, so that it is freed once written
                log_warnings(file, gather_warnings(document, MINERU_REMEDIES))
                folder = write_folder(output, stem, document, file, options, Wanted(), inspector)
            except InputError as error:
                logger.error("{}: {}", file, explain(error, MINERU_REMEDIES))
                succeeded.append(False)
            except (EngineError, OSError) as error:
                logger.error("{}", error)
                succeeded.append(False)
            else:
                logger.info("{}", status_line(file, document.status, document.needs_review, folder))
                succeeded.append(document.status == "complete")
            display.file_done()
    return succeeded


def _parse_remotely(address: str, stem: str, file: Path, output: Path, options: Options) -> bool:
    """Send one file to a server, and unpack its answer. Returns whether the document is complete."""
    import httpx  # slow to import

    api_key = os.environ.get("PAGELIFT_API_KEY")
    folder = output / stem / options.folder
    try:
        with file.open("rb") as upload:
            reply = httpx.post(
                f"{address.rstrip('/')}/file_parse",
                data=_form_fields(options),
                files={"files": (stem + file.suffix, upload)},
                headers={"Authorization": f"Bearer {api_key}"} if api_key else {},
                timeout=API_SECONDS,
            )
        if reply.is_error:
            logger.error("{}: the server answered {}: {}", file, reply.status_code, reply.text[:400])
            return False
        _unpack(reply.content, folder)
        needs_review = _pages_in(reply.headers.get("X-Pagelift-Needs-Review", ""))
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, zipfile.BadZipFile) as error:
        logger.error("{}: {}; check --api-url", file, error)
        return False
    status = str(reply.headers.get("X-Pagelift-Status", "complete"))
    logger.info("{}", status_line(file, status, needs_review, folder))
    return status == "complete"


def _pages_in(header: str) -> list[int]:
    return list(select_pages(parse_ranges(header), MAX_NAMED_PAGE)) if header else []


def _form_fields(options: Options) -> dict[str, str | int]:
    fields: dict[str, str | int] = {
        "backend": options.backend,
        "parse_method": options.method,
        "start_page_id": options.start,
        "formula_enable": options.formulas,
        "table_enable": options.tables,
        "response_format_zip": True,
        "return_middle_json": True,
        "return_model_output": True,
        "return_content_list": True,
        "return_images": True,
        "return_original_file": True,
    }
    if options.end is not None:
        fields["end_page_id"] = options.end
    return fields


def _unpack(content: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        write_files(folder, ((_safe_path(name), archive.read(name)) for name in archive.namelist()))


def _safe_path(entry_name: str) -> str:
    """Keep only the last name of an archive's entry, so that it cannot lead out of the folder."""
    path = PurePosixPath(entry_name)
    return f"images/{path.name}" if path.parent.name == "images" else path.name
