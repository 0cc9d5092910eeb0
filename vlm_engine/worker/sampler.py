"""Sampling one token from one row of logits."""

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
    """A pure function, so that batching, speculation and reruns cannot change the token."""
    sampling = request.sampling
    scores = _penalised(logits, sampling, prompt, answer)
    token = int(scores.argmax()) if is_greedy(sampling) else _draw_token(scores, sampling, len(answer))
    top_tokens = _best(logprobs, request.top_logprobs) if request.top_logprobs else ()
    top_logprobs = tuple((int(other), float(logprobs[other])) for other in top_tokens)
    return Choice(token, float(logprobs[token]), top_logprobs)


def sample_from_shortlist(shortlist: list[Candidate], request: Request, answer: list[int]) -> Choice | None:
    """What `sample` would give, from only the likeliest tokens, best first. None if they do not decide."""
    if not _can_use_shortlist(request):
        return None
    sampling = request.sampling
    banned = set(would_repeat(answer, sampling.no_repeat_ngram_size))
    best = shortlist[0]
    best_score = -math.inf
    for candidate in shortlist:
        if best_score >= candidate.logprob:  # penalties only lower scores, so no later token can win
            return Choice(best.token, best.logprob)
        score = candidate.logprob
        count = answer.count(candidate.token)
        if count:
            score -= sampling.presence_penalty
            score -= sampling.frequency_penalty * count
        if score > best_score and candidate.token not in banned:
            best = candidate
            best_score = score
    return None


def _can_use_shortlist(request: Request) -> bool:
    sampling = request.sampling
    return (
        is_greedy(sampling)
        and sampling.presence_penalty >= 0
        and sampling.frequency_penalty >= 0
        and sampling.repetition_penalty == 1  # it works on logits, and a shortlist has only logprobs
        and not request.top_logprobs
    )


def is_greedy(sampling: Sampling) -> bool:
    return sampling.temperature < MIN_TEMPERATURE or sampling.top_k == 1


def _penalised(logits: Scores, sampling: Sampling, prompt: list[int], answer: list[int]) -> Scores:
    scores = logits.copy()
    penalty = sampling.repetition_penalty
    if penalty != 1:
        seen = np.unique(prompt + answer)
        scores[seen] = np.where(scores[seen] > 0, scores[seen] / penalty, scores[seen] * penalty)
    if answer and (sampling.presence_penalty or sampling.frequency_penalty):
        generated, counts = np.unique(answer, return_counts=True)
        scores[generated] -= sampling.presence_penalty + sampling.frequency_penalty * counts
    if sampling.no_repeat_ngram_size:
        scores[would_repeat(answer, sampling.no_repeat_ngram_size)] = -np.inf
    return scores


def would_repeat(answer: list[int], size: int) -> list[int]:
    """The tokens that would complete an n-gram of `size` tokens that the answer already has."""
    if size == 0 or len(answer) < size:
        return []
    if size == 1:
        return answer
    prefix = answer[1 - size :]
    last = answer[-1]  # compared first, which is much cheaper than slicing
    ends = range(size - 1, len(answer))
    return [answer[end] for end in ends if answer[end - 1] == last and answer[end + 1 - size : end] == prefix]


def _draw_token(scores: Scores, sampling: Sampling, position: int) -> int:
    """Top-k and nucleus (top-p) sampling."""
    # Sorting the scores is many times faster than sorting their indices.
    kept = np.sort(scores)[::-1][: sampling.top_k or None].astype(np.float64)
    if not np.isfinite(kept[0]):  # everything is banned, or the logits are NaN
        return int(scores.argmax())
    cumulative = np.exp((kept - kept[0]) / sampling.temperature).cumsum()
    nucleus = cumulative[: np.searchsorted(cumulative, sampling.top_p * cumulative[-1]) + 1]
    rank = np.searchsorted(nucleus, uniform_draw(sampling, position) * nucleus[-1])
    tied = np.flatnonzero(scores == np.float32(kept[rank]))
    return int(tied[np.count_nonzero(kept[:rank] == kept[rank])])


def uniform_draw(sampling: Sampling, position: int) -> float:
    """A random number in [0, 1) that depends only on the seed and the position."""
    seed = (sampling.seed or 0) % 2**64
    return np.random.default_rng([seed, position]).random()


def _best(scores: Scores, count: int) -> NDArray[np.intp]:
    """The indices of the highest scores, highest first."""
    best = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return best[np.argsort(-scores[best], kind="stable")]
