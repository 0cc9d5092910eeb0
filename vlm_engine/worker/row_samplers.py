"""A sampler for each row of logits.

Copying all logits from a device is slow, so a shortlist is copied first, which nearly always decides.
"""

from collections.abc import Callable
from functools import partial

from torch import Tensor

from ..messages import Request
from ..scheduling.sequence import Choice
from .sampler import Candidate, sample, sample_from_shortlist

SHORTLIST = 16

# Samples one row's token, given the request, its prompt and its answer so far.
RowSampler = Callable[[Request, list[int], list[int]], Choice]


def row_samplers(logits: Tensor) -> list[RowSampler]:
    logprobs = logits.log_softmax(dim=-1)
    if logits.is_cpu:
        return [partial(sample, *row) for row in zip(logits.numpy(), logprobs.numpy(), strict=True)]
    top = logprobs.topk(SHORTLIST)
    top_logprobs = top.values.tolist()
    top_tokens = top.indices.tolist()

    def sample_row(row: int, request: Request, prompt: list[int], answer: list[int]) -> Choice:
        shortlist = list(map(Candidate, top_tokens[row], top_logprobs[row]))
        if choice := sample_from_shortlist(shortlist, request, answer):
            return choice
        return sample(logits[row].cpu().numpy(), logprobs[row].cpu().numpy(), request, prompt, answer)

    return [partial(sample_row, row) for row in range(len(logits))]
