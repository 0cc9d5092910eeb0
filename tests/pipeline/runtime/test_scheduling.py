"""Taking turns, and stopping what is no longer wanted."""

import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor

import pytest

from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.runtime.scheduling import Errand, Turnstile
from tests.fixtures import prose_pdf, saved, wait_until
from tests.pipeline.scripted import Scripted


def test_the_lowest_turn_goes_first_and_a_cancelled_errand_leaves_the_line():
    turnstile, order, errands = Turnstile(1), [], [Errand(turn) for turn in (9, 2, 5, 1)]

    def enter(errand):
        with turnstile.admitting(errand):
            order.append(errand.turn)

    with ThreadPoolExecutor(4) as threads, turnstile.admitting(Errand()):
        futures = [threads.submit(enter, errand) for errand in errands]
        wait_until(lambda: len(turnstile._waiting) == 4)
        errands[3].document.cancel()
        assert isinstance(futures[3].exception(10), CancelledError)
    assert order == [2, 5, 9]


def test_cancelling_a_document_cancels_its_requests_to_the_engine(tmp_path):
    errand, engine, pending = Errand(7), Scripted(), Future()
    engine.submit = lambda request: engine.requests.append(request) or pending
    survey = worker.survey(identify(saved(prose_pdf(), tmp_path / "a.pdf")), 1, "vlm")
    threading.Thread(target=lambda: wait_until(lambda: engine.requests) or errand.document.cancel()).start()
    with pytest.raises(CancelledError):
        extract_page(survey, engine, errand)
    assert (pending.cancelled(), engine.requests[0].priority) == (True, 7)
