"""The engine, started when the first page needs it, with the reader that suits its model."""

import threading
from collections.abc import Callable

from ...vlm_engine import Engine, EngineError, EngineSettings, open_engine, tally
from ...vlm_engine.hubs import DownloadProgress
from .granite import GraniteReader
from .mineru import MineruReader
from .reader import Reader

READERS: dict[str, Callable[[], Reader]] = {"idefics3": GraniteReader, "qwen2_vl": MineruReader}


class LazyEngine:
    def __init__(self, settings: EngineSettings, on_download: DownloadProgress) -> None:
        self._settings, self._on_download = settings, on_download
        self._starting = threading.Lock()
        self._engine: Engine | None = None
        self._failure: EngineError | None = None

    def get(self) -> tuple[Engine, Reader]:
        """Raises `EngineError`. A start that failed is not tried again for every page."""
        with self._starting:
            if not self._engine and not self._failure:
                try:
                    with tally.stage("engine: start"):
                        self._engine = open_engine(self._settings, self._on_download)
                except EngineError as error:
                    self._failure = error
        if self._failure:
            self.close()  # it may have been closed while it was starting
            raise self._failure
        assert self._engine
        return self._engine, READERS[self._engine.model_type]()

    @property
    def is_out_of_service(self) -> bool:
        return bool(self._failure or (self._engine and not self._engine.is_ready))

    def close(self) -> None:
        self._failure = self._failure or EngineError("the parser was closed")
        if self._engine:
            self._engine.close()
