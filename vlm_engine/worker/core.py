"""The engine proper: requests in, then schedule, run and record until they have ended."""

from ..errors import RequestError
from ..messages import DRAFT_GAP, Answer, Request, Token
from ..models.interface import Model
from ..scheduling.drafts import GAP, Draft
from ..scheduling.scheduler import Scheduler
from ..scheduling.sequence import Sequence
from ..settings import EngineSettings
from .runner import Images, Runner


class EngineCore:
    def __init__(self, model: Model, settings: EngineSettings) -> None:
        self._model = model
        self.scheduler = Scheduler(settings)
        self.runner = Runner(model, settings)
        cache_tokens = settings.num_blocks * settings.block_size
        self._context = min(model.decoder.config.max_position_embeddings, cache_tokens)

    def add(self, request_id: int, request: Request) -> None:
        """Queue a request, or raise `RequestError` if it could never be answered."""
        if request.max_tokens is not None and request.max_tokens < 1:
            raise RequestError("max_tokens must be at least 1")
        prompt = self._model.prompt(request.messages)
        room = self._context - len(prompt.tokens)
        if room < 1:
            raise RequestError(
                f"the prompt has {len(prompt.tokens)} tokens and the context holds {self._context}; "
                "send less text or fewer tiles"
            )
        if not prompt.tokens or max(prompt.tokens) >= self._model.decoder.vocabulary_size:
            raise RequestError("the prompt is empty, or holds a token that the model does not have")
        max_tokens, end_tokens = min(request.max_tokens or room, room), self._model.tokenizer.end_tokens
        draft = self._draft(request.draft)
        self.runner.images[request_id] = Images(prompt.pixels)
        self.scheduler.add(Sequence(request_id, prompt.tokens, max_tokens, end_tokens, prompt.images, draft))

    def step(self) -> list[tuple[int, Answer]]:
        """One forward pass, and the answers that it completed."""
        step = self.scheduler.schedule()
        ended = self.scheduler.record(step, self.runner.run(step))
        for sequence in ended:
            del self.runner.images[sequence.id]
        return [(sequence.id, self._answer(sequence)) for sequence in ended]

    def _draft(self, text: str) -> Draft:
        tokens: list[int] = []
        for passage in text.split(DRAFT_GAP):
            tokens += [*self._model.tokenizer.encode(passage), GAP]
        # A tokenizer may know more tokens than its model does.
        return Draft([token if token < self._model.decoder.vocabulary_size else GAP for token in tokens])

    def _answer(self, sequence: Sequence) -> Answer:
        assert sequence.finish_reason
        pieces = self._model.tokenizer.pieces(sequence.answer)
        tokens = tuple(map(Token, sequence.answer, pieces, sequence.logprobs))
        return Answer(tokens, sequence.finish_reason, len(sequence.draft), sequence.draft.accepted)
