"""Taking turns, and stopping what is no longer wanted."""

import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor

import pytest

from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.runtime.scheduling import PageTask, PrioritySemaphore
from tests.fixtures import prose_pdf, saved, wait_until
from tests.pipeline.scripted import Scripted


def test_the_lowest_turn_goes_first_and_a_cancelled_errand_leaves_the_line():
    turnstile, order, errands = PrioritySemaphore(1), [], [PageTask(turn) for turn in (9, 2, 5, 1)]

    def enter(task):
        with turnstile.admitting(task):
            order.append(task.priority)

    with ThreadPoolExecutor(4) as threads, turnstile.admitting(PageTask()):
        futures = [threads.submit(enter, task) for task in errands]
        wait_until(lambda: len(turnstile._waiting) == 4)
        errands[3].document.cancel()
        assert isinstance(futures[3].exception(10), CancelledError)
    assert order == [2, 5, 9]


def test_cancelling_a_document_cancels_its_requests_to_the_engine(tmp_path):
    task, engine, pending = PageTask(7), Scripted(), Future()
    engine.submit = lambda request: engine.requests.append(request) or pending
    analysis = worker.analyse(identify(saved(prose_pdf(), tmp_path / "a.pdf")), 1, ReadOptions("vlm"))
    threading.Thread(target=lambda: wait_until(lambda: engine.requests) or task.document.cancel()).start()
    with pytest.raises(CancelledError):
        extract_page(analysis, engine, task)
    assert (pending.cancelled(), engine.requests[0].priority) == (True, 7)
