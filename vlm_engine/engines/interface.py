"""What a caller needs of an engine, wherever it runs."""

from concurrent.futures import Future
from typing import Protocol

from ..loading.hubs import DownloadProgress
from ..messages import Answer, Request
from ..settings import EngineSettings
from .local import LocalEngine


class Engine(Protocol):
    model_name: str  # the hub name or the folder; for a remote engine, the name that it is served under
    model_type: str  # the architecture, as `config.json` names it

    @property
    def description(self) -> str:
        """The model and where it runs, for a person."""

    @property
    def is_ready(self) -> bool:
        """Whether it could take a request now, as far as is known."""

    def submit(self, request: Request) -> Future[Answer]:
        """Any thread may call this. The future raises `RequestError` or `EngineError` if it has no answer."""

    def close(self) -> None: ...


def open_engine(settings: EngineSettings, on_download: DownloadProgress | None = None) -> Engine:
    if settings.engine_url:
        from .remote import RemoteEngine  # its HTTP client is slow to import

        return RemoteEngine(settings)
    return LocalEngine(settings, on_download)
