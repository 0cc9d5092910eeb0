"""`pagelift download`: fetch weights for offline use."""

from typing import Annotated

import typer
from loguru import logger

from ...pipeline.options import NO_OCR, OcrSettings
from ...pipeline.readers.ocr.weights import REMEDY, OcrError, find_weights
from ...vlm_engine import EngineError, EngineSettings
from ...vlm_engine.hardware.devices import backend_for, suited
from ...vlm_engine.loading.checkpoint import find_model
from ...vlm_engine.loading.hubs import DownloadProgress
from ...vlm_engine.settings import ModelSource
from .option_groups import checked, usable_ocr, with_ocr_options
from .servers import starting


@with_ocr_options
def download(
    model: Annotated[
        str | None, typer.Argument(help="A model's name; if none, this machine's default and the OCR.")
    ] = None,
    model_source: Annotated[ModelSource | None, typer.Option(help="The hub to download from.")] = None,
    *,
    ocr: OcrSettings,
) -> None:
    """Fetch a model's weights and the OCR's for offline use, and print the model's folder."""
    settings = checked(EngineSettings, {"model": model, "model_source": model_source})
    ocr = usable_ocr(ocr)
    wants_ocr = not model or bool(ocr.model_fields_set)
    with starting() as display:
        settings = suited(settings, backend_for(settings))
        folder = find_model(settings.model, settings.model_source, display.model_download)
        if wants_ocr and ocr.ocr_model != NO_OCR:
            _fetch_ocr(ocr, settings.model_source, display.model_download)
    typer.echo(folder)


def _fetch_ocr(ocr: OcrSettings, source: ModelSource, report: DownloadProgress) -> None:
    """Raises `EngineError` only for weights that the user chose: without the default ones, the VLM reads."""
    try:
        weights = find_weights(ocr, source, report)
    except OcrError as error:
        if ocr.choices:
            remedy = "check --ocr-model and the network, or set HF_ENDPOINT to a mirror"
            raise EngineError(f"{error}; {remedy}") from error
        logger.warning("no line OCR, so scans will go to the VLM alone: {}; {}", error, REMEDY)
    else:
        logger.info("the OCR's weights are in {} and {}", *weights)
