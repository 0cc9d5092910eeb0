"""`sampler.sample` for many rows at once, on the device, with no wait for it.

The host lists the penalties, which need only the tokens so far, while the device is still computing logits.
"""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..errors import EngineError
from ..messages import Request, Sampling
from ..ops.upload import upload
from ..scheduling.sequence import Choice
from .sampler import is_greedy, sample, uniform_draw, would_repeat

CHECKED_SAMPLINGS = (
    Sampling(),
    Sampling(presence_penalty=3),
    Sampling(frequency_penalty=2),
    Sampling(repetition_penalty=2),
    Sampling(no_repeat_ngram_size=2),
    Sampling(temperature=2, seed=1),
    Sampling(temperature=3, top_k=20, seed=2),
    Sampling(temperature=1.5, top_p=0.5, seed=3),
)
CHECKED_LOGIT_RANGE = 12.0
MAX_LOGPROB_ERROR = 1e-3


class Row(NamedTuple):
    """What a row of logits is sampled with."""

    request: Request
    prompt: list[int]
    answer: list[int]


class DeviceSampler:
    """Samples a step's rows a block at a time, and reads all the choices back in one copy."""

    def __init__(self, rows: list[Row], device: torch.device) -> None:
        self._rows = rows
        self._device = device
        self._alternatives = max((row.request.top_logprobs for row in rows), default=0)
        self._results: list[Tensor] = []

    def add(self, logits: Tensor) -> None:
        """Queue the sampling of the next rows. `logits` is overwritten."""
        start = sum(map(len, self._results))
        rows = self._rows[start : start + len(logits)]
        logprobs = logits.log_softmax(dim=-1)
        scores = logits.contiguous()
        self._penalise_repetition(scores, rows)
        self._penalise_answers(scores, rows)
        tokens = scores.argmax(dim=-1, keepdim=True)
        drawn = [index for index, row in enumerate(rows) if not is_greedy(row.request.sampling)]
        if drawn:
            indices = self._upload(np.array(drawn))
            tokens.index_copy_(0, indices, self._draw(scores[indices], [rows[index] for index in drawn]))
        if self._alternatives:
            likeliest = logprobs.topk(min(self._alternatives, logits.shape[1])).indices
            tokens = torch.cat([tokens, likeliest], dim=1)
        # float32 holds any token exactly.
        self._results.append(torch.stack([tokens.float(), logprobs.gather(1, tokens)], dim=-1))

    def choices(self) -> list[Choice]:
        """Waits for the device."""
        results = torch.cat(self._results).tolist() if self._results else []
        choices = []
        for row, ((token, logprob), *likeliest) in zip(self._rows, results, strict=True):
            alternatives = tuple(
                (int(other), value) for other, value in likeliest[: row.request.top_logprobs]
            )
            choices.append(Choice(int(token), logprob, alternatives))
        return choices

    def _penalise_repetition(self, scores: Tensor, rows: list[Row]) -> None:
        penalties = np.array([row.request.sampling.repetition_penalty for row in rows], np.float32)
        seen = [row.prompt + row.answer if penalties[index] != 1 else [] for index, row in enumerate(rows)]
        cells, _ = _count_cells(seen, scores.shape[1])
        if len(cells):
            indices = self._upload(cells)
            factors = self._upload(penalties[cells // scores.shape[1]])
            old = scores.view(-1)[indices]
            scores.view(-1).index_copy_(0, indices, torch.where(old > 0, old / factors, old * factors))

    def _penalise_answers(self, scores: Tensor, rows: list[Row]) -> None:
        """The presence and frequency penalties, and the ban on repeated n-grams."""
        width = scores.shape[1]
        samplings = [row.request.sampling for row in rows]
        presence = np.array([sampling.presence_penalty for sampling in samplings])
        frequency = np.array([sampling.frequency_penalty for sampling in samplings])
        answers = [
            row.answer if presence[index] or frequency[index] else [] for index, row in enumerate(rows)
        ]
        generated, counts = _count_cells(answers, width)
        penalties = presence[generated // width] + frequency[generated // width] * counts
        repeats = [would_repeat(row.answer, row.request.sampling.no_repeat_ngram_size) for row in rows]
        banned, _ = _count_cells(repeats, width)
        cells = np.concatenate([generated, banned])
        if len(cells):
            changes = np.concatenate([-penalties, np.full(len(banned), -np.inf)]).astype(np.float32)
            scores.view(-1).index_add_(0, self._upload(cells), self._upload(changes))

    def _draw(self, scores: Tensor, rows: list[Row]) -> Tensor:
        """Top-k and nucleus (top-p) sampling, with the host's random numbers: [rows, 1]."""
        width = scores.shape[1]
        settings = []
        for row in rows:
            sampling = row.request.sampling
            uniform = uniform_draw(sampling, len(row.answer))
            kept_tokens = sampling.top_k if 0 < sampling.top_k < width else width
            settings.append((sampling.temperature, kept_tokens, sampling.top_p, uniform))
        temperature, top_k, top_p, uniforms = self._upload(np.array(settings, np.float64)).split(1, dim=1)
        kept, candidates = scores.sort(dim=-1, descending=True, stable=True)
        weights = ((kept.double() - kept[:, :1]) / temperature).exp()
        weights = weights.nan_to_num(0)  # if everything is banned, the first is taken
        weights *= torch.arange(width, device=self._device) < top_k
        cumulative = weights.cumsum(dim=-1)
        nucleus_end = torch.searchsorted(cumulative, top_p * cumulative[:, -1:]).clamp(max=width - 1)
        rank = torch.searchsorted(cumulative, uniforms * cumulative.gather(1, nucleus_end))
        return candidates.gather(1, rank.clamp(max=width - 1))

    def _upload(self, array: NDArray[Any]) -> Tensor:
        return upload(torch.from_numpy(array), self._device)


def _count_cells(tokens: list[list[int]], width: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each row's distinct tokens are in the flattened logits, and how often the row has each."""
    row_starts = np.arange(len(tokens)).repeat([len(row) for row in tokens]) * width
    return np.unique(row_starts + np.fromiter(chain.from_iterable(tokens), np.intp), return_counts=True)


def check_device_sampler(device: torch.device, width: int) -> None:
    """Raises `EngineError` unless each kind of sampling chooses what it does on the host."""
    # No two are equal, since the order of a tie in a draw is not defined.
    ranks = torch.randperm(width, generator=torch.Generator().manual_seed(0))
    logits = ranks * (CHECKED_LOGIT_RANGE / width)
    logprobs = logits.log_softmax(dim=-1)
    best = int(logits.argmax())
    rows = [Row(Request((), sampling=each, top_logprobs=2), [0], [best, best]) for each in CHECKED_SAMPLINGS]
    sampler = DeviceSampler(rows, device)
    sampler.add(upload(logits.repeat(len(rows), 1), device))
    for row, got in zip(rows, sampler.choices(), strict=True):
        wanted = sample(logits.numpy(), logprobs.numpy(), *row)
        is_close = abs(got.logprob - wanted.logprob) <= MAX_LOGPROB_ERROR
        if got.token != wanted.token or got.top_logprobs[0][0] != best or not is_close:
            raise EngineError("it chooses other tokens than the host does")
