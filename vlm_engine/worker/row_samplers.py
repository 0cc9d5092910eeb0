"""Bringing logits to the sampler. From a device, a few for each row nearly always do."""

from collections.abc import Callable
from functools import partial

from torch import Tensor

from ..messages import Request
from ..scheduling.sequence import Choice
from .sampler import Candidate, sample, sample_from_shortlist

SHORTLIST = 16

# One row's choice, given the request, its prompt and its answer so far.
RowSampler = Callable[[Request, list[int], list[int]], Choice]


def row_samplers(logits: Tensor) -> list[RowSampler]:
    logprobs = logits.log_softmax(dim=-1)
    if logits.is_cpu:
        return [partial(sample, *row) for row in zip(logits.numpy(), logprobs.numpy(), strict=True)]
    best, tokens = (x.tolist() for x in logprobs.topk(SHORTLIST))

    def sample_row(row: int, request: Request, prompt: list[int], answer: list[int]) -> Choice:
        choice = sample_from_shortlist(list(map(Candidate, tokens[row], best[row])), request, answer)
        return choice or sample(
            logits[row].cpu().numpy(), logprobs[row].cpu().numpy(), request, prompt, answer
        )

    return [partial(sample_row, row) for row in range(len(logits))]
