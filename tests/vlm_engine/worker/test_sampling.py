from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.vlm_engine import Picture, Request, Sampling
from pagelift.vlm_engine.runtime.ipc import Submit
from pagelift.vlm_engine.worker.sampler import Candidate, sample, sample_from_shortlist
from tests.vlm_engine.in_process import InProcess, assert_same
from tests.vlm_engine.tiny import Oracle, noise

REQUEST = Request.about(Picture(noise(90, 40, seed=1)), "Read this.", max_tokens=40)
LOGITS = np.log(np.array([0.5, 0.3, 0.15, 0.05], dtype=np.float32))


@pytest.fixture(scope="module")
def model(tiny_model):
    return InProcess(tiny_model)


def pick(answer=(), **sampling):
    return sample(LOGITS, LOGITS, replace(REQUEST, sampling=Sampling(**sampling)), [0], list(answer)).token


@pytest.mark.parametrize(
    ("sampling", "shares"),
    [
        ({"temperature": 1}, [0.5, 0.3, 0.15, 0.05]),
        ({"temperature": 0.5}, [0.685, 0.247, 0.062, 0.007]),
        ({"temperature": 1, "top_k": 2}, [0.625, 0.375, 0, 0]),
        ({"temperature": 1, "top_p": 0.9}, [0.526, 0.316, 0.158, 0]),
    ],
)
def test_draws_follow_the_distribution(sampling, shares):
    drawn = Counter(pick(seed=seed, **sampling) for seed in range(2000))
    assert [drawn[token] / 2000 for token in range(4)] == pytest.approx(shares, abs=0.03)


def test_tied_tokens_are_each_drawn():
    logits = np.array([0, -30, 0, 0], np.float32)
    requests = (Request((), sampling=Sampling(temperature=1, seed=seed)) for seed in range(40))
    assert {sample(logits, logits, request, [], []).token for request in requests} == {0, 2, 3}


def test_presence_and_frequency_count_the_answer_and_not_the_prompt():
    assert pick(presence_penalty=1) == 0
    assert pick([0], presence_penalty=1) == 1
    assert (pick([0], frequency_penalty=0.3), pick([0, 0], frequency_penalty=0.3)) == (0, 1)


def test_an_ngram_is_never_completed_twice():
    assert pick([2, 3, 0, 2, 3], no_repeat_ngram_size=3) == 1
    assert pick([2, 3, 0, 1, 3], no_repeat_ngram_size=3) == 0


def test_the_repetition_penalty_is_transformers(model, tiny_model):
    answer = model.answer(REQUEST, sampling=Sampling(repetition_penalty=1.7))
    assert answer.text != model.answer(REQUEST).text
    assert_same([answer], [Oracle(tiny_model).greedy(REQUEST, {"repetition_penalty": 1.7})])


@pytest.mark.parametrize("sampling", [Sampling(temperature=1, seed=7), Sampling(presence_penalty=2)])
def test_neither_a_batch_nor_a_draft_changes_a_sampled_or_penalised_answer(model, sampling):
    request = replace(REQUEST, sampling=sampling)
    alone = model.answer(request).text
    answers, _ = model.run([REQUEST, request, replace(request, draft=alone)], max_num_batched_tokens=50)
    assert answers[0].text != alone == answers[1].text == answers[2].text


def test_a_stop_string_is_cut_off_and_never_streamed(model):
    whole = model.answer(REQUEST).text
    stop = whole[20:24]
    (answer,), core = model.run([replace(REQUEST, stop=("never said", stop))])
    assert (answer.text, answer.finish_reason) == (whole[: whole.index(stop)], "stop")
    assert core.streamed == list(answer.tokens[: len(core.streamed)]) != []


@given(st.integers(0, 999), st.lists(st.integers(0, 39), max_size=60), st.floats(0, 2), st.integers(0, 3))
def test_a_shortlist_decides_as_all_the_logits_do_or_not_at_all(seed, answer, penalty, ngram):
    logits = np.random.default_rng(seed).normal(0, 2, 40).astype(np.float32)
    sampling = Sampling(presence_penalty=penalty, frequency_penalty=penalty / 9, no_repeat_ngram_size=ngram)
    request = Request((), sampling=sampling)
    best = [Candidate(t, logits[t]) for t in np.argsort(-logits)[:4]]
    choice = sample_from_shortlist(best, request, answer)
    assert choice == sample(logits, logits, request, [], answer) or (choice is None and answer)


def test_an_answer_that_is_not_streamed_has_the_same_text_and_stops(model):
    whole = model.answer(REQUEST)
    requests = [REQUEST, replace(REQUEST, stop=(whole.text[20:24],))]
    core = model.core()
    for number, request in enumerate(requests):
        core.add(Submit(number, request))
    answers = {}
    while not core.scheduler.idle:
        answers.update(core.step())
    assert [answers[0].text, answers[1].text] == [whole.text, model.answer(requests[1]).text]
