"""Fetching a model's files from Hugging Face or ModelScope."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from loguru import logger

from ..errors import EngineError
from ..settings import DEFAULT_MODEL, ModelSource

# Called with the bytes fetched so far and the bytes to fetch.
DownloadProgress = Callable[[int, int], None]

# The hub's second progress bar, which is ignored: it counts bytes transferred, not bytes of the files.
TRANSFER_BAR = "Downloading bytes"

# Weights come as safetensors only, and code is never fetched.
MODEL_FILES = ["*.json", "*.jinja", "*.safetensors"]

# Hugging Face's commits; ModelScope has others. No commit of MinerU2.5's has been tested.
REVISIONS = {DEFAULT_MODEL: "cfc93c2fafd4b19bc7ea2f4206d4579d0ab9de6a"}
MODELSCOPE_OWNERS = {"opendatalab": "OpenDataLab"}  # its cache is filed by this spelling
NOT_FOUND = 404


def cached(
    name: str, source: ModelSource, files: list[str] = MODEL_FILES, revision: str | None = None
) -> Iterator[Path]:
    """The model's folders in the hub's cache, best first. Any may be incomplete. The network is not used."""
    snapshot = _snapshot_download(source)
    names = dict.fromkeys([_name_on(source, name), name])
    for own_name, own_revision in product(names, _revisions(name, source, revision)):
        try:
            folder = snapshot(own_name, revision=own_revision, allow_patterns=files, local_files_only=True)
        except Exception:  # each hub has its own ways to say "not here"
            continue
        yield Path(folder)


def download(
    name: str,
    source: ModelSource,
    files: list[str],
    report: DownloadProgress | None,
    revision: str | None = None,
) -> Path:
    # ModelScope draws its own bars.
    options = {"tqdm_class": _reporting_bar(report)} if source == "huggingface" else {}
    fetch = partial(_snapshot_download(source), _name_on(source, name), allow_patterns=files, **options)
    *pinned, last = _revisions(name, source, revision)
    try:
        for commit in pinned:
            with _unless_missing(name, commit):
                return Path(fetch(revision=commit))
        return Path(fetch(revision=last))
    except Exception as error:  # the hub, its HTTP client and the disk each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise EngineError(
            f"cannot download the model {name} ({cause}); check the name and the network, set HF_ENDPOINT "
            "to a mirror, try another --model-source, or give a folder as --model"
        ) from error


def _name_on(source: ModelSource, name: str) -> str:
    owner, slash, model = name.partition("/")
    return MODELSCOPE_OWNERS.get(owner.lower(), owner) + slash + model if source == "modelscope" else name


def _revisions(name: str, source: ModelSource, given: str | None) -> list[str | None]:
    """In the order to try. None is the main branch, which is all that an older cache or a mirror may have."""
    if not given and source == "huggingface" and name in REVISIONS:
        return [REVISIONS[name], None]
    return [given]


@contextmanager
def _unless_missing(name: str, commit: str | None) -> Iterator[None]:
    """Turns the hub's 404 into a warning."""
    try:
        yield
    except Exception as error:
        responses = (getattr(each, "response", None) for each in (error, error.__cause__))
        if not any(response is not None and response.status_code == NOT_FOUND for response in responses):
            raise
        logger.warning("the hub lacks {} of {}, which was tested; trying its main branch", commit, name)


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
