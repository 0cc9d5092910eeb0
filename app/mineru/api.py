"""The functions of MinerU's Python interface."""

import atexit
import functools
import os
import tempfile
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from loguru import logger

from ...pipeline import EngineSettings, InputError, OcrSettings, Parser
from ...pipeline.disk import expand_home
from ...pipeline.inspector import Inspector
from ...web.jobs.job import plain_name
from ...web.mineru.options import Wanted
from ..console.page_warnings import log_review
from .run import engine_settings, parse_options, write_folder

StrPath = str | os.PathLike[str]


class MakeMode(StrEnum):
    MM_MD = "mm_markdown"
    NLP_MD = "nlp_markdown"


def read_fn(path: StrPath) -> bytes:
    """A file's bytes. An image is not turned into a PDF, since `do_parse` takes images too."""
    return Path(expand_home(path)).read_bytes()


def prepare_env(output_dir: StrPath, pdf_file_name: str, parse_method: str) -> tuple[str, str]:
    """Make a document's folders. Returns the one for its images, and the one for its Markdown."""
    folder = Path(expand_home(output_dir), _folder_name(pdf_file_name), parse_method)
    (folder / "images").mkdir(parents=True, exist_ok=True)
    return str(folder / "images"), str(folder)


def do_parse(
    output_dir: StrPath,
    pdf_file_names: Sequence[str],
    pdf_bytes_list: Sequence[bytes],
    p_lang_list: Sequence[str],
    backend: str = "pipeline",
    parse_method: str = "auto",
    formula_enable: bool = True,
    table_enable: bool = True,
    server_url: str | None = None,
    f_draw_layout_bbox: bool = True,
    f_draw_span_bbox: bool = True,
    f_dump_md: bool = True,
    f_dump_middle_json: bool = True,
    f_dump_model_output: bool = True,
    f_dump_orig_pdf: bool = True,
    f_dump_content_list: bool = True,
    f_make_md_mode: str = MakeMode.MM_MD,
    start_page_id: int = 0,
    end_page_id: int | None = None,
    image_analysis: bool = True,
    client_side_output_generation: bool = False,
    effort: str = "medium",
    **engine: Any,
) -> None:
    """Write MinerU's files for each document. A bad one raises `InputError`, after the others are written."""
    options = parse_options(
        backend=backend,
        method=parse_method,
        effort=effort,
        start=start_page_id,
        end=end_page_id,
        formulas=formula_enable,
        tables=table_enable,
    )
    wanted = Wanted(
        markdown=f_dump_md,
        content_list=f_dump_content_list,
        middle=f_dump_middle_json,
        model=f_dump_model_output,
        original=f_dump_orig_pdf,
        layout=f_draw_layout_bbox,
        text_only=f_make_md_mode == MakeMode.NLP_MD,
    )
    parser, inspector = _workers(engine_settings(options, server_url, engine), OcrSettings())
    output = Path(expand_home(output_dir))
    errors = []
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, str(index)) for index in range(len(pdf_bytes_list))]
        for path, content in zip(paths, pdf_bytes_list, strict=True):
            path.write_bytes(content)
        futures = [
            parser.submit(path, pages=options.pages, mode=options.mode, word_boxes=wanted.middle)
            for path in paths
        ]
        for name, path, future in zip(pdf_file_names, paths, futures, strict=True):
            try:
                document = future.result()
                write_folder(output, _folder_name(name), document, path, options, wanted, inspector)
            except InputError as error:
                errors.append(InputError(Path(name), error.cause, error.code))
            else:
                if document.status != "complete":
                    logger.warning("{!r}: some pages could not be read", name)
                if document.needs_review:
                    log_review(repr(name), document.needs_review)
    if errors:
        raise errors[0]


async def aio_do_parse(*arguments: Any, **options: Any) -> None:
    """`do_parse`, off the event loop."""
    import asyncio  # slow to import, and this module is loaded with the command line

    await asyncio.to_thread(do_parse, *arguments, **options)


def _folder_name(name: str) -> str:
    plain = plain_name(name)
    return plain if plain.strip(".") else "document"


@functools.cache
def _workers(settings: EngineSettings, ocr: OcrSettings) -> tuple[Parser, Inspector]:
    """Kept between calls, as MinerU keeps its models."""
    inspector = Inspector()
    atexit.register(inspector.close)
    return Parser(engine=settings, ocr=ocr), inspector
