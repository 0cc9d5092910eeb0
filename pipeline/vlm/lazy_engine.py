"""The engine, started when the first page needs it, with the protocol that its model speaks."""

import threading

from ...vlm_engine import Engine, EngineError, EngineSettings, open_engine
from ...vlm_engine.loading.hubs import DownloadProgress
from ...vlm_engine.runtime import profiling
from .protocols.interface import VlmProtocol
from .protocols.registry import protocol_for


class LazyEngine:
    def __init__(self, settings: EngineSettings, on_download: DownloadProgress) -> None:
        self._settings = settings
        self._on_download = on_download
        self._starting = threading.Lock()
        self._engine: Engine | None = None
        self._protocol: VlmProtocol | None = None
        self._failure: EngineError | None = None

    def get(self) -> tuple[Engine, VlmProtocol]:
        """Raises `EngineError`. A start that failed is not tried again for every page."""
        with self._starting:
            if not self._engine and not self._failure:
                self._start()
        if self._failure:
            self.close()  # it may have been closed while it was starting
            raise self._failure
        assert self._engine and self._protocol
        return self._engine, self._protocol

    @property
    def is_out_of_service(self) -> bool:
        return bool(self._failure or (self._engine and not self._engine.is_ready))

    def close(self) -> None:
        self._failure = self._failure or EngineError("the parser was closed")
        if self._engine:
            self._engine.close()

    @profiling.stage("engine: start")
    def _start(self) -> None:
        try:
            self._engine = open_engine(self._settings, self._on_download)
            self._protocol = protocol_for(self._engine.model_type, self._engine.model_name)
        except EngineError as error:
            self._failure = error
