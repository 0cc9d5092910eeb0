"""Replicas, cancels, real kills, and running out of memory."""

import random
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest
from PIL import Image

from pagelift.vlm_engine import EngineError, LocalEngine, Message, Picture, Request, RequestError, Sampling
from pagelift.vlm_engine.hardware.cores import usable_cores
from pagelift.vlm_engine.runtime.ipc import Submit
from tests.fixtures import wait_until
from tests.vlm_engine.in_process import InProcess, tiny_settings
from tests.vlm_engine.tiny import noise

PATIENCE = 120  # seconds
REQUESTS = [
    Request.about(Picture(noise(60, 12 + n, seed=n)), "Read this.", max_tokens=4 + n) for n in range(12)
]
# The ban on repeats keeps the loop guard away, and makes each step slow.
LONG = Request(
    (Message("user", ("Go on.",)),), sampling=Sampling(no_repeat_ngram_size=3, frequency_penalty=-0.1)
)

needs_two_cores = pytest.mark.skipif(len(usable_cores()) < 2, reason="a replica needs a core")


class Poison(str):
    """A text that ends the worker that unpickles it."""

    def __reduce__(self):
        return exec, ("import os; os._exit(9)",)


@contextmanager
def running(folder, **settings):
    others = set(psutil.Process().children())
    with LocalEngine(tiny_settings(folder, **settings)) as engine:
        engine.workers = lambda: sorted(set(psutil.Process().children()) - others, key=lambda p: p.pid)
        yield engine
    assert not engine.workers()


@pytest.fixture(scope="module")
def model(tiny_model):
    return InProcess(tiny_model)


@pytest.fixture(scope="module")
def texts(model):
    return [answer.text for answer in model.run(REQUESTS)[0]]


def answers(futures):
    return [future.result(PATIENCE).text for future in futures]


@needs_two_cores
def test_replicas_share_the_cores_and_the_work_and_give_the_same_answers(tiny_model, texts):
    with running(tiny_model, data_parallel_size=2) as engine:
        first, second = engine.workers()
        assert sorted(first.cpu_affinity() + second.cpu_affinity()) == usable_cores()
        first.suspend(), second.suspend()
        futures = [engine.submit(request) for request in REQUESTS]
        second.resume()
        wait_until(lambda: sum(future.done() for future in futures) == len(REQUESTS) // 2)
        first.kill()  # its half runs again elsewhere
        assert answers(futures) == texts


def test_a_stalled_worker_is_replaced_and_a_stream_goes_on_without_repeats(tiny_model, model):
    with running(tiny_model, watchdog_seconds=6) as engine:
        (worker,) = engine.workers()
        streamed = []

        def stall_once(tokens):
            if not streamed:
                worker.suspend()
            streamed.extend(tokens)

        answer = engine.submit(replace(LONG, max_tokens=150), stall_once).result(PATIENCE)
        assert answer.text == model.answer(LONG, max_tokens=150).text
        assert [token.id for token in streamed] == [token.id for token in answer.tokens[: len(streamed)]]
        assert engine.status().restarts == 1


def test_a_request_that_kills_two_workers_fails_and_its_neighbours_do_not(tiny_model, texts):
    with running(tiny_model) as engine:
        engine.workers()[0].suspend()
        futures = [engine.submit(request) for request in REQUESTS[:3]]
        killer = engine.submit(Request((Message("user", (Poison(),)),)))
        futures += [engine.submit(request) for request in REQUESTS[3:]]
        engine.workers()[0].resume()
        with pytest.raises(RequestError, match="two workers"):
            killer.result(PATIENCE)
        assert answers(futures) == texts
        assert engine.status().restarts == 2


def test_a_successor_that_is_killed_while_loading_has_a_successor_too(tiny_model, texts):
    with running(tiny_model) as engine:
        for restarts in (1, 2):
            wait_until(engine.workers)
            engine.workers()[0].kill()
            wait_until(lambda restarts=restarts: engine.status().restarts == restarts)
        assert answers(map(engine.submit, REQUESTS)) == texts


def test_closing_fails_what_is_unanswered(tiny_model):
    with running(tiny_model) as engine:
        engine.workers()[0].suspend()
        pending = [engine.submit(request) for request in REQUESTS]
    for future in [*pending, engine.submit(REQUESTS[0])]:
        with pytest.raises(EngineError, match="closed"):
            future.result(PATIENCE)


def test_dropping_a_request_frees_its_blocks_before_the_next_step(model):
    core = model.core(max_num_seqs=1)
    core.add(Submit(0, LONG))
    core.add(Submit(1, LONG))
    core.step()
    assert core.load.used_blocks > 0
    core.drop(1)
    core.drop(0)
    assert (core.load, core.scheduler.idle) == ((0, 0), True)


def test_running_out_of_memory_shrinks_the_step_and_fails_only_what_cannot_fit(model, texts, monkeypatch):
    logits = model.model.decoder.logits
    encode = model.model.encode_images
    white = Request.about(Picture(Image.new("RGB", (9, 9), "white")), "Too large.")

    def scarce(function, is_too_much):
        def limited(batch):
            if is_too_much(batch):
                raise RuntimeError("DefaultCPUAllocator: can't allocate memory")
            return function(batch)

        return limited

    monkeypatch.setattr(model.model.decoder, "logits", scarce(logits, lambda rows: len(rows) > 2))
    monkeypatch.setattr(
        model.model,
        "encode_images",
        scarce(encode, lambda tiles: len(tiles) > 3 or any(t.min() == 255 for t in tiles)),
    )
    (*good, failed), _ = model.run([*REQUESTS, white])
    assert [answer.text for answer in good] == texts
    assert "out of memory even alone" in str(failed)


@needs_two_cores
def test_soak_every_request_is_answered_once_and_no_block_leaks(tiny_model, texts):
    rng = random.Random(0)
    start_finished = Counter()
    work = []
    bad = [Request.about(Picture(Image.new("RGB", (0, 3))), "Read this."), replace(REQUESTS[0], max_tokens=0)]
    with running(tiny_model, data_parallel_size=2, max_model_len=256, block_size=8, num_blocks=48) as engine:
        for number in range(2000):
            index = rng.randrange(len(REQUESTS))
            roll = rng.random()
            request = (
                rng.choice(bad)
                if roll < 0.05
                else replace(REQUESTS[index], draft=texts[index] * (roll > 0.6))
            )
            future = engine.submit(request, (lambda tokens: None) if number % 3 else None)
            future.add_done_callback(lambda _, number=number: start_finished.update([number]))
            work.append((future, None if roll < 0.05 else texts[index]))
            if rng.random() < 0.1:
                rng.choice(work[-24:])[0].cancel()
            if number % 600 == 300:
                wait_until(lambda: engine.status().ready_replicas == 2)
                rng.choice(engine.workers()).kill()
            while engine.status().waiting_requests > 8:
                time.sleep(0.005)
        wait_until(lambda: len(start_finished) == len(work))
        wait_until(lambda: engine.status()[:4] == (2, 0, 0, 0))  # replicas, waiting, running, used blocks
        assert engine.status().restarts == 3
    assert set(start_finished.values()) == {1}
    assert 50 < sum(future.cancelled() for future, _ in work) < 250
    for future, text in work:
        if not future.cancelled():
            assert (
                future.result().text == text
                if text is not None
                else isinstance(future.exception(), RequestError)
            )


def test_of_the_requests_that_wait_the_lowest_priority_goes_first(tiny_model):
    with running(tiny_model, max_num_seqs=1) as engine:
        engine.workers()[0].suspend()
        ended = []
        futures = [engine.submit(replace(REQUESTS[0], priority=n)) for n in (9, 5, 1, 3)]
        for index, future in enumerate(futures):
            future.add_done_callback(lambda _, index=index: ended.append(index))
        engine.workers()[0].resume()
        wait_until(lambda: len(ended) == 4)
    assert ended == [0, 2, 3, 1]
