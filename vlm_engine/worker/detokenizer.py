"""Incremental detokenization: an answer's text as it grows, its stop strings, and what may be streamed."""

from ..messages import Request, Token
from ..models.tokenizer import ChatTokenizer
from ..scheduling.sequence import Choice


class Detokenizer:
    def __init__(self, tokenizer: ChatTokenizer, request: Request) -> None:
        self._tokenizer = tokenizer
        self._stops = [stop for stop in request.stop if stop]
        self._decode = tokenizer.decoder(request.skip_special_tokens)
        self._text = ""
        self._held_characters = max(map(len, self._stops), default=1) - 1  # they may start a stop string
        self._released = 0
        self.tokens: list[Token] = []
        self.hit_stop_string = False

    @property
    def has_stop_strings(self) -> bool:
        return bool(self._stops)

    def update(self, choices: list[Choice]) -> None:
        """Catch up with the answer so far. It gets shorter when a repetition loop is cut."""
        del self.tokens[len(choices) :]
        for choice in choices[len(self.tokens) :]:
            alternatives = tuple(
                (self._tokenizer.text_of(token), logprob) for token, logprob in choice.top_logprobs
            )
            self.tokens.append(Token(choice.token, self._decode(choice.token), choice.logprob, alternatives))
            search_start = max(0, len(self._text) - self._held_characters)
            self._text += self.tokens[-1].text
            positions = [self._text.find(stop, search_start) for stop in self._stops]
            found = [position for position in positions if position >= 0]
            if found:
                self._cut_at(min(found))
                return

    def release(self) -> tuple[int, tuple[Token, ...]]:
        """The index of the first token not yet streamed, and the tokens from there that may be streamed now.

        The last few are held back while they could still turn out to be part of a stop string.
        """
        start = self._released
        end = len(self.tokens)
        held = 0
        while end > start and held < self._held_characters:
            end -= 1
            held += len(self.tokens[end].text)
        self._released = end
        return start, tuple(self.tokens[start:end])

    def _cut_at(self, length: int) -> None:
        """Keep only the first `length` characters of the text."""
        self.hit_stop_string = True
        excess = len(self._text) - length
        while excess:
            last = self.tokens.pop()
            if len(last.text) > excess:
                self.tokens.append(last._replace(text=last.text[:-excess]))
            excess -= min(excess, len(last.text))
