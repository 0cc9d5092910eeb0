"""The engine, started when the first page needs it, with the protocol that its model speaks."""

import threading
import time

from ...vlm_engine import Engine, EngineError, EngineSettings, open_engine
from ...vlm_engine.loading.checkpoint import refuse_chat_model
from ...vlm_engine.loading.hubs import DownloadProgress
from ...vlm_engine.runtime import profiling
from .protocols.interface import VlmProtocol
from .protocols.registry import protocol_for

RETRY_SECONDS = 30  # after a start that failed, pages fail at once for this long


class LazyEngine:
    def __init__(self, settings: EngineSettings, on_download: DownloadProgress) -> None:
        self._settings = settings
        self._on_download = on_download
        self._starting = threading.Lock()
        self._engine: Engine | None = None
        self._protocol: VlmProtocol | None = None
        self._failure: str | None = None  # not the exception, whose traceback would hold on to pages
        self._retry_at = 0.0
        self._is_closed = False

    def get(self) -> tuple[Engine, VlmProtocol]:
        """Raises `EngineError`. A start that failed is tried again after `RETRY_SECONDS`."""
        with self._starting:
            if not self._engine and not self._is_closed and time.monotonic() >= self._retry_at:
                self._start()
            if self._is_closed:
                self.close()  # it may have been closed while it was starting
                raise EngineError("the parser was closed")
            if not self._engine or not self._protocol:
                raise EngineError(self._failure)
            return self._engine, self._protocol

    @property
    def is_out_of_service(self) -> bool:
        return bool(self._is_closed or self._failure or (self._engine and not self._engine.is_ready))

    def close(self) -> None:
        self._is_closed = True
        if engine := self._engine:
            engine.close()

    @profiling.stage("engine: start")
    def _start(self) -> None:
        try:
            if "model" in self._settings.model_fields_set and not self._settings.engine_url:
                refuse_chat_model(self._settings.model, self._settings.model_source)
            self._engine = open_engine(self._settings, self._on_download)
            self._protocol = protocol_for(self._engine.model_type, self._engine.model_name)
            self._failure = None
        except EngineError as error:
            if self._engine:
                self._engine.close()
            self._engine = None
            self._failure = str(error)
            self._retry_at = time.monotonic() + RETRY_SECONDS
