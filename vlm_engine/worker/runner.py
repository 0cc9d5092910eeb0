"""Running one scheduled step through the model. This is where the tensors live."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import torch
from torch import Tensor

from ..models.interface import Model
from ..ops.paging import Paging, Segment
from ..scheduling.scheduler import Chunk, Step
from ..scheduling.sequence import Choice
from ..settings import EngineSettings

LOGIT_ROWS = 128  # at a time: a long draft's logits would otherwise take gigabytes


@dataclass
class Images:
    """A request's images. The embeddings stay until it ends, so a preempted request never sees twice."""

    unseen: list[Tensor]
    embeddings: list[Tensor] = field(default_factory=list)


class Runner:
    def __init__(self, model: Model, settings: EngineSettings) -> None:
        self._model, self._block_size = model, settings.block_size
        self._cache = model.decoder.empty_cache(settings.num_blocks, settings.block_size)
        self.images: dict[int, Images] = {}  # by sequence id

    @torch.inference_mode()
    def run(self, step: Step) -> list[list[Choice]]:
        """The model's choices for each chunk of the step."""
        self._encode_images(step.chunks)
        segments = list(_segments(step.chunks))
        inputs = torch.cat([self._embed(chunk) for chunk in step.chunks])
        hidden = self._model.decoder(inputs, self._cache, Paging(segments, self._block_size))
        wanted = [
            row
            for chunk, segment in zip(step.chunks, segments, strict=True)
            for row in range(segment.rows.stop - chunk.num_choices, segment.rows.stop)
        ]
        choices = self._choose(hidden[wanted])
        return [list(islice(choices, chunk.num_choices)) for chunk in step.chunks]

    def _encode_images(self, chunks: list[Chunk]) -> None:
        owners = [self.images[chunk.sequence.id] for chunk in chunks for _ in chunk.new_images]
        if owners:
            embeddings = self._model.encode_images([owner.unseen.pop(0) for owner in owners])
            for owner, embedding in zip(owners, embeddings, strict=True):
                owner.embeddings.append(embedding)

    def _embed(self, chunk: Chunk) -> Tensor:
        """A chunk may begin or end in the middle of an image."""
        rows = self._model.decoder.embed(chunk.known + chunk.guess)
        embeddings = self.images[chunk.sequence.id].embeddings
        for span, embedding in zip(chunk.sequence.images, embeddings, strict=False):
            first, last = max(span.start, chunk.start), min(span.end, chunk.end)
            if first < last:
                rows[first - chunk.start : last - chunk.start] = embedding[
                    first - span.start : last - span.start
                ]
        return rows

    def _choose(self, hidden: Tensor) -> Iterator[Choice]:
        for start in range(0, len(hidden), LOGIT_ROWS):
            logprobs = (
                self._model.decoder.logits(hidden[start : start + LOGIT_ROWS]).log_softmax(dim=-1).numpy()
            )
            for row in logprobs:
                token = int(row.argmax())  # numpy's is vectorised, and torch's is not
                yield Choice(token, float(row[token]))


def _segments(chunks: list[Chunk]) -> Iterator[Segment]:
    row = 0
    for chunk in chunks:
        length = chunk.end - chunk.start
        yield Segment(slice(row, row + length), chunk.end, chunk.sequence.blocks)
        row += length
