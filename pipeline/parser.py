"""The way of a file: open it, stream its pages through a bounded window, then run the passes."""

import os
import weakref
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import Self, get_args

from ..vlm_engine import EngineSettings
from .assembly import assemble
from .document import Document
from .extraction.lazy_engine import LazyEngine
from .extraction.page import PageResult, extract_page
from .inputs import Input, InputError, identify
from .page_ranges import parse_ranges, select_pages
from .pages.pool import PageWorkers
from .pages.survey import Mode, UnreadableError
from .progress import Progress

# Pages in flight, over all documents: enough to keep the engine's batches full, and a bound on memory.
WINDOW = 16


class Parser:
    """Parses files, and keeps its workers between them. They start when first needed.

    `model` is short for the setting of that name in `engine`.
    """

    def __init__(
        self,
        *,
        mode: Mode = "auto",
        model: str | os.PathLike[str] | None = None,
        engine: EngineSettings | None = None,
        progress: Progress | None = None,
    ) -> None:
        if mode not in get_args(Mode):
            raise ValueError(f"mode must be one of {', '.join(get_args(Mode))}, not {mode!r}")
        self._mode, self._progress = mode, progress or Progress()
        settings = engine or EngineSettings()
        if model:
            settings = settings.model_copy(update={"model": os.fspath(model)})
        self._engine = LazyEngine(settings, self._progress.model_download)
        self._workers = PageWorkers()
        self._document_threads = ThreadPoolExecutor(WINDOW, "pagelift-document")
        self._page_threads = ThreadPoolExecutor(WINDOW, "pagelift-page")
        self._stop_workers = weakref.finalize(self, _stop, self._engine, self._workers)

    def parse(
        self, path: str | os.PathLike[str], *, pages: str | None = None, password: str | None = None
    ) -> Document:
        """Parse a PDF or an image. `pages` is a selection such as "1-5,8".

        Raises `InputError` for a file that cannot be opened, and `EngineError` if the model is needed and
        cannot run. A page that cannot be read raises nothing: see `Document.status`.
        """
        return self.submit(path, pages=pages, password=password).result()

    def submit(
        self, path: str | os.PathLike[str], *, pages: str | None = None, password: str | None = None
    ) -> Future[Document]:
        """`parse` without waiting. Documents in flight together share the engine's batches."""
        if not self._stop_workers.alive:
            raise RuntimeError("this Parser is closed; make a new one")
        return self._document_threads.submit(self._parse, Path(path), parse_ranges(pages), password)

    def close(self) -> None:
        """Stop the workers. What is still in flight fails."""
        self._stop_workers()
        self._document_threads.shutdown(wait=False, cancel_futures=True)
        self._page_threads.shutdown(wait=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _parse(self, path: Path, ranges: list[range], password: str | None) -> Document:
        source = identify(path, password)
        try:
            description = self._workers.describe(source)
        except UnreadableError as error:
            raise InputError(path, str(error)) from None
        if not (numbers := select_pages(ranges, description.page_count)):
            raise InputError(path, f"the last page is {description.page_count}; select pages up to there")
        return assemble(path, description, self._read_pages(path, source, numbers))

    def _read_pages(self, path: Path, source: Input, numbers: list[int]) -> list[PageResult]:
        """A document queues a window's worth at a time, so a short one never waits for all of a long one."""
        results: list[PageResult] = []
        unstarted, running = iter(numbers), set[Future[PageResult]]()
        self._progress.pages_done(path, 0, len(numbers))
        while len(results) < len(numbers):
            for number in islice(unstarted, WINDOW - len(running)):
                running.add(self._page_threads.submit(self._read_page, source, number))
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for future in finished:
                results.append(future.result())
                self._progress.pages_done(path, len(results), len(numbers))
        return sorted(results, key=lambda result: result.page.number)

    def _read_page(self, source: Input, number: int) -> PageResult:
        return extract_page(self._workers.survey(source, number, self._mode), self._engine)


def _stop(engine: LazyEngine, workers: PageWorkers) -> None:
    workers.close()
    engine.close()


def parse(
    path: str | os.PathLike[str],
    *,
    mode: Mode = "auto",
    pages: str | None = None,
    password: str | None = None,
    model: str | os.PathLike[str] | None = None,
    engine: EngineSettings | None = None,
) -> Document:
    """Parse one file with a `Parser` of its own. For several files, keep a `Parser`."""
    with Parser(mode=mode, model=model, engine=engine) as parser:
        return parser.parse(path, pages=pages, password=password)
