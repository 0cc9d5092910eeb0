"""The first time that a model runs on a device in a number format, it must read a line of known text.

Parity on random weights cannot catch a misread config, a damaged file or a number format that overflows.
"""

import contextlib
import hashlib
import os
import platform
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ..checkpoint import Checkpoint
from ..errors import EngineError
from ..messages import Answer
from ..wire import Submit
from .core import EngineCore

LINE = "The ferry leaves at 10:47"
MAX_TOKENS = 48


def check_once(core: EngineCore, checkpoint: Checkpoint, numerics: str) -> None:
    """Raises `EngineError`. A pass is remembered in the user's cache folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    record = cache / "pagelift" / "self-checks" / _fingerprint(checkpoint, numerics)
    if record.exists():
        return
    read = _read_line(core)
    if _squeezed(LINE) not in _squeezed(read):
        raise EngineError(
            f"in {numerics} the model read {LINE!r} as {read[:120]!r}; try --dtype float32, fetch the model "
            "again, or pass --no-self-check if it is not meant to read plain text"
        )
    with contextlib.suppress(OSError):  # without a cache, it is checked at every start
        record.parent.mkdir(parents=True, exist_ok=True)
        record.touch()


def _read_line(core: EngineCore) -> str:
    image = Image.new("RGB", (448, 112), "white")
    ImageDraw.Draw(image).text((224, 56), LINE, "black", ImageFont.load_default(32), anchor="mm")
    core.add(Submit(-1, replace(core.model.reading_request(image), max_tokens=MAX_TOKENS)))
    while not (news := core.step()):
        pass
    outcome = news[0][-1]
    return outcome.text if isinstance(outcome, Answer) else str(outcome)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _fingerprint(checkpoint: Checkpoint, numerics: str) -> str:
    files = {stored.file for stored in checkpoint.tensors.values()} | set(checkpoint.folder.glob("*.json"))
    files |= {update.up.file for update in checkpoint.updates.values()}
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(files)]
    software = [version(name) for name in ("pagelift", "torch", "numba")]
    return hashlib.sha256(repr((facts, software, platform.node(), numerics)).encode()).hexdigest()
