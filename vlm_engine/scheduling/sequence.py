"""One request's progress through the engine."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..messages import FinishReason
from .proposers import NgramProposer, PromptLookupProposer
from .repetition import repeated_tail_length


class ImageSpan(NamedTuple):
    """The prompt positions filled by one unit of the vision tower's work: a tile, or a whole image."""

    start: int
    length: int

    @property
    def end(self) -> int:
        return self.start + self.length


class Choice(NamedTuple):
    """The token sampled for one position."""

    token: int
    logprob: float
    top_logprobs: tuple[tuple[int, float], ...] = ()  # (token, logprob), if the request asks for them


@dataclass(eq=False)
class Sequence:
    id: int
    prompt: list[int]
    max_tokens: int
    end_tokens: frozenset[int]
    images: list[ImageSpan] = field(default_factory=list)
    draft_proposer: PromptLookupProposer = field(default_factory=lambda: PromptLookupProposer([]))
    cuts_loops: bool = True
    answer: list[int] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)  # one for each token of the answer
    finish_reason: FinishReason | None = None
    blocks: list[int] = field(default_factory=list)  # its block table
    cached: int = 0  # tokens whose keys and values are in `blocks`
    encoded_images: int = 0  # unlike `cached`, this survives preemption
    ngram_proposer: NgramProposer = field(default_factory=NgramProposer)

    def __len__(self) -> int:
        return len(self.prompt) + len(self.answer)

    @property
    def unencoded_image_tokens(self) -> int:
        return sum(image.length for image in self.images[self.encoded_images :])

    def uncached(self) -> list[int]:
        """The tokens whose keys and values are not in the KV cache."""
        cached_of_answer = max(0, self.cached - len(self.prompt))
        return self.prompt[self.cached :] + self.answer[cached_of_answer:]

    def propose(self) -> list[int]:
        """Speculative tokens to verify in the next step. They leave room for the model's own next token."""
        proposal = self.draft_proposer.propose(self.answer) or self.ngram_proposer.propose(self.answer)
        return proposal[: self.max_tokens - len(self.answer) - 1]

    def accept(self, choices: list[Choice], proposal: list[int]) -> None:
        """Take the model's choices up to and including the first that differs from the proposal."""
        for choice, proposed in zip(choices, [*proposal, None], strict=True):
            self._append(choice)
            if self.finish_reason or choice.token != proposed:
                break
        self.cached = len(self) - 1

    def _append(self, choice: Choice) -> None:
        if choice.token in self.end_tokens:
            self.finish_reason = "stop"
            return
        self.answer.append(choice.token)
        self.choices.append(choice)
        self.draft_proposer.observe(self.answer)
        self.ngram_proposer.observe(self.answer)
        repeats = repeated_tail_length(self.answer) if self.cuts_loops else 0
        if repeats:
            del self.answer[-repeats:]
            del self.choices[-repeats:]
            self.finish_reason = "loop"
        elif len(self.answer) >= self.max_tokens:
            self.finish_reason = "length"
