"""Running the real model on one device: whether it reads as the CPU does in float32, and how fast."""

import time
from difflib import SequenceMatcher
from typing import NamedTuple

from ..known_text import line_request, page_request
from ..loading.hubs import DownloadProgress
from ..settings import EngineSettings
from .local import LocalEngine

ACCELERATOR_PAGES, CPU_PAGES = 32, 2


class Certificate(NamedTuple):
    similarity: float  # of its reading of a line to the reference
    pages_per_second: float
    tokens_per_second: float
    left_out: list[str]  # fused operators, or graphs, that failed their check


def reference_reading(settings: EngineSettings, on_download: DownloadProgress | None = None) -> str:
    exact = EngineSettings(
        **settings.model_dump(include={"model", "model_source", "lora", "self_check"}),
        devices="cpu",
        dtype="float32",
        data_parallel_size=1,
        gpu_memory_utilization=None,
    )
    with LocalEngine(exact, on_download) as engine:
        return engine.submit(line_request(engine.model_type)).result().text


def certify(settings: EngineSettings, device: str, reference: str) -> Certificate:
    """Raises `EngineError` or `RequestError`."""
    with LocalEngine(settings.model_copy(update={"devices": device, "data_parallel_size": 1})) as engine:
        reading = engine.submit(line_request(engine.model_type)).result().text
        request, pages = page_request(engine.model_type), CPU_PAGES if device == "cpu" else ACCELERATOR_PAGES
        start = time.perf_counter()
        tokens = sum(len(future.result().tokens) for future in [engine.submit(request) for _ in range(pages)])
        seconds = time.perf_counter() - start
    similarity = SequenceMatcher(None, reading, reference, autojunk=False).ratio()
    return Certificate(similarity, pages / seconds, tokens / seconds, engine.left_out)
