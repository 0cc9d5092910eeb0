"""The first time that a model runs on a device in a number format, it must read a line of known text.

Parity on random weights cannot catch a misread config, a damaged file or a number format that overflows.
"""

import contextlib
import hashlib
import platform

from ..errors import EngineError
from ..hardware.backends import installed
from ..known_text import LINE, has_line, line_request
from ..loading.checkpoint import Checkpoint
from ..messages import Answer
from ..runtime.ipc import Finished, Submit
from ..runtime.user_cache import user_cache
from .core import EngineCore


def check_once(core: EngineCore, checkpoint: Checkpoint, numerics: str) -> None:
    """Raises `EngineError` if the model misreads the line. A pass is recorded in the user's cache."""
    record = user_cache() / "self-checks" / _fingerprint(checkpoint, numerics)
    if record.exists():
        return
    read = _read_line(core, checkpoint.model_type)
    if not has_line(read):
        raise EngineError(
            f"in {numerics} the model read {LINE!r} as {read[:120]!r}; "
            "try --dtype float32 on the CPU, fetch the model again, "
            "or pass --no-self-check if it is not meant to read plain text"
        )
    with contextlib.suppress(OSError):  # without a cache, it is checked at every start
        record.parent.mkdir(parents=True, exist_ok=True)
        record.touch()


def _read_line(core: EngineCore, model_type: str) -> str:
    core.add(Submit(-1, line_request(model_type)))
    outputs = core.step()
    while not outputs:
        outputs = core.step()
    (finished,) = outputs
    assert isinstance(finished, Finished)  # the request does not stream
    outcome = finished.outcome
    return outcome.text if isinstance(outcome, Answer) else str(outcome)


def _fingerprint(checkpoint: Checkpoint, numerics: str) -> str:
    """Changes whenever the model's files, the software, the machine or the number format do."""
    files = {stored.file for stored in checkpoint.tensors.values()} | set(checkpoint.folder.glob("*.json"))
    files |= {update.up.file for update in checkpoint.updates.values()}
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(files)]
    software = [installed(name) for name in ("pagelift", "torch", "torch_npu", "numba")]
    return hashlib.sha256(repr((facts, software, platform.node(), numerics)).encode()).hexdigest()
