"""Running one scheduled step through the model. The KV cache and the image embeddings are kept here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
import torch
from torch import Tensor

from ..hardware.platforms.interface import Capture
from ..messages import Request
from ..models.interface import Model, Prompt
from ..ops.kv_cache import AttentionMetadata, Segment
from ..ops.lora import AdapterRows, AdapterWeights
from ..ops.upload import upload
from ..runtime import profiling
from ..scheduling.scheduler import Chunk, Step
from ..scheduling.sequence import Choice
from .adapters import adapter_rows
from .device_sampler import DeviceSampler, Row
from .graphs import DecodeGraphs, Shape
from .row_samplers import row_samplers

LOGIT_ROWS = 128  # rows computed at a time: a long draft's logits would otherwise take gigabytes
CPU_LOGIT_ROWS = 48  # `malloc` maps a block of over 32 MB afresh each time, which doubles its cost


@dataclass
class RequestInputs:
    """Image embeddings are cached, so that preemption does not rerun the vision encoder."""

    request: Request
    prompt: Prompt
    adapter: AdapterWeights | None = None
    embeddings: dict[int, Tensor] = field(default_factory=dict)  # by the image span's index


class ModelRunner:
    def __init__(self, model: Model, num_blocks: int, block_size: int) -> None:
        self._model = model
        self._block_size = block_size
        self.cache = model.decoder.empty_cache(num_blocks + 1, block_size)  # one more, for graphs' padding
        self._graphs: DecodeGraphs | None = None
        self.samples_on_device = False
        self.inputs: dict[int, RequestInputs] = {}  # by sequence id

    def capture(self, shapes: list[Shape], capture: Capture) -> None:
        self._graphs = DecodeGraphs(shapes, self._model.decoder, self.cache, self._block_size, capture)

    @torch.inference_mode()
    def run(self, step: Step, meanwhile: Callable[[], None]) -> list[list[Choice]]:
        """The model's choices for each chunk of the step. If this fails, the step can be planned anew.

        `meanwhile` is work for the host, which is done while a device runs the decoder.
        """
        with profiling.stage("engine: vision tower"):
            self._encode_images(step.chunks)
        is_prefill = any(len(chunk.uncached) > 1 for chunk in step.chunks)
        with profiling.stage("engine: prefill" if is_prefill else "engine: decoding"):
            hidden = self._run_decoder(step.chunks)
        with profiling.stage("engine: logits and sampling"):
            meanwhile()
            choices = iter(self._sample(hidden, list(self._rows(step.chunks))))
            return [list(islice(choices, chunk.num_choices)) for chunk in step.chunks]

    def _run_decoder(self, chunks: list[Chunk]) -> Tensor:
        """The last hidden state of each row that needs logits."""
        decoder = self._model.decoder
        segments = list(_segments(chunks))
        rows = self._embed(chunks, segments)
        metadata = AttentionMetadata(segments, self._block_size, decoder.ops.device)
        positions: list[list[int]] = []
        for chunk in chunks:
            positions += self.inputs[chunk.sequence.id].prompt.positions_of(chunk.start, chunk.end)
        rotary = decoder.rotary(torch.from_numpy(np.array(positions)))
        adapters = [self.inputs[chunk.sequence.id].adapter for chunk in chunks]
        adapted = adapter_rows(adapters, segments, metadata.device)
        graph = self._graphs.for_step(metadata) if self._graphs and not adapted else None  # none has adapters
        with decoder.lora.applying(adapted):
            hidden = graph(rows, rotary, metadata) if graph else decoder(rows, rotary, self.cache, metadata)
        logit_rows: list[int] = []
        for chunk, segment in zip(chunks, segments, strict=True):
            logit_rows.extend(range(segment.rows.stop - chunk.num_choices, segment.rows.stop))
        profiling.count("steps", 1)
        profiling.count("cached tokens read", sum(segment.context for segment in segments))
        profiling.count("rows through the decoder", len(rows))
        return hidden.index_select(0, upload(torch.tensor(logit_rows, dtype=torch.int32), metadata.device))

    def _encode_images(self, chunks: list[Chunk]) -> None:
        """Encode the step's new images, one batch an adapter. A retried step may have some already."""
        pending: list[tuple[RequestInputs, int]] = []
        for chunk in chunks:
            inputs = self.inputs[chunk.sequence.id]
            pending += [(inputs, index) for index in chunk.new_images if index not in inputs.embeddings]
        for adapter in dict.fromkeys(inputs.adapter for inputs, _ in pending):
            own = [(inputs, index) for inputs, index in pending if inputs.adapter is adapter]
            with self._model.decoder.lora.applying([AdapterRows(adapter)] if adapter else []):
                embeddings = self._model.encode_images([inputs.prompt.pixels[index] for inputs, index in own])
            for (inputs, index), embedding in zip(own, embeddings, strict=True):
                inputs.embeddings[index] = embedding

    def _embed(self, chunks: list[Chunk], segments: list[Segment]) -> Tensor:
        """Token embeddings, with the images' put in. A chunk may begin or end in the middle of an image."""
        tokens: list[int] = []
        for chunk in chunks:
            tokens += chunk.uncached + chunk.proposal
        rows = self._model.decoder.embed(tokens)
        for chunk, segment in zip(chunks, segments, strict=True):
            shift = segment.rows.start - chunk.start
            for index, embedding in self.inputs[chunk.sequence.id].embeddings.items():
                span = chunk.sequence.images[index]
                first = max(span.start, chunk.start)
                last = min(span.end, chunk.end)
                if first < last:
                    rows[first + shift : last + shift] = embedding[first - span.start : last - span.start]
        return rows

    def _rows(self, chunks: list[Chunk]) -> Iterator[Row]:
        """Each position is sampled as if the proposed tokens before it had been accepted."""
        for chunk in chunks:
            sequence = chunk.sequence
            request = self.inputs[sequence.id].request
            for accepted in range(chunk.num_choices):
                yield Row(request, sequence.prompt, sequence.answer + chunk.proposal[:accepted])

    def _sample(self, hidden: Tensor, rows: list[Row]) -> list[Choice]:
        decoder = self._model.decoder
        size = CPU_LOGIT_ROWS if hidden.is_cpu else LOGIT_ROWS
        blocks = (decoder.logits(hidden[start : start + size]) for start in range(0, len(hidden), size))
        if not self.samples_on_device:
            samplers = chain.from_iterable(map(row_samplers, blocks))
            return [sampler(*row) for sampler, row in zip(samplers, rows, strict=True)]
        device_sampler = DeviceSampler(rows, decoder.ops.device)
        for logits in blocks:
            device_sampler.add(logits)
        return device_sampler.choices()


def _segments(chunks: list[Chunk]) -> Iterator[Segment]:
    row = 0
    for chunk in chunks:
        length = chunk.end - chunk.start
        yield Segment(slice(row, row + length), chunk.end, chunk.sequence.blocks)
        row += length
