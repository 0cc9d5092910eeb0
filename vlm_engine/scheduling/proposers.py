"""Speculative decoding without a draft model: propose tokens, so that one forward pass can verify several.

A proposed token is kept only if it equals the model's own choice, so proposals never change an answer.
"""

import math
from collections import Counter, defaultdict

GAP = -1  # a token in a draft that stands for unknown text

MIN_MATCH = 2  # after a mismatch, this many tokens must match the draft before it is followed again
PROPOSED_PER_MATCHED_TOKEN = 4  # a short match gets a short proposal, so a wrong draft wastes little work
MAX_MATCH = 64
STEP_COST = 1  # of one more step for a sequence in a batch, in proposed tokens
USUAL_RUN = 30  # tokens that a draft is taken to get right between mistakes, until it has made some

MIN_NGRAM_COUNT = 2  # times that a context must have been seen
MIN_NGRAM_SHARE = 0.7  # of those times, for one next token: a wrong proposal costs half a CPU decode step
MAX_NGRAM_PROPOSAL = 6
NGRAM_CONTEXT_SIZES = (3, 2, 1)  # tried in this order


class PromptLookupProposer:
    """Looks up the end of the answer in the caller's draft, and proposes what follows it there."""

    def __init__(self, tokens: list[int]) -> None:
        self._tokens = tokens
        self._accepted: set[int] = set()  # positions in the draft
        self._cursor = 0  # where the latest match ended
        self._matched = 0  # its length, or 0 once the answer has left the draft
        self._mistakes = 0
        self._positions: defaultdict[int, list[int]] = defaultdict(list)  # by token
        for position, token in enumerate(tokens):
            self._positions[token].append(position)

    def __len__(self) -> int:
        return len(self._tokens) - self._tokens.count(GAP)

    @property
    def accepted(self) -> int:
        """How many of the draft's tokens the answer has agreed with."""
        return len(self._accepted)

    def propose(self, answer: list[int]) -> list[int]:
        if answer == self._tokens[: len(answer)]:  # no mismatch so far, so propose all the rest
            proposal = self._tokens[len(answer) :]
        else:
            end = self._cursor + min(self._matched * PROPOSED_PER_MATCHED_TOKEN, self._best_length())
            proposal = self._tokens[self._cursor : end]
        if GAP in proposal:
            return proposal[: proposal.index(GAP)]
        return proposal

    def observe(self, answer: list[int]) -> None:
        """Call this after each token that is added to the answer."""
        expected = self._tokens[self._cursor : self._cursor + 1] if self._matched else []
        end, matched = self._longest_match(answer)
        self._mistakes += expected not in ([], [GAP], answer[-1:])
        if expected == [GAP]:  # most are one token, such as a coordinate
            self._cursor += 1
            self._matched = MIN_MATCH
        elif expected == answer[-1:] and matched <= self._matched:  # a lookup cannot see past a gap
            self._accepted.add(self._cursor)
            self._cursor += 1
            self._matched = min(MAX_MATCH, self._matched + 1)
        else:
            self._matched = matched
            if matched:
                self._accepted.update(range(end - matched, end))
                self._cursor = end

    def _best_length(self) -> int:
        """A longer proposal needs fewer steps, but wastes more at each mistake. The two costs meet here."""
        run = (self.accepted + USUAL_RUN) / (self._mistakes + 1)
        return math.ceil(math.sqrt(2 * STEP_COST * run))

    def _longest_match(self, answer: list[int]) -> tuple[int, int]:
        """Where the longest match of the answer's tail ends in the draft, and its length."""
        ends = [position + 1 for position in self._positions.get(answer[-1], [])]
        ends.sort(key=lambda end: end <= self._cursor)  # of equal matches, the first past the cursor wins
        best_end = 0
        best_length = 0
        for end in ends:
            length = self._match_length(answer, end)
            if length > best_length:
                best_end = end
                best_length = length
        if best_length < min(MIN_MATCH, len(answer)):
            return 0, 0
        return best_end, best_length

    def _match_length(self, answer: list[int], end: int) -> int:
        limit = min(len(answer), end, MAX_MATCH)
        for length in range(limit):
            if answer[-1 - length] != self._tokens[end - 1 - length]:
                return length
        return limit


class NgramProposer:
    """Proposes what has usually followed the last few tokens earlier in this answer: markup, mostly."""

    def __init__(self) -> None:
        self._next_tokens: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)  # by context

    def observe(self, answer: list[int]) -> None:
        """Call this after each token that is added to the answer."""
        for size in NGRAM_CONTEXT_SIZES:
            if len(answer) > size:
                context = tuple(answer[-size - 1 : -1])
                self._next_tokens[context][answer[-1]] += 1

    def propose(self, answer: list[int]) -> list[int]:
        tail = answer[-max(NGRAM_CONTEXT_SIZES) :]
        proposal: list[int] = []
        while len(proposal) < MAX_NGRAM_PROPOSAL:
            token = self._usual_next_token(tail + proposal)
            if token is None:
                break
            proposal.append(token)
        return proposal

    def _usual_next_token(self, tokens: list[int]) -> int | None:
        """The longest context that has been seen often enough decides."""
        for size in NGRAM_CONTEXT_SIZES:
            counts = self._next_tokens.get(tuple(tokens[-size:]))
            if counts and counts.total() >= MIN_NGRAM_COUNT:
                token, count = counts.most_common(1)[0]
                return token if count >= MIN_NGRAM_SHARE * counts.total() else None
        return None
