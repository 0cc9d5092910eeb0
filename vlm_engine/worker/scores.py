"""Bringing logits to the sampler. From a device, a few for each row nearly always do."""

from collections.abc import Callable
from functools import partial

from torch import Tensor

from ..messages import Request
from ..scheduling.sequence import Choice
from .sampler import Candidate, choose, choose_among

SHORTLIST = 16

# One row's choice, given the request, its prompt and its answer so far.
Chooser = Callable[[Request, list[int], list[int]], Choice]


def choosers(logits: Tensor) -> list[Chooser]:
    logprobs = logits.log_softmax(dim=-1)
    if logits.is_cpu:
        return [partial(choose, *row) for row in zip(logits.numpy(), logprobs.numpy(), strict=True)]
    best, tokens = (x.tolist() for x in logprobs.topk(SHORTLIST))

    def choose_for(row: int, request: Request, prompt: list[int], answer: list[int]) -> Choice:
        choice = choose_among(list(map(Candidate, tokens[row], best[row])), request, answer)
        return choice or choose(
            logits[row].cpu().numpy(), logprobs[row].cpu().numpy(), request, prompt, answer
        )

    return [partial(choose_for, row) for row in range(len(logits))]
