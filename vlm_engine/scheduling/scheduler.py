"""Continuous batching with chunked prefill.

Prefill, decode and resuming after preemption are one case: run the tokens that are not in the KV cache.
"""

from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from ..settings import EngineSettings
from .blocks import BlockPool
from .sequence import Choice, Sequence

SHRUNK_STEPS = 256  # how long the budgets stay halved after running out of memory
# When admitting in batches: the steps from one batch to the next. With few running, there are fewer.
MAX_ADMISSION_INTERVAL = 16
RUNNING_PER_HELD_STEP = 2


@dataclass(frozen=True)
class Chunk:
    """One sequence's share of a step."""

    sequence: Sequence
    start: int  # the position of its first token in the sequence
    uncached: list[int]  # tokens of the prompt or the answer
    proposal: list[int]  # speculative tokens that follow them
    new_images: range  # which of the sequence's images the vision tower encodes in this step

    @property
    def end(self) -> int:
        return self.start + len(self.uncached) + len(self.proposal)

    @property
    def num_choices(self) -> int:
        """How many of the last positions need logits."""
        if self.start + len(self.uncached) != len(self.sequence):  # the prefill is not finished
            return 0
        return 1 + len(self.proposal)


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
    """First come, first served. The oldest sequence may preempt all others, so it always finishes."""

    def __init__(self, settings: EngineSettings, num_blocks: int) -> None:
        self._settings = settings
        self.pool = BlockPool(num_blocks, settings.block_size)
        self.waiting: deque[Sequence] = deque()
        self.running: list[Sequence] = []
        self.preemptions = 0
        # A prefill makes its step eager, so with graphs a few large ones are faster than many small ones.
        self.admits_in_batches = False
        self._steps_since_admission = 0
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
            self._restore_budgets()  # that one request will fail, so the others need no smaller budget
            return False
        self._token_budget = step.tokens // 2
        self._image_budget = max(1, step.image_tokens // 2)
        self._shrunk_steps_left = SHRUNK_STEPS
        return True

    def schedule(self) -> Step:
        """Plan the next step: running sequences first, then as many waiting ones as the budgets allow."""
        step = Step()
        for sequence in list(self.running):
            if sequence in self.running and self._make_room(sequence):
                self._plan(sequence, step)
        self._steps_since_admission += 1
        if self.admits_in_batches and not self._is_batch_due(step):
            return step
        while self._can_admit(step):
            self._steps_since_admission = 0
            sequence = self.waiting.popleft()
            self.running.append(sequence)
            self.pool.resize(sequence.blocks, len(sequence))
            self._plan(sequence, step)
        return step

    def record(self, step: Step, choices: list[list[Choice]]) -> None:
        """Apply the model's choices, a list for each chunk. The caller removes what has ended."""
        for chunk, chunk_choices in zip(step.chunks, choices, strict=True):
            sequence = chunk.sequence
            sequence.encoded_images = chunk.new_images.stop
            if chunk_choices:
                sequence.accept(chunk_choices, chunk.proposal)
                self.pool.resize(sequence.blocks, sequence.cached)  # free the blocks of rejected tokens
            else:
                sequence.cached = chunk.end
        self._shrunk_steps_left -= 1
        if self._shrunk_steps_left == 0:
            self._restore_budgets()

    def _restore_budgets(self) -> None:
        self._token_budget = self._settings.max_num_batched_tokens
        self._image_budget = self._settings.max_num_batched_image_tokens
        self._shrunk_steps_left = 0

    def _is_batch_due(self, step: Step) -> bool:
        """Sequences are held only for a few steps, and only while that can make their batch larger."""
        interval = min(MAX_ADMISSION_INTERVAL, len(self.running) // RUNNING_PER_HELD_STEP)
        is_prefilling = any(len(chunk.uncached) > 1 for chunk in step.chunks)
        if is_prefilling or self._steps_since_admission >= interval:
            return True
        batch = list(islice(self.waiting, self._settings.max_num_seqs - len(self.running)))
        tokens = step.tokens + sum(map(len, batch))
        image_tokens = sum(sequence.unencoded_image_tokens for sequence in batch)
        return tokens >= self._token_budget or image_tokens >= self._image_budget

    def _can_admit(self, step: Step) -> bool:
        """The whole prompt must fit, or a prefill would be thrown away half done."""
        return (
            bool(self.waiting)
            and len(self.running) < self._settings.max_num_seqs
            and step.tokens < self._token_budget
            and len(self.waiting[0]) <= self.pool.capacity_for([])
            and not (self.admits_in_batches and self._would_spill(self.waiting[0], step))
        )

    def _would_spill(self, sequence: Sequence, step: Step) -> bool:
        """Whether its images do not fit beside the step's others, and would make the next step eager too."""
        image_tokens = sequence.unencoded_image_tokens
        return (
            bool(step.image_tokens and image_tokens) and step.image_tokens + image_tokens > self._image_budget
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
        """Add as much of the sequence to the step as the budgets allow."""
        budget_end = sequence.cached + self._token_budget - step.tokens
        end, new_images = self._fit_images(sequence, min(len(sequence), budget_end), step)
        if end == sequence.cached:
            return
        proposal = []
        if end == len(sequence):  # a proposal uses only spare budget and free blocks, and never preempts
            room = min(budget_end, self.pool.capacity_for(sequence.blocks)) - end
            proposal = sequence.propose()[:room]
            self.pool.resize(sequence.blocks, end + len(proposal))
        uncached = sequence.uncached()[: end - sequence.cached]
        step.add(Chunk(sequence, sequence.cached, uncached, proposal, new_images))

    def _fit_images(self, sequence: Sequence, end: int, step: Step) -> tuple[int, range]:
        """The chunk's end, moved back before any image that exceeds the budget, and the images to encode."""
        spent = step.image_tokens
        index = sequence.encoded_images
        while index < len(sequence.images):
            image = sequence.images[index]
            if image.start >= end:
                break
            # An image cannot be split, so one that is larger than the budget gets a step's whole budget.
            if spent and spent + image.length > self._image_budget:
                end = image.start
                break
            spent += image.length
            index += 1
        return end, range(sequence.encoded_images, index)
