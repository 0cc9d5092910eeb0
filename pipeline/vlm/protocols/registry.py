"""Which protocol a model speaks. An architecture does not decide that: its training does."""

from typing import NamedTuple

from loguru import logger

from ....vlm_engine import EngineError
from .granite.protocol import GraniteProtocol
from .interface import VlmProtocol
from .mineru.protocol import MineruProtocol
from .paddle.protocol import PaddleProtocol


class Entry(NamedTuple):
    title: str
    architecture: str  # the `model_type` in its config
    name_part: str  # in the name or the folder of a model that was trained on it
    protocol: VlmProtocol


PROTOCOLS = (
    Entry("granite-docling", "idefics3", "docling", GraniteProtocol()),
    Entry("MinerU2.5", "qwen2_vl", "mineru", MineruProtocol()),
    Entry("PaddleOCR-VL", "paddleocr_vl", "paddleocr", PaddleProtocol()),
)


def protocol_for(architecture: str, model_name: str) -> VlmProtocol:
    """A fine-tune may have any name, so it gets its architecture's first protocol. Raises `EngineError`."""
    candidates = [entry for entry in PROTOCOLS if entry.architecture == architecture]
    if not candidates:
        known = " or ".join(entry.title for entry in PROTOCOLS)
        raise EngineError(f"{model_name} is not a document model; use {known}")
    for entry in candidates:
        if entry.name_part in model_name.lower():
            return entry.protocol
    assumed = candidates[0]
    logger.warning(
        "{} gets the prompts of {}, which suit only a model trained on them", model_name, assumed.title
    )
    return assumed.protocol
