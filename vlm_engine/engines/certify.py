"""`pagelift doctor --full`: run the real model on one device, compare it with the CPU, and time it."""

import time
from difflib import SequenceMatcher
from typing import NamedTuple

from ..known_text import line_request, page_request
from ..loading.hubs import DownloadProgress
from ..settings import EngineSettings
from .local import LocalEngine

ACCELERATOR_PAGES = 32
CPU_PAGES = 2


class Certificate(NamedTuple):
    similarity: float  # between the device's reading of the known line and the reference, from 0 to 1
    pages_per_second: float
    tokens_per_second: float
    left_out: list[str]  # fused operators, or graphs, that failed their check


def reference_reading(settings: EngineSettings, on_download: DownloadProgress | None = None) -> str:
    """The known line as the model reads it on the CPU in float32."""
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
    """Compare the device's reading with `reference`, and time it. Raises `EngineError` or `RequestError`."""
    with LocalEngine(settings.model_copy(update={"devices": device, "data_parallel_size": 1})) as engine:
        reading = engine.submit(line_request(engine.model_type)).result().text
        request = page_request(engine.model_type)
        pages = CPU_PAGES if device == "cpu" else ACCELERATOR_PAGES
        start = time.perf_counter()
        futures = [engine.submit(request) for _ in range(pages)]
        tokens = sum(len(future.result().tokens) for future in futures)
        seconds = time.perf_counter() - start
    similarity = SequenceMatcher(None, reading, reference, autojunk=False).ratio()
    return Certificate(similarity, pages / seconds, tokens / seconds, engine.left_out)
