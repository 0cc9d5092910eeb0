"""Continuous batching. Prefill, decode, resumption and drafts are all "run the uncached tokens"."""

from collections import deque
from dataclasses import dataclass, field

from ..settings import EngineSettings
from .blocks import BlockPool
from .sequence import Choice, Sequence

SHRUNK_STEPS = 256  # after running out of memory, until the full budgets are tried again


@dataclass(frozen=True)
class Chunk:
    """One sequence's share of a step."""

    sequence: Sequence
    start: int
    uncached: list[int]
    proposal: list[int]
    new_images: range  # which of the sequence's images the vision tower encodes in this step

    @property
    def end(self) -> int:
        return self.start + len(self.uncached) + len(self.proposal)

    @property
    def num_choices(self) -> int:
        """How many of the last positions need logits: none until the prefill is through."""
        return 1 + len(self.proposal) if self.start + len(self.uncached) == len(self.sequence) else 0


@dataclass
class Step:
    chunks: list[Chunk] = field(default_factory=list)
    tokens: int = 0
    image_tokens: int = 0

    def add(self, chunk: Chunk) -> None:
        self.chunks.append(chunk)
        self.tokens += chunk.end - chunk.start
        self.image_tokens += sum(chunk.sequence.images[index].length for index in chunk.new_images)


class Scheduler:
    """Oldest first. The oldest sequence may evict every other, so each one that fits the cache ends."""

    def __init__(self, settings: EngineSettings, num_blocks: int) -> None:
        self._settings = settings
        self.pool = BlockPool(num_blocks, settings.block_size)
        self.waiting: deque[Sequence] = deque()
        self.running: list[Sequence] = []
        self.preemptions = 0
        self._restore_budgets()

    @property
    def idle(self) -> bool:
        return not (self.waiting or self.running)

    def add(self, sequence: Sequence) -> None:
        self.waiting.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        """Take a sequence out, wherever it is, and free its blocks."""
        if sequence in self.running:
            self.running.remove(sequence)
        else:
            self.waiting.remove(sequence)
        self.pool.resize(sequence.blocks, 0)

    def shrink_below(self, step: Step) -> bool:
        """Halve the budgets after `step` ran out of memory. False if no step could be smaller."""
        if step.tokens == 1:
            self._restore_budgets()  # its one request is to blame, and the others should not pay
            return False
        self._token_budget, self._image_budget = step.tokens // 2, max(1, step.image_tokens // 2)
        self._shrunk_steps_left = SHRUNK_STEPS
        return True

    def schedule(self) -> Step:
        step = Step()
        for sequence in list(self.running):
            if sequence in self.running and self._make_room(sequence):
                self._plan(sequence, step)
        while self._can_admit(step):
            self.running.append(self.waiting.popleft())
            self.pool.resize(self.running[-1].blocks, len(self.running[-1]))
            self._plan(self.running[-1], step)
        return step

    def record(self, step: Step, choices: list[list[Choice]]) -> None:
        """Apply the model's choices, a list for each chunk. The caller removes what has ended."""
        for chunk, chunk_choices in zip(step.chunks, choices, strict=True):
            sequence = chunk.sequence
            sequence.encoded_images = chunk.new_images.stop
            if chunk_choices:
                sequence.accept(chunk_choices, chunk.proposal)
                self.pool.resize(sequence.blocks, sequence.cached)  # hand back what a wrong guess took
            else:
                sequence.cached = chunk.end
        self._shrunk_steps_left -= 1
        if self._shrunk_steps_left == 0:
            self._restore_budgets()

    def _restore_budgets(self) -> None:
        self._token_budget = self._settings.max_num_batched_tokens
        self._image_budget = self._settings.max_num_batched_image_tokens
        self._shrunk_steps_left = 0

    def _can_admit(self, step: Step) -> bool:
        """The whole prompt must fit, or a prefill would be thrown away half done."""
        return (
            bool(self.waiting)
            and len(self.running) < self._settings.max_num_seqs
            and step.tokens < self._token_budget
            and len(self.waiting[0]) <= self.pool.capacity_for([])
        )

    def _make_room(self, sequence: Sequence) -> bool:
        """Preempt the youngest until `sequence` fits. False if it was the youngest itself."""
        while self.pool.capacity_for(sequence.blocks) < len(sequence):
            youngest = self.running[-1]
            self.remove(youngest)
            youngest.cached = 0
            self.waiting.appendleft(youngest)
            self.preemptions += 1
            if youngest is sequence:
                return False
        self.pool.resize(sequence.blocks, len(sequence))
        return True

    def _plan(self, sequence: Sequence, step: Step) -> None:
        limit = sequence.cached + self._token_budget - step.tokens
        end, new_images = self._fit_images(sequence, min(len(sequence), limit), step)
        if end == sequence.cached:
            return
        proposal = []
        if end == len(sequence):  # a guess takes only what is spare, and never evicts
            proposal = sequence.propose()[: min(limit, self.pool.capacity_for(sequence.blocks)) - end]
            self.pool.resize(sequence.blocks, end + len(proposal))
        uncached = sequence.uncached()[: end - sequence.cached]
        step.add(Chunk(sequence, sequence.cached, uncached, proposal, new_images))

    def _fit_images(self, sequence: Sequence, end: int, step: Step) -> tuple[int, range]:
        """Stop a chunk short of the first image that the vision budget has no room for."""
        spent, index = step.image_tokens, sequence.encoded_images
        while index < len(sequence.images) and (image := sequence.images[index]).start < end:
            # An image cannot be split, so one that is larger than the budget gets a step's whole budget.
            if spent and spent + image.length > self._image_budget:
                end = image.start
                break
            spent, index = spent + image.length, index + 1
        return end, range(sequence.encoded_images, index)
