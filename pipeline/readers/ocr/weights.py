"""Where the OCR's weights come from: its makers' repositories, or a folder. This side loads no network."""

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
    if settings.is_folder:
        folder = Path(settings.ocr_model).expanduser().absolute()
        weights = OcrWeights(folder / "det", folder / "rec")
        if missing := [str(file) for part in weights for file in _missing_files(part)]:
            raise EngineError(
                f"the OCR model lacks {missing[0]}; give a folder with det/ and rec/, or `none`"
            )
        return weights
    name = settings.ocr_model if "/" in settings.ocr_model else f"{MAKERS}/{settings.ocr_model}"
    recogniser = f"{name}_rec_onnx"
    if settings.ocr_language != "default":
        recogniser = f"{MAKERS}/{settings.ocr_language}_PP-OCRv5_mobile_rec_onnx"
    return OcrWeights(_from_hub(f"{name}_det_onnx", source, report), _from_hub(recogniser, source, report))


def _missing_files(folder: Path) -> list[Path]:
    return [folder / name for name in FILES if not (folder / name).is_file()]


def _from_hub(name: str, source: ModelSource, report: hubs.DownloadProgress | None) -> Path:
    revision = REVISIONS.get(name) if source == "huggingface" else None
    try:
        folder = hubs.cached(name, source, FILES, revision)
        if not folder or _missing_files(folder):
            folder = hubs.download(name, source, FILES, report, revision)
    except EngineError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise OcrError(f"{name} cannot be downloaded ({cause})") from error
    if missing := _missing_files(folder):
        raise OcrError(f"{name} has no {missing[0].name}")
    return folder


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
                    "no line OCR, so scans go to the VLM alone, which is slower and less sure: {}", error
                )
            self._is_off = True
            self._weights = None
