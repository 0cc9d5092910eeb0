"""The engine proper: requests in, then schedule, run and record until they have ended."""

from typing import NamedTuple

import torch

from ..errors import RequestError
from ..loading.checkpoint import Checkpoint
from ..messages import DRAFT_GAP, Answer
from ..models.interface import Model, refuse_beyond
from ..runtime import profiling
from ..runtime.ipc import Ended, Load, Streamed, Submit
from ..scheduling.drafts import GAP, Draft
from ..scheduling.scheduler import Scheduler, Step
from ..scheduling.sequence import Sequence
from ..settings import EngineSettings
from .runner import Inputs, Runner
from .transcript import Transcript


class _Active(NamedTuple):
    sequence: Sequence
    transcript: Transcript
    stream: bool


class EngineCore:
    def __init__(self, model: Model, checkpoint: Checkpoint, settings: EngineSettings) -> None:
        self.model, self._context = model, checkpoint.context
        self.scheduler = Scheduler(settings, checkpoint.num_blocks)
        self.runner = Runner(model, checkpoint.num_blocks, settings.block_size)
        self._active: dict[int, _Active] = {}

    @property
    def load(self) -> Load:
        return Load(len(self._active), self.scheduler.pool.num_used)

    def add(self, submit: Submit) -> None:
        """Queue a request, or raise `RequestError` if it could never be answered."""
        request, tokenizer = submit.request, self.model.tokenizer
        if request.max_tokens is not None and request.max_tokens < 1:
            raise RequestError("max_tokens must be at least 1")
        prompt = self.model.prompt(request.messages)
        refuse_beyond(self._context, len(prompt.tokens))
        room = self._context - len(prompt.tokens)
        if not prompt.tokens or max(prompt.tokens) >= self.model.decoder.vocabulary_size:
            raise RequestError("the prompt is empty, or holds a token that the model does not have")
        max_tokens, draft = min(request.max_tokens or room, room), self._draft(request.draft)
        sequence = Sequence(
            submit.id,
            prompt.tokens,
            max_tokens,
            tokenizer.end_tokens,
            prompt.images,
            draft,
            request.cut_loops,
        )
        self._active[submit.id] = _Active(sequence, Transcript(tokenizer, request), submit.stream)
        self.runner.inputs[submit.id] = Inputs(request, prompt)
        self.scheduler.add(sequence)

    def drop(self, request_id: int) -> None:
        """Free all that a request holds, if it has not ended already."""
        if active := self._active.pop(request_id, None):
            self.scheduler.remove(active.sequence)
            del self.runner.inputs[request_id]

    def step(self) -> list[Streamed | Ended]:
        """One forward pass, and what it added to the answers."""
        step = self.scheduler.schedule()
        try:
            choices = self.runner.run(step)
        except (MemoryError, RuntimeError) as error:
            if not _is_out_of_memory(error):
                raise
            return self._after_running_out(step)
        self.scheduler.record(step, choices)
        return [news for chunk in step.chunks if (news := self._news(self._active[chunk.sequence.id]))]

    def _after_running_out(self, step: Step) -> list[Streamed | Ended]:
        if self.scheduler.shrink_below(step):
            return []
        (chunk,) = step.chunks
        self.drop(chunk.sequence.id)
        return [Ended(chunk.sequence.id, RequestError("out of memory even alone; send a smaller image"))]

    def _news(self, active: _Active) -> Streamed | Ended | None:
        sequence, transcript, stream = active
        transcript.follow(sequence.choices)
        if reason := "stop" if transcript.has_stopped else sequence.finish_reason:
            self.drop(sequence.id)
            profiling.count("requests", 1)
            profiling.count("tokens of prompts", len(sequence.prompt))
            profiling.count("tokens of answers", len(sequence.answer))
            counts = len(sequence.draft), sequence.draft.accepted, len(sequence.prompt)
            return Ended(sequence.id, Answer(tuple(transcript.tokens), reason, *counts))
        start, tokens = transcript.release()
        return Streamed(sequence.id, start, tokens) if stream and tokens else None

    def _draft(self, text: str) -> Draft:
        tokens: list[int] = []
        for passage in text.split(DRAFT_GAP):
            tokens += [*self.model.tokenizer.encode(passage), GAP]
        # A tokenizer may know more tokens than its model does.
        return Draft([token if token < self.model.decoder.vocabulary_size else GAP for token in tokens])


def _is_out_of_memory(error: Exception) -> bool:
    """On a CPU torch raises a plain `RuntimeError`, worded by its allocator or by oneDNN."""
    if "The Inner error is reported" in str(error):  # an NPU's queued operator failed, and the queue is lost
        return False
    is_typed = isinstance(error, MemoryError | torch.OutOfMemoryError)
    return is_typed or any(words in str(error) for words in ("allocate memory", "bad_alloc", "out of memory"))
