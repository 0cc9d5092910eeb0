"""The engine's figures for Prometheus."""

import time
from concurrent.futures import Future

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from ...vlm_engine import Answer, LocalEngine

LATENCY_BUCKETS = (0.1, 0.5, 1, 5, 15, 60, 300, 1200)  # seconds
STATUS_HELP = {
    "ready_replicas": "Replicas that take requests",
    "waiting_requests": "Requests that no replica has room for yet",
    "running_requests": "Requests on a replica",
    "used_blocks": "KV cache blocks in use",
    "total_blocks": "KV cache blocks",
    "restarts": "Workers replaced since the start",
}


class EngineMetrics:
    def __init__(self, engine: LocalEngine) -> None:
        self._engine = engine
        self._registry = CollectorRegistry()
        registry = self._registry
        self._requests = Counter(
            "pagelift_engine_requests", "Requests that have ended", ["outcome"], registry=registry
        )
        self._tokens = Counter(
            "pagelift_engine_tokens", "Tokens of answered requests", ["kind"], registry=registry
        )
        self._seconds = Histogram(
            "pagelift_engine_request_seconds", "Time to answer", buckets=LATENCY_BUCKETS, registry=registry
        )
        self._gauges = {
            name: Gauge(f"pagelift_engine_{name}", text, registry=registry)
            for name, text in STATUS_HELP.items()
        }

    def watch(self, future: Future[Answer]) -> None:
        start = time.monotonic()
        future.add_done_callback(lambda _: self._record(future, time.monotonic() - start))

    def exposition(self) -> bytes:
        for name, value in self._engine.status()._asdict().items():
            self._gauges[name].set(value)
        return generate_latest(self._registry)

    def _record(self, future: Future[Answer], seconds: float) -> None:
        if future.cancelled() or future.exception():
            self._requests.labels("cancelled" if future.cancelled() else "error").inc()
            return
        answer = future.result()
        self._requests.labels(answer.finish_reason).inc()
        self._tokens.labels("prompt").inc(answer.prompt_tokens)
        self._tokens.labels("answer").inc(len(answer.tokens))
        self._seconds.observe(seconds)
