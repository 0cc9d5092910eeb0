"""The way of a file: open it, stream its pages through a bounded window, then run the passes."""

import contextlib
import copy
import os
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self, TypeVar, get_args

from ..vlm_engine import EngineSettings
from .assembly import assemble
from .document import Document
from .errand import Errand
from .extraction.lazy_engine import LazyEngine
from .extraction.page import PageResult, extract_page
from .inputs import Input, InputError, identify
from .page_ranges import parse_ranges, selected_in
from .pages.pool import PageWorkers
from .pages.survey import Layout, Mode, UnreadableError
from .progress import Progress

# Pages in flight, over all documents: enough to keep the engine's batches full, and a bound on memory.
WINDOW = 16

Choice = TypeVar("Choice", bound=str)
OnPage = Callable[[Document], None]


class _Order(NamedTuple):
    path: Path
    ranges: list[range]
    password: str | None
    mode: Mode
    on_page: OnPage | None
    document: Future[Document]


class Parser:
    """Parses files, and keeps its workers between them. They start when first needed.

    `model` is short for the setting of that name in `engine`.
    """

    def __init__(
        self,
        *,
        mode: Mode = "auto",
        layout: Layout = "auto",
        model: str | os.PathLike[str] | None = None,
        engine: EngineSettings | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._mode, self._progress = _checked("mode", mode, Mode), progress or Progress()
        self._layout = _checked("layout", layout, Layout)
        settings = engine or EngineSettings()
        if model:
            settings = settings.model_copy(update={"model": os.fspath(model)})
        self._engine = LazyEngine(settings, self._progress.model_download)
        self._workers = PageWorkers()
        self._document_threads = ThreadPoolExecutor(WINDOW, "pagelift-document")
        # A newcomer starts at once, while the others' pages run down to their smaller shares.
        self._page_threads = ThreadPoolExecutor(2 * WINDOW, "pagelift-page")
        self._readers: set[Future[Document]] = set()
        self._turn = 0  # the one being served, near enough; a race on it costs a page its place, no more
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
        self,
        path: str | os.PathLike[str],
        *,
        pages: str | None = None,
        password: str | None = None,
        mode: Mode | None = None,
        on_page: OnPage | None = None,
    ) -> Future[Document]:
        """`parse` without waiting. Documents in flight share the workers fairly. Cancelling stops the work.

        `mode` overrides the parser's. `on_page` is given each page as it ends, as a document of that one
        page, which is provisional: headings, furniture and joins are settled over the whole.
        """
        if not self._stop_workers.alive:
            raise RuntimeError("this Parser is closed; make a new one")
        order = _Order(
            Path(path),
            parse_ranges(pages),
            password,
            _checked("mode", mode or self._mode, Mode),
            on_page,
            Future(),
        )
        running = self._document_threads.submit(self._parse, order)
        running.add_done_callback(lambda _: _pass_on(running, order.document))
        return order.document

    def start(self) -> str | None:
        """Start the engine, then the page workers, now and not on demand. Says what runs where.

        In `text` mode there is no engine. Raises `EngineError`.
        """
        description = None if self._mode == "text" else self._engine.get()[0].description
        self._workers.start()
        return description

    @property
    def is_healthy(self) -> bool:
        """False while an engine that was started has no worker to take a request."""
        return not self._engine.is_out_of_service

    def close(self) -> None:
        """Stop the workers. What is still in flight fails."""
        self._stop_workers()
        self._document_threads.shutdown(wait=False, cancel_futures=True)
        self._page_threads.shutdown(wait=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _parse(self, order: _Order) -> Document:
        errand = Errand(self._turn, order.document)
        errand.check()
        source = identify(order.path, order.password)
        try:
            description = self._workers.describe(source, errand)
        except UnreadableError as error:
            raise InputError(order.path, str(error)) from None
        numbers = selected_in(order.path, order.ranges, description.page_count)
        results = []
        self._progress.pages_done(order.path, 0, len(numbers))
        for result in self._read_pages(order, source, numbers):
            results.append(result)
            self._progress.pages_done(order.path, len(results), len(numbers))
            if order.on_page:
                order.on_page(assemble(order.path, description, [copy.deepcopy(result)], is_final=False))
        return assemble(order.path, description, sorted(results, key=lambda result: result.page.number))

    def _read_pages(self, order: _Order, source: Input, numbers: list[int]) -> Iterator[PageResult]:
        """Fair queueing: a document's turns count on from the one being served, so a newcomer goes early."""
        unstarted, running, turn = iter(numbers), set[Future[PageResult]](), 0
        self._readers.add(order.document)
        try:
            while True:
                share = max(1, WINDOW // len(self._readers))
                for number in islice(unstarted, max(0, share - len(running))):
                    turn = max(turn, self._turn) + 1
                    errand = Errand(turn, order.document)
                    running.add(
                        self._page_threads.submit(self._read_page, source, number, order.mode, errand)
                    )
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        finally:
            self._readers.remove(order.document)

    def _read_page(self, source: Input, number: int, mode: Mode, errand: Errand) -> PageResult:
        result = extract_page(
            self._workers.survey(source, number, mode, self._layout, errand), self._engine, errand
        )
        self._turn = min(self._turn + 1, max(self._turn, errand.turn))
        return result


def _checked(name: str, value: Choice, choices: object) -> Choice:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return value


def _pass_on(running: Future[Document], wanted: Future[Document]) -> None:
    """The caller's future is never marked as running, since one that runs cannot be cancelled."""
    with contextlib.suppress(InvalidStateError):
        if running.cancelled():
            wanted.cancel()
        elif error := running.exception():
            wanted.set_exception(error)
        else:
            wanted.set_result(running.result())
    if wanted.cancelled():
        wanted.set_running_or_notify_cancel()  # `wait` and `as_completed` hear of it only by this


def _stop(engine: LazyEngine, workers: PageWorkers) -> None:
    workers.close()
    engine.close()


def parse(
    path: str | os.PathLike[str],
    *,
    mode: Mode = "auto",
    layout: Layout = "auto",
    pages: str | None = None,
    password: str | None = None,
    model: str | os.PathLike[str] | None = None,
    engine: EngineSettings | None = None,
) -> Document:
    """Parse one file with a `Parser` of its own. For several files, keep a `Parser`."""
    with Parser(mode=mode, layout=layout, model=model, engine=engine) as parser:
        return parser.parse(path, pages=pages, password=password)
