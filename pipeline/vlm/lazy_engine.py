"""The engine, started when the first page needs it, with the reader that suits its model."""

import importlib
import threading

from ...vlm_engine import Engine, EngineError, EngineSettings, open_engine
from ...vlm_engine.loading.families import FAMILIES
from ...vlm_engine.loading.hubs import DownloadProgress
from ...vlm_engine.runtime import profiling
from .protocols.interface import VlmProtocol


class LazyEngine:
    def __init__(self, settings: EngineSettings, on_download: DownloadProgress) -> None:
        self._settings, self._on_download = settings, on_download
        self._starting = threading.Lock()
        self._engine: Engine | None = None
        self._failure: EngineError | None = None

    def get(self) -> tuple[Engine, VlmProtocol]:
        """Raises `EngineError`. A start that failed is not tried again for every page."""
        with self._starting:
            if not self._engine and not self._failure:
                try:
                    with profiling.stage("engine: start"):
                        self._engine = open_engine(self._settings, self._on_download)
                except EngineError as error:
                    self._failure = error
        if self._failure:
            self.close()  # it may have been closed while it was starting
            raise self._failure
        assert self._engine
        return self._engine, _reader_for(self._engine.model_type)

    @property
    def is_out_of_service(self) -> bool:
        return bool(self._failure or (self._engine and not self._engine.is_ready))

    def close(self) -> None:
        self._failure = self._failure or EngineError("the parser was closed")
        if self._engine:
            self._engine.close()


def _reader_for(model_type: str) -> VlmProtocol:
    """Each protocol has a folder of its name, whose `reader.py` has its `READER`."""
    reader: VlmProtocol = importlib.import_module(
        f".protocols.{FAMILIES[model_type].protocol}.protocol", __package__
    ).READER
    return reader
