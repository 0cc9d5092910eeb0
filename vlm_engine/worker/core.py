"""The engine's core: it admits requests, and each step schedules, runs and records one batch."""

import math
from typing import NamedTuple

import torch

from ..errors import RequestError
from ..hardware.platforms.interface import Capture
from ..loading.checkpoint import Checkpoint
from ..messages import DRAFT_GAP, Answer
from ..models.interface import Model, Prompt, check_prompt_length
from ..runtime import profiling
from ..runtime.ipc import Finished, ReplicaLoad, Streamed, Submit
from ..scheduling.proposers import GAP, PromptLookupProposer
from ..scheduling.scheduler import Scheduler, Step
from ..scheduling.sequence import Sequence
from ..settings import EngineSettings
from .adapters import AdapterStore
from .detokenizer import Detokenizer
from .graphs import graph_shapes
from .model_runner import ModelRunner, RequestInputs


class _ActiveRequest(NamedTuple):
    sequence: Sequence
    detokenizer: Detokenizer
    stream: bool


class EngineCore:
    def __init__(self, model: Model, checkpoint: Checkpoint, settings: EngineSettings) -> None:
        self.model = model
        self._settings = settings
        self._context = checkpoint.context
        self.scheduler = Scheduler(settings, checkpoint.num_blocks)
        self.runner = ModelRunner(model, checkpoint.num_blocks, settings.block_size)
        self.adapters = AdapterStore(model.decoder.lora)
        self._active: dict[int, _ActiveRequest] = {}

    @property
    def load(self) -> ReplicaLoad:
        return ReplicaLoad(len(self._active), self.scheduler.pool.num_used)

    def use_graphs(self, capture: Capture) -> None:
        """Capture and check the decode graphs, and from now on plan the steps so that most can use one."""
        block_size = self._settings.block_size
        is_in_place = self.model.decoder.ops.attends_in_place(block_size)
        shapes = graph_shapes(self._settings.max_num_seqs, self._context, block_size, is_in_place)
        self.runner.capture(shapes, capture)
        self.scheduler.admits_in_batches = True

    def add(self, submit: Submit, prompt: Prompt | None = None) -> None:
        """Queue a request, with its `prompt` if that is prepared. Raises `RequestError` to refuse it."""
        request = submit.request
        tokenizer = self.model.tokenizer
        if request.max_tokens is not None and request.max_tokens < 1:
            raise RequestError("max_tokens must be at least 1")
        adapter = self.adapters.get(submit.adapter_id)
        prompt = prompt or self.model.prompt(request.messages)
        check_prompt_length(self._context, len(prompt.tokens))
        room = self._context - len(prompt.tokens)
        if not prompt.tokens or max(prompt.tokens) >= self.model.decoder.vocabulary_size:
            raise RequestError("the prompt is empty, or holds a token that the model does not have")
        sequence = Sequence(
            id=submit.id,
            prompt=prompt.tokens,
            max_tokens=min(request.max_tokens or room, room),
            end_tokens=tokenizer.end_tokens,
            images=prompt.images,
            draft_proposer=PromptLookupProposer(self._tokenize_draft(request.draft)),
            cuts_loops=request.cut_loops,
        )
        self._active[submit.id] = _ActiveRequest(sequence, Detokenizer(tokenizer, request), submit.stream)
        self.runner.inputs[submit.id] = RequestInputs(request, prompt, adapter)
        self.scheduler.add(sequence)

    def drop(self, request_id: int) -> None:
        """Free all that a request holds, if it has not ended already."""
        if active := self._active.pop(request_id, None):
            self.scheduler.remove(active.sequence)
            del self.runner.inputs[request_id]

    def step(self) -> list[Streamed | Finished]:
        """One forward pass, and what it added to the answers."""
        step = self.scheduler.schedule()
        try:
            choices = self.runner.run(step, meanwhile=self._detokenize_all)
        except (MemoryError, RuntimeError) as error:
            if not _is_out_of_memory(error):
                raise
            return self._recover_from_out_of_memory(step)
        self.scheduler.record(step, choices)
        outputs = [self._output(self._active[chunk.sequence.id]) for chunk in step.chunks]
        return [output for output in outputs if output]

    def _detokenize_all(self) -> None:
        for sequence in self.scheduler.running:
            self._active[sequence.id].detokenizer.update(sequence.choices)

    def _recover_from_out_of_memory(self, step: Step) -> list[Streamed | Finished]:
        """Retry with smaller steps, or fail the request if its step was a single token."""
        if self.scheduler.shrink_below(step):
            return []
        (chunk,) = step.chunks
        self.drop(chunk.sequence.id)
        return [Finished(chunk.sequence.id, RequestError("out of memory even alone; send a smaller image"))]

    def _output(self, active: _ActiveRequest) -> Streamed | Finished | None:
        """What to send the parent about a request after a step, if anything."""
        sequence, detokenizer, stream = active
        if sequence.choices and math.isnan(sequence.choices[-1].logprob):
            self.drop(sequence.id)
            return Finished(sequence.id, RequestError("the logits are NaN; check any adapter, and --dtype"))
        if not (sequence.finish_reason or stream or detokenizer.has_stop_strings):
            return None  # nothing needs its text yet, so that is left for while the next step runs
        detokenizer.update(sequence.choices)
        reason = "stop" if detokenizer.hit_stop_string else sequence.finish_reason
        if not reason:
            start, tokens = detokenizer.release()
            return Streamed(sequence.id, start, tokens) if stream and tokens else None
        self.drop(sequence.id)
        profiling.count("requests", 1)
        profiling.count("tokens of prompts", len(sequence.prompt))
        profiling.count("tokens of answers", len(sequence.answer))
        answer = Answer(
            tokens=tuple(detokenizer.tokens),
            finish_reason=reason,
            draft_tokens=len(sequence.draft_proposer),
            accepted_draft_tokens=sequence.draft_proposer.accepted,
            prompt_tokens=len(sequence.prompt),
        )
        return Finished(sequence.id, answer)

    def _tokenize_draft(self, text: str) -> list[int]:
        tokens: list[int] = []
        for passage in text.split(DRAFT_GAP):
            tokens += [*self.model.tokenizer.encode(passage), GAP]
        # A tokenizer may know more tokens than its model does.
        return [token if token < self.model.decoder.vocabulary_size else GAP for token in tokens]


def _is_out_of_memory(error: Exception) -> bool:
    message = str(error)
    if "The Inner error is reported" in message:  # an NPU's queued operator failed, so a retry cannot work
        return False
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    # On a CPU torch raises a plain `RuntimeError`, worded by its allocator or by oneDNN.
    return any(words in message for words in ("allocate memory", "bad_alloc", "out of memory"))
