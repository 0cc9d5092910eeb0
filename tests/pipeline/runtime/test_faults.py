"""A bug of ours is told from a bad file, and neither ends as a result that looks sound."""

import gc
import weakref
from unittest.mock import Mock

import pytest
from loguru import logger

from pagelift.pipeline import EngineError, EngineSettings
from pagelift.pipeline.document.errors import ErrorCode
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.readers.pdf import text_layer
from pagelift.pipeline.runtime import faults, worker
from pagelift.pipeline.vlm import lazy_engine
from pagelift.vlm_engine.runtime.process import Worker
from tests.fixtures import PROSE, prose_pdf, saved


@pytest.fixture
def path(tmp_path):
    return saved(prose_pdf(), tmp_path / "a.pdf")


def test_an_exception_in_our_reader_is_our_bug(path, monkeypatch):
    monkeypatch.setattr(text_layer, "words_of", None)
    fault = worker._reply(worker.analyse, (identify(path), 1, ReadOptions("text")))
    assert fault.code is ErrorCode.INTERNAL_ERROR
    assert "new copy" not in fault.cause and "in _read_words" in fault.traceback


def test_an_exception_in_the_files_library_is_the_files_fault(path):
    assert (
        worker._reply(worker.analyse, (identify(path), 7, ReadOptions("text"))).code is ErrorCode.FILE_DAMAGED
    )


def test_a_bug_in_a_worker_is_not_hidden_by_the_bare_text_and_is_logged_on_request(
    text_parser, path, monkeypatch
):
    send = Worker.send

    def with_a_wrong_argument(process, message):
        operation, arguments = message
        send(
            process, (operation, (arguments[0], "one", *arguments[2:])) if operation == "analyse" else message
        )

    monkeypatch.setattr(Worker, "send", with_a_wrong_argument)
    heard = []
    handler = logger.add(heard.append, level="DEBUG")
    try:
        logger.disable(faults.__name__)
        document = text_parser.parse(path)
        logger.enable("pagelift")
        text_parser.parse(path)
    finally:
        logger.remove(handler)
        logger.disable(faults.__name__)
    (page,) = document.pages
    assert (page.status, [finding.code for finding in page.findings]) == ("unread", ["internal_error"])
    assert PROSE in document.markdown
    (line,) = heard
    assert line.record["level"].name == "DEBUG" and "in analyse" in line and "TypeError" in line


def test_a_failed_engine_start_holds_no_page_and_is_tried_again_after_a_pause(monkeypatch):
    started = Mock(is_ready=True)
    monkeypatch.setattr(lazy_engine, "open_engine", opening := Mock(side_effect=[EngineError("no"), started]))
    monkeypatch.setattr(lazy_engine, "protocol_for", Mock())
    monkeypatch.setattr(lazy_engine, "time", clock := Mock())
    clock.monotonic.return_value = 0
    engine = lazy_engine.LazyEngine(EngineSettings(), Mock())

    def read(page):
        with pytest.raises(EngineError, match="no"):
            engine.get()
        return weakref.ref(page)

    pages = [read(Mock()) for _ in range(3)]
    gc.collect()
    # The first is held by the mock's own exception.
    assert ([page() for page in pages[1:]], opening.call_count) == ([None, None], 1)
    assert engine.is_out_of_service
    clock.monotonic.return_value = lazy_engine.RETRY_SECONDS
    assert engine.get()[0] is started and not engine.is_out_of_service
    engine.close()
    with pytest.raises(EngineError, match="closed"):
        engine.get()
