"""What MinerU's command line and its Python interface share: options, engine settings and output."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loguru import logger

from ...pipeline import Document, EngineSettings
from ...pipeline.inspector import Inspector
from ...pipeline.output import write_files
from ...vlm_engine.settings import URL_SETTINGS, flag
from ...web.mineru.files import mineru_files
from ...web.mineru.options import Options, Wanted

# Where both are given, MinerU's variable wins over its flag.
VARIABLES = {"MINERU_DEVICE_MODE": "devices", "MINERU_MODEL_SOURCE": "model_source"}


def parse_options(
    *, backend: str, method: str, effort: str, start: int, end: int | None, formulas: bool, tables: bool
) -> Options:
    """Check a caller's values. Raises pydantic's `ValidationError`, which is a `ValueError`."""
    return Options.model_validate(
        {
            "backend": backend,
            "method": method,
            "effort": effort,
            "start": start,
            "end": end,
            "formulas": formulas,
            "tables": tables,
        }
    )


def engine_settings(options: Options, url: str | None, given: Mapping[str, Any]) -> EngineSettings:
    """MinerU passes any keyword on to its engine. Those that our engine lacks are ignored, with a warning."""
    given = {name: value for name, value in given.items() if value is not None}
    given |= {name: os.environ[variable] for variable, name in VARIABLES.items() if os.environ.get(variable)}
    if given.get("model_source") == "local":  # a cached model needs no network anyway
        del given["model_source"]
    known = set(EngineSettings.model_fields)
    if options.backend.endswith("-client"):
        url = url or os.environ.get("MINERU_VL_SERVER")
        if not url:
            raise ValueError(f"{options.backend} needs the address of a model server; give it as --url")
        given["engine_url"] = url
        known = set(URL_SETTINGS)
    if unknown := sorted(set(given) - known):
        logger.warning("these have no effect here: {}", ", ".join(map(flag, unknown)))
    return EngineSettings(**{name: value for name, value in given.items() if name in known})


def write_folder(
    output: Path,
    stem: str,
    document: Document,
    source: Path,
    options: Options,
    wanted: Wanted,
    inspector: Inspector,
) -> Path:
    folder = output / stem / options.folder
    write_files(folder, mineru_files(document, source, stem, options, wanted, inspector).items())
    return folder
