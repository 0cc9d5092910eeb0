"""Choosing one token from one row of logits."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..messages import Request, Sampling
from ..scheduling.sequence import Choice

Scores = NDArray[np.float32]

MIN_TEMPERATURE = 1e-5  # lower is greedy


class Candidate(NamedTuple):
    token: int
    logprob: float


def sample(
    logits: Scores, logprobs: Scores, request: Request, prompt: list[int], answer: list[int]
) -> Choice:
    """A function of its arguments alone, so that batches, drafts and second runs cannot change it."""
    sampling = request.sampling
    scores = _penalised(logits, sampling, prompt, answer)
    token = int(scores.argmax()) if _is_greedy(sampling) else _draw_token(scores, sampling, len(answer))
    top_logprobs = _best(logprobs, request.top_logprobs) if request.top_logprobs else ()
    return Choice(token, float(logprobs[token]), tuple((int(t), float(logprobs[t])) for t in top_logprobs))


def sample_from_shortlist(best: list[Candidate], request: Request, answer: list[int]) -> Choice | None:
    """What `choose` would give, if the likeliest few decide it: penalties can only lower the others."""
    sampling = request.sampling
    only_lowers = min(sampling.presence_penalty, sampling.frequency_penalty) >= 0
    if (
        not _is_greedy(sampling)
        or not only_lowers
        or sampling.repetition_penalty != 1
        or request.top_logprobs
    ):
        return None
    size = sampling.no_repeat_ngram_size
    banned, leader, lead = set(_would_repeat(answer, size) if size else ()), best[0], -math.inf
    for candidate in best:
        if lead >= candidate.logprob:
            return Choice(leader.token, leader.logprob)
        count = answer.count(candidate.token)
        score = (
            candidate.logprob - sampling.presence_penalty * bool(count) - sampling.frequency_penalty * count
        )
        if score > lead and candidate.token not in banned:
            leader, lead = candidate, score
    return None


def _is_greedy(sampling: Sampling) -> bool:
    return sampling.temperature < MIN_TEMPERATURE or sampling.top_k == 1


def _penalised(logits: Scores, sampling: Sampling, prompt: list[int], answer: list[int]) -> Scores:
    scores = logits.copy()
    if (penalty := sampling.repetition_penalty) != 1:
        seen = np.unique(prompt + answer)
        scores[seen] = np.where(scores[seen] > 0, scores[seen] / penalty, scores[seen] * penalty)
    if answer and (sampling.presence_penalty or sampling.frequency_penalty):
        generated, counts = np.unique(answer, return_counts=True)
        scores[generated] -= sampling.presence_penalty + sampling.frequency_penalty * counts
    if sampling.no_repeat_ngram_size:
        scores[_would_repeat(answer, sampling.no_repeat_ngram_size)] = -np.inf
    return scores


def _would_repeat(answer: list[int], size: int) -> list[int]:
    """The tokens that would complete a run of `size` tokens that the answer already has."""
    if size == 1 or len(answer) < size:
        return answer if size == 1 else []
    tail, last = answer[1 - size :], answer[-1]
    ends = range(size - 1, len(answer))
    return [answer[end] for end in ends if answer[end - 1] == last and answer[end + 1 - size : end] == tail]


def _draw_token(scores: Scores, sampling: Sampling, position: int) -> int:
    candidates = _best(scores, sampling.top_k or len(scores))
    kept = scores[candidates].astype(np.float64)
    if not np.isfinite(kept[0]):  # everything is banned
        return int(candidates[0])
    cumulative = np.exp((kept - kept[0]) / sampling.temperature).cumsum()
    nucleus = cumulative[: np.searchsorted(cumulative, sampling.top_p * cumulative[-1]) + 1]
    uniform = np.random.default_rng([(sampling.seed or 0) % 2**64, position]).random()
    return int(candidates[np.searchsorted(nucleus, uniform * nucleus[-1])])


def _best(scores: Scores, count: int) -> NDArray[np.intp]:
    """The indices of the highest scores, highest first."""
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return best[np.argsort(-scores[best], kind="stable")]
