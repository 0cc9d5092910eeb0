"""The way of a file: open it, stream its pages through a bounded window, then run the passes."""

import contextlib
import os
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Future,
    InvalidStateError,
    ThreadPoolExecutor,
    wait,
)
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from ..vlm_engine import EngineError, EngineSettings
from ..vlm_engine.hardware.backends import CPU
from ..vlm_engine.hardware.cores import core_budget
from ..vlm_engine.hardware.devices import backend_of_kind
from .assembly import assemble
from .document.errors import InputError
from .document.findings import Finding, FindingCode
from .document.image_store import ImageStore
from .document.page_result import PageResult
from .extraction import extract_page
from .given_file import File, GivenFile
from .limits import MEGA, Limits
from .options import Layout, Mode, OcrSettings, ReadOptions, checked
from .page_ranges import parse_ranges, selected_in
from .progress import Progress
from .readers.ocr.weights import LazyWeights
from .result import Document
from .routing.analysis import PageAnalysis
from .runtime.checkpoint import Checkpoint
from .runtime.contents import Contents
from .runtime.faults import Fault
from .runtime.fingerprint import file_digest, fingerprint
from .runtime.pool import MAX_WORKERS, PageWorkers
from .runtime.scheduling import PageTask
from .vlm.lazy_engine import LazyEngine

# Pages in flight, over all documents: enough to keep the engine's batches full, and a bound on memory.
WINDOW = 16
ACCELERATOR_WINDOW = 128

OnPage = Callable[[Document], None]


class _Request(NamedTuple):
    file: GivenFile
    ranges: list[range]
    password: str | None
    mode: Mode
    word_boxes: bool
    on_page: OnPage | None
    journal: Path | None
    document: Future[Document]


class Parser:
    """Parses files, and keeps its workers between them. They start when first needed.

    `model` is short for the setting of that name in `engine`. With `word_boxes`, each page keeps its `lines`.
    """

    def __init__(
        self,
        *,
        mode: Mode = "auto",
        layout: Layout = "auto",
        model: str | os.PathLike[str] | None = None,
        engine: EngineSettings | None = None,
        limits: Limits | None = None,
        progress: Progress | None = None,
        ocr: OcrSettings | None = None,
        word_boxes: bool = False,
    ) -> None:
        self._word_boxes = word_boxes
        self._mode = checked("mode", mode, Mode)
        self._progress = progress or Progress()
        self._layout = checked("layout", layout, Layout)
        settings = engine or EngineSettings()
        if model:
            settings = settings.model_copy(update={"model": os.fspath(model)})
        self._settings = settings
        self._limits = limits or Limits()
        self._window = window_for(mode, settings)
        self._engine = LazyEngine(settings, self._progress.model_download)
        self._ocr = ocr or OcrSettings()
        self._ocr_weights = LazyWeights(self._ocr, settings.model_source, self._progress.model_download)
        self._workers = PageWorkers(self._limits, ocr=self._ocr_weights)
        self._document_threads = ThreadPoolExecutor(self._window, "pagelift-document")
        # A newcomer starts at once, while the others' pages run down to their smaller shares.
        self._page_threads = ThreadPoolExecutor(2 * self._window, "pagelift-page")
        self._in_flight: set[Future[Document]] = set()
        # About the priority of the page being served. A race on it costs a page its place, no more.
        self._virtual_time = 0
        self._stop_workers = weakref.finalize(self, _stop, self._engine, self._workers)

    def parse(
        self, path: File, *, name: str | None = None, pages: str | None = None, password: str | None = None
    ) -> Document:
        """Parse a file of any format that is read. `pages` is a selection such as "1-5,8".

        `path` may also be bytes or an open binary file, which is left open. `name` is what to call it.

        Raises `InputError` for a file that cannot be opened, and `EngineError` if the model is needed and
        cannot run. A page that cannot be read raises nothing: see `Document.status`.
        """
        return self.submit(path, name=name, pages=pages, password=password).result()

    async def parse_async(
        self, path: File, *, name: str | None = None, pages: str | None = None, password: str | None = None
    ) -> Document:
        """`parse`, without blocking the event loop. Cancelling the task stops the work."""
        import asyncio  # slow to import, and already there for any caller

        submit = partial(self.submit, path, name=name, pages=pages, password=password)
        if isinstance(path, str | os.PathLike):
            return await asyncio.wrap_future(submit())
        copying = asyncio.get_running_loop().run_in_executor(None, submit)
        try:
            document = await asyncio.shield(copying)
        except asyncio.CancelledError:
            copying.add_done_callback(lambda done: done.exception() or done.result().cancel())
            raise
        return await asyncio.wrap_future(document)

    def submit(
        self,
        path: File,
        *,
        name: str | None = None,
        pages: str | None = None,
        password: str | None = None,
        mode: Mode | None = None,
        word_boxes: bool = False,
        on_page: OnPage | None = None,
        journal: str | os.PathLike[str] | None = None,
    ) -> Future[Document]:
        """`parse` without waiting. Documents in flight share the workers fairly. Cancelling stops the work.

        `mode` overrides the parser's, and `word_boxes` adds to its. `on_page` is given each page as it ends,
        as a document of that one page, which is provisional: headings, furniture and joins are settled over
        the whole.

        A document's pages are kept in the file `journal` as they end, and those found there are not
        read again. Delete it once the document is saved.
        """
        if not self._stop_workers.alive:
            raise RuntimeError("this Parser is closed; make a new one")
        mode = checked("mode", mode or self._mode, Mode)
        kept_in = Path(journal) if journal else None
        ranges = parse_ranges(pages)
        file = GivenFile(path, name, self._limits.max_file_mb * MEGA)
        word_boxes = word_boxes or self._word_boxes
        request = _Request(file, ranges, password, mode, word_boxes, on_page, kept_in, Future())
        running = self._document_threads.submit(self._parse, request)
        running.add_done_callback(lambda _: file.remove())
        running.add_done_callback(lambda _: _pass_on(running, request.document))
        return request.document

    def start(self) -> str | None:
        """Start the engine, then the page workers, now and not on demand. Says what runs where.

        In `text` mode there is no engine. Raises `EngineError`.
        """
        description = None if self._mode == "text" else self._engine.get()[0].description
        if self._mode != "text":
            self._ocr_weights.get()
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

    def _parse(self, request: _Request) -> Document:
        task = PageTask(self._virtual_time, request.document)
        task.raise_if_cancelled()
        try:
            with self._workers.opened(task, request.file.path, request.password) as contents:
                return self._read_document(request, contents, task)
        except InputError as error:
            raise InputError(request.file.shown_path, error.cause, error.code) from None

    def _read_document(self, request: _Request, contents: Contents, task: PageTask) -> Document:
        info = contents.info
        path = request.file.shown_path
        numbers = selected_in(path, request.ranges, info.page_count, self._limits.max_pages)
        sha256 = file_digest(request.file.path)
        task.raise_if_cancelled()  # before a journal is made in a folder that may have been removed
        results: list[PageResult] = []
        images = ImageStore()
        self._progress.pages_done(path, 0, len(numbers))
        for result in self._restore_or_read(request, contents, numbers, sha256):
            self._progress.pages_done(path, len(results) + 1, len(numbers))
            if request.on_page:
                request.on_page(assemble(path, info, [result.copied()], result.images, sha256))
            images.add(result.images)
            results.append(replace(result, images={}))
        results.sort(key=lambda result: result.page.number)
        return assemble(path, info, results, images, sha256)

    def _restore_or_read(
        self, request: _Request, contents: Contents, numbers: list[int], sha256: str
    ) -> Iterator[PageResult]:
        if not request.journal or len(numbers) == 1:
            yield from self._read_pages(request, contents, numbers)
            return
        # Under other limits other attachments may open, and the pages then have other numbers.
        choices = [request.mode, self._layout, *self._ocr.choices, *contents.info.attachments]
        if request.word_boxes:
            choices.append("word_boxes")
        journal = Checkpoint(request.journal, fingerprint(self._settings, sha256, *choices))
        missing = set(numbers)
        for result in journal.restore():
            if result.page.number in missing:
                missing.remove(result.page.number)
                yield result
        for result in self._read_pages(request, contents, sorted(missing)):
            journal.keep(result)
            yield result

    def _read_pages(self, request: _Request, contents: Contents, numbers: list[int]) -> Iterator[PageResult]:
        """Fair queueing: priorities count on from the page being served, so a new document goes early."""
        unstarted = iter(numbers)
        running: set[Future[PageResult]] = set()
        priority = 0
        self._in_flight.add(request.document)
        try:
            while True:
                share = max(1, self._window // len(self._in_flight))
                for number in islice(unstarted, max(0, share - len(running))):
                    priority = max(priority, self._virtual_time) + 1
                    task = PageTask(priority, request.document)
                    running.add(self._page_threads.submit(self._read_page, contents, number, request, task))
                if not running:
                    return
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in finished)
        finally:
            self._in_flight.remove(request.document)

    def _read_page(self, contents: Contents, number: int, request: _Request, task: PageTask) -> PageResult:
        prefers_vlm = request.mode != "text" and is_accelerated(self._settings)
        options = ReadOptions(request.mode, self._layout, prefers_vlm, request.word_boxes)
        analysis = self._workers.analyse(contents.source_of(number), number, options, task)
        for finding in contents.findings_on(number):
            analysis.page.add_finding(finding)
        try:
            result = extract_page(analysis, self._engine, task)
        except (EngineError, CancelledError):
            raise
        except Exception as error:  # a fault of ours on one page must not cost the others
            fault = Fault.bug(error)
            fault.log(contents.source.path)
            finding = Finding.of(FindingCode.INTERNAL_ERROR, fault.cause)
            result = extract_page(PageAnalysis.unread(number, finding), self._engine)
        self._virtual_time = min(self._virtual_time + 1, max(self._virtual_time, task.priority))
        return result


def window_for(mode: Mode, settings: EngineSettings) -> int:
    if mode != "text" and is_accelerated(settings):
        return ACCELERATOR_WINDOW
    return max(
        WINDOW,
        2 * min(MAX_WORKERS, core_budget()),
        settings.max_num_seqs * (settings.data_parallel_size or 1),
    )


def is_accelerated(settings: EngineSettings) -> bool:
    """A remote engine is taken to be."""
    return bool(settings.engine_url) or backend_of_kind(settings) is not CPU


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
    path: File,
    *,
    name: str | None = None,
    mode: Mode = "auto",
    layout: Layout = "auto",
    pages: str | None = None,
    password: str | None = None,
    model: str | os.PathLike[str] | None = None,
    engine: EngineSettings | None = None,
    limits: Limits | None = None,
    ocr: OcrSettings | None = None,
    word_boxes: bool = False,
) -> Document:
    """Parse one file with a `Parser` of its own. For several files, keep a `Parser`."""
    with Parser(
        mode=mode, layout=layout, model=model, engine=engine, limits=limits, ocr=ocr, word_boxes=word_boxes
    ) as parser:
        return parser.parse(path, name=name, pages=pages, password=password)
