"""Finding a model's files, and checking them before any weight is loaded."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import EngineError

# Called with the bytes fetched so far and the bytes to fetch.
DownloadProgress = Callable[[int, int], None]

MODEL_TYPES = ("idefics3",)
NEEDED_FILES = ("config.json", "tokenizer.json", "preprocessor_config.json", "*.safetensors")
# Weights come as safetensors only, and code is never fetched.
FETCHED_FILES = ["*.json", "*.jinja", "*.safetensors"]


def find_checkpoint(model: str, on_download: DownloadProgress | None = None) -> Path:
    """The folder of `model`, downloaded if it is a name that is not in the cache yet."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or model.startswith("."):
            raise EngineError(f"there is no model folder {model}; check the path given as --model")
        folder = _cached(model) or _download(model, on_download)
    if missing := _missing_files(folder):
        raise EngineError(f"{folder} lacks {', '.join(missing)}; give a whole checkpoint as --model")
    if (kind := model_type(folder)) not in MODEL_TYPES:
        raise EngineError(
            f"{model} is a model of type {kind!r}; give one of type {' or '.join(MODEL_TYPES)} as --model"
        )
    return folder


def model_type(folder: Path) -> str:
    return str(read_json(folder / "config.json").get("model_type"))


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise EngineError(f"cannot read {path} ({error}); fetch the model again") from error


def _missing_files(folder: Path) -> list[str]:
    return [pattern for pattern in NEEDED_FILES if not any(folder.glob(pattern))]


def _cached(name: str) -> Path | None:
    """A whole copy in the cache is used without asking the network."""
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=FETCHED_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    return None if _missing_files(folder) else folder


def _download(name: str, on_download: DownloadProgress | None) -> Path:
    from huggingface_hub import snapshot_download

    bar = _reporting_bar(on_download) if on_download else None
    try:
        return Path(snapshot_download(name, allow_patterns=FETCHED_FILES, tqdm_class=bar))
    except Exception as error:  # the hub, its HTTP client and the disk each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise EngineError(
            f"cannot download the model {name} ({cause}); check the name and the network, "
            "set HF_ENDPOINT to a mirror, or give a folder as --model"
        ) from error


def _reporting_bar(report: DownloadProgress) -> Any:
    """The hub reports progress only to a tqdm class. This one draws nothing and passes the bytes on."""
    from tqdm import tqdm

    class ReportingBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            self.counts_bytes = options.get("unit") == "B"
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.counts_bytes and self.total:
                report(int(self.n), int(self.total))

    return ReportingBar
