"""Fetching a model's files from Hugging Face or ModelScope."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import EngineError
from ..settings import ModelSource

# Called with the bytes fetched so far and the bytes to fetch.
DownloadProgress = Callable[[int, int], None]

# The hub's second progress bar, which is ignored: it counts bytes transferred, not bytes of the files.
TRANSFER_BAR = "Downloading bytes"

# Weights come as safetensors only, and code is never fetched.
MODEL_FILES = ["*.json", "*.jinja", "*.safetensors"]


def cached(
    name: str, source: ModelSource, files: list[str] = MODEL_FILES, revision: str | None = None
) -> Path | None:
    """The model's folder in the hub's cache, which may be incomplete. The network is not used."""
    snapshot = _snapshot_download(source)
    try:
        return Path(snapshot(name, revision=revision, allow_patterns=files, local_files_only=True))
    except Exception:  # each hub has its own ways to say "not here"
        return None


def download(
    name: str,
    source: ModelSource,
    files: list[str],
    report: DownloadProgress | None,
    revision: str | None = None,
) -> Path:
    snapshot = _snapshot_download(source)
    # ModelScope draws its own bars.
    options = {"tqdm_class": _reporting_bar(report)} if source == "huggingface" else {}
    try:
        return Path(snapshot(name, revision=revision, allow_patterns=files, **options))
    except Exception as error:  # the hub, its HTTP client and the disk each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise EngineError(
            f"cannot download the model {name} ({cause}); check the name and the network, set HF_ENDPOINT "
            "to a mirror, try another --model-source, or give a folder as --model"
        ) from error


def _snapshot_download(source: ModelSource) -> Callable[..., Any]:
    if source == "huggingface":
        import huggingface_hub

        return huggingface_hub.snapshot_download
    try:
        import modelscope
    except ImportError:
        raise EngineError("--model-source modelscope needs its client; run pip install modelscope") from None
    return modelscope.snapshot_download  # type: ignore[no-any-return]


def _reporting_bar(report: DownloadProgress | None) -> Any:
    """The hub reports progress only to a tqdm class. This one draws nothing and passes the bytes on."""
    from tqdm import tqdm

    class ReportingBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            self.counts_bytes = options.get("unit") == "B" and options.get("desc") != TRANSFER_BAR
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if report and self.counts_bytes and self.total:
                report(int(self.n), int(self.total))

    return ReportingBar
