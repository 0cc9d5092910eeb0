"""Telling whether a file, or the way in which it is read, is the same as before."""

import functools
import hashlib
from importlib.metadata import version
from pathlib import Path

from ...vlm_engine import EngineSettings
from ...vlm_engine.hardware.devices import backend_of_kind, suited
from ..document.errors import InputError

_DECIDING_SETTINGS = {"model", "lora", "dtype", "engine_url", "max_model_len"}  # the rest change only speed


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(path, f"the file cannot be read ({error.strerror}); check its disk") from None


def fingerprint(settings: EngineSettings, *choices: object) -> str:
    """Of this release, the model, and whatever else decides a result."""
    settings = suited(settings, backend_of_kind(settings))
    facts = _release(), settings.model_dump_json(include=_DECIDING_SETTINGS), choices
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


@functools.cache
def _release() -> str:
    return version("pagelift")
