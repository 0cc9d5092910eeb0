"""An answer's text as it grows: decoding, stop strings, and what is safe to stream."""

from ..messages import Request, Token
from ..models.tokenizer import ChatTokenizer
from ..scheduling.sequence import Choice


class Detokenizer:
    def __init__(self, tokenizer: ChatTokenizer, request: Request) -> None:
        self._tokenizer, self._stops = tokenizer, [stop for stop in request.stop if stop]
        self._decode = tokenizer.decoder(request.skip_special_tokens)
        self._text = ""
        self._held_characters = max(map(len, self._stops), default=1) - 1  # they may begin a stop string
        self._released = 0
        self.tokens: list[Token] = []
        self.hit_stop_string = False

    def update(self, choices: list[Choice]) -> None:
        """Catch up with the answer so far, which is shorter than before once a loop has been cut."""
        del self.tokens[len(choices) :]
        for choice in choices[len(self.tokens) :]:
            alternatives = tuple(
                (self._tokenizer.text_of(token), logprob) for token, logprob in choice.top_logprobs
            )
            self.tokens.append(Token(choice.token, self._decode(choice.token), choice.logprob, alternatives))
            searched = max(0, len(self._text) - self._held_characters)
            self._text += self.tokens[-1].text
            if found := [at for stop in self._stops if (at := self._text.find(stop, searched)) >= 0]:
                self._cut_at(min(found))
                return

    def release(self) -> tuple[int, tuple[Token, ...]]:
        """The tokens not given out before that no stop string can still take back, and their first index."""
        start, end, held = self._released, len(self.tokens), 0
        while end > start and held < self._held_characters:
            end -= 1
            held += len(self.tokens[end].text)
        self._released = end
        return start, tuple(self.tokens[start:end])

    def _cut_at(self, length: int) -> None:
        self.hit_stop_string, excess = True, len(self._text) - length
        while excess:
            last = self.tokens.pop()
            if len(last.text) > excess:
                self.tokens.append(last._replace(text=last.text[:-excess]))
            excess -= min(excess, len(last.text))
