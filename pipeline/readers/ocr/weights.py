"""Where the OCR's weights come from: its makers' repositories, or a folder. This side loads no network."""

import os
import threading
from pathlib import Path
from typing import NamedTuple

from loguru import logger

from ....vlm_engine import EngineError
from ....vlm_engine.loading import hubs
from ....vlm_engine.settings import ModelSource
from ...options import NO_OCR, OcrSettings

FILES = ["inference.onnx", "inference.yml"]
MAKERS = "PaddlePaddle"
# Hugging Face's commits. The makers' other models have none that was confirmed, and follow their main branch.
REVISIONS = {
    f"{MAKERS}/PP-OCRv6_small_det_onnx": "28fe5895c24fd108c19eb3e8479f4ab385fbfc62",
    f"{MAKERS}/PP-OCRv6_small_rec_onnx": "b8f84f0b80c529de40b4fbb3544b84fa7233a513",
}
HUB_SECONDS = 5.0  # for the hub's first answer, unless the hub's own HF_HUB_ETAG_TIMEOUT is set
# In variables, which hold for every command and in Python.
REMEDY = "set HF_ENDPOINT to a mirror, or PAGELIFT_OCR_MODEL to a folder with det/ and rec/, or to `none`"


class OcrError(Exception):
    """The OCR's weights cannot be had, or do not work."""


class OcrWeights(NamedTuple):
    """Two folders, each with the makers' `FILES`."""

    detector: Path
    recogniser: Path


def find_weights(
    settings: OcrSettings, source: ModelSource, report: hubs.DownloadProgress | None
) -> OcrWeights:
    """Raises `OcrError` if a download fails, and `EngineError` for a folder that holds no model."""
    if settings.is_folder and settings.ocr_language != "default":
        logger.warning(
            "the OCR language {} has no effect on a folder of weights; put that recogniser in its rec/",
            settings.ocr_language,
        )
    if weights := cached_weights(settings, source):
        return weights
    detector, recogniser = (
        _cached(name, source) or _download(name, source, report) for name in _repositories(settings)
    )
    return OcrWeights(detector, recogniser)


def cached_weights(settings: OcrSettings, source: ModelSource) -> OcrWeights | None:
    """None if they must be downloaded. Raises `EngineError` for a folder that holds no model."""
    if settings.is_folder:
        return weights_in(Path(settings.ocr_model))
    detector, recogniser = (_cached(name, source) for name in _repositories(settings))
    return OcrWeights(detector, recogniser) if detector and recogniser else None


def weights_in(folder: Path) -> OcrWeights:
    """Raises `EngineError` if the folder holds no model."""
    folder = folder.expanduser().absolute()
    weights = OcrWeights(folder / "det", folder / "rec")
    if missing := _missing_files(weights.detector) + _missing_files(weights.recogniser):
        raise EngineError(f"the OCR model lacks {missing[0]}; give a folder with det/ and rec/, or `none`")
    return weights


def _repositories(settings: OcrSettings) -> tuple[str, str]:
    """The detector's and the recogniser's."""
    name = settings.ocr_model if "/" in settings.ocr_model else f"{MAKERS}/{settings.ocr_model}"
    recogniser = f"{name}_rec_onnx"
    if settings.ocr_language != "default":
        recogniser = f"{MAKERS}/{settings.ocr_language}_PP-OCRv5_mobile_rec_onnx"
    return f"{name}_det_onnx", recogniser


def _missing_files(folder: Path) -> list[Path]:
    return [folder / name for name in FILES if not (folder / name).is_file()]


def _revision(name: str, source: ModelSource) -> str | None:
    return REVISIONS.get(name) if source == "huggingface" else None


def _cached(name: str, source: ModelSource) -> Path | None:
    try:
        folder = next(hubs.cached(name, source, FILES, _revision(name, source)), None)
    except EngineError:  # the hub's client is not installed, which the download will say
        return None
    return folder if folder and not _missing_files(folder) else None


def _download(name: str, source: ModelSource, report: hubs.DownloadProgress | None) -> Path:
    revision = _revision(name, source)
    try:
        if source == "huggingface":
            _ask_hugging_face(name, revision)
        folder = hubs.download(name, source, FILES, report, revision)
    except Exception as error:  # the hub and its HTTP client each raise their own kinds
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise OcrError(f"{name} cannot be downloaded ({cause})") from error
    if missing := _missing_files(folder):
        raise OcrError(f"{name} has no {missing[0].name}")
    return folder


def _ask_hugging_face(name: str, revision: str | None) -> None:
    """One request with a time limit and no retry. A download would wait for a silent hub without end."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    seconds = float(os.environ.get("HF_HUB_ETAG_TIMEOUT") or HUB_SECONDS)
    get_hf_file_metadata(hf_hub_url(name, FILES[0], revision=revision), timeout=seconds)


class LazyWeights:
    """Found when the first page needs them. A failure is told once, and the VLM then reads scans alone."""

    def __init__(self, settings: OcrSettings, source: ModelSource, report: hubs.DownloadProgress) -> None:
        self._settings = settings
        self._source = source
        self._report = report
        self._lock = threading.RLock()
        self._weights: OcrWeights | None = None
        self._is_off = settings.ocr_model == NO_OCR

    def get(self) -> OcrWeights | None:
        """Raises `EngineError` for a folder that holds no model."""
        with self._lock:
            if not self._is_off and not self._weights:
                try:
                    self._weights = find_weights(self._settings, self._source, self._report)
                except OcrError as error:
                    self.give_up(error)
            return self._weights

    def give_up(self, error: OcrError) -> None:
        with self._lock:
            if not self._is_off:
                logger.warning(
                    "no line OCR, so scans go to the VLM alone, which is slower and less sure: {}; {}",
                    error,
                    REMEDY,
                )
            self._is_off = True
            self._weights = None
