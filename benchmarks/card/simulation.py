"""The step loop, with the pipeline's window of pages and the parent's queue in front of it."""

import heapq
import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch

from pagelift.pipeline.parser import ACCELERATOR_WINDOW
from pagelift.vlm_engine import EngineSettings, Request
from pagelift.vlm_engine.hardware.backends import NVIDIA
from pagelift.vlm_engine.loading.checkpoint import open_checkpoint
from pagelift.vlm_engine.models import load_model
from pagelift.vlm_engine.ops.cuda import flash_operators
from pagelift.vlm_engine.ops.numerics import Numerics
from pagelift.vlm_engine.runtime.ipc import Finished, Submit
from pagelift.vlm_engine.worker.core import EngineCore

from .device import CUDA, SimulatedCard
from .workload import page_requests, save_thin_checkpoint

NUM_BLOCKS = 4096
# These are compiled on the card. They neither wait nor touch the cache, so the plain ones count the same.
COMPILED = frozenset({"swiglu", "quick_gelu", "rotate"})


@dataclass
class Counts:
    steps: int = 0
    decode_tokens: int = 0  # all of an answer but its first token
    graph_tokens: int = 0
    cache_copies: int = 0
    waits: int = 0
    most_waits: int = 0  # in one step
    longest_delay: int = 0  # steps from reaching the worker to the first token


class _Job(NamedTuple):
    page: int  # its priority
    id: int
    request: Request
    crops: list[Request]  # asked for once it is answered


class _Pipeline:
    """Keeps a window of pages open, and the worker as full as `LocalEngine` does."""

    def __init__(self, pages: int, capacity: int) -> None:
        self._unopened = iter(range(pages))
        self._capacity = capacity
        self._ids = itertools.count()
        self._queue: list[_Job] = []
        self._assigned: dict[int, _Job] = {}

    def feed(self, core: EngineCore) -> None:
        open_pages = {job.page for job in (*self._queue, *self._assigned.values())}
        for page in itertools.islice(self._unopened, ACCELERATOR_WINDOW - len(open_pages)):
            self._push(page, *page_requests(page))
        while self._queue and len(self._assigned) < self._capacity:
            job = heapq.heappop(self._queue)
            self._assigned[job.id] = job
            core.add(Submit(job.id, job.request))

    def finish(self, finished: Finished) -> None:
        if isinstance(finished.outcome, Exception):
            raise finished.outcome
        job = self._assigned.pop(finished.id)
        for crop in job.crops:
            self._push(job.page, crop, [])

    def _push(self, page: int, request: Request, crops: list[Request]) -> None:
        heapq.heappush(self._queue, _Job(page, next(self._ids), request, crops))


@torch.inference_mode()
def simulate(pages: int, disabled: frozenset[str] = frozenset()) -> Counts:
    with tempfile.TemporaryDirectory() as folder, SimulatedCard() as card:
        save_thin_checkpoint(Path(folder))
        settings = EngineSettings.model_validate(
            {**NVIDIA.defaults, "model": folder, "num_blocks": NUM_BLOCKS}
        )
        core = _start(settings, disabled, card)
        return _run(core, _Pipeline(pages, settings.max_num_seqs), card)


def _start(settings: EngineSettings, disabled: frozenset[str], card: SimulatedCard) -> EngineCore:
    """As a worker starts on an A100, less the checks, which need results."""
    checkpoint = open_checkpoint(settings)
    ops = flash_operators(torch.bfloat16, CUDA, disabled | COMPILED)
    core = EngineCore(load_model(checkpoint, Numerics.uniform(ops)), checkpoint, settings)
    card.cache = [tensor.untyped_storage() for layer in core.runner.cache for tensor in layer]
    core.runner.samples_on_device = True
    core.use_graphs(card.capture)
    return core


def _run(core: EngineCore, pipeline: _Pipeline, card: SimulatedCard) -> Counts:
    counts = Counts()
    arrivals: dict[int, int] = {}  # the step, by request
    pipeline.feed(core)
    while not core.scheduler.idle:
        lengths = {each: len(each.answer) for each in (*core.scheduler.running, *core.scheduler.waiting)}
        card.waits = card.cache_copies = card.replays = 0
        outputs = core.step()
        counts.steps += 1
        counts.waits += card.waits
        counts.most_waits = max(counts.most_waits, card.waits)
        counts.cache_copies += card.cache_copies
        for sequence, length in lengths.items():
            if length:
                counts.decode_tokens += len(sequence.answer) - length
                counts.graph_tokens += card.replays * (len(sequence.answer) - length)
            else:
                delay = counts.steps - arrivals.setdefault(sequence.id, counts.steps)
                counts.longest_delay = max(counts.longest_delay, delay)
        for output in outputs:
            assert isinstance(output, Finished)  # nothing streams
            pipeline.finish(output)
        pipeline.feed(core)
    return counts
