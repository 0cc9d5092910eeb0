"""Guessing the next tokens, so that one forward pass can confirm several.

A guess is kept only where it equals the model's own choice, so guessing never changes an answer.
"""

from collections import Counter, defaultdict

GAP = -1  # in a draft's tokens: nothing is known of what stands here

MIN_MATCH = 2  # tokens of the answer that must stand in the draft before it is followed again
PROPOSED_PER_MATCHED_TOKEN = 4  # trust grows with the match, which bounds the work lost on a wrong draft
MAX_MATCH = 64

MIN_NGRAM_COUNT = 2
MIN_NGRAM_SHARE = 0.7  # a wrong guess costs about half a decode step on a CPU
MAX_NGRAM_PROPOSAL = 6
NGRAM_CONTEXT_SIZES = (3, 2, 1)


class PromptLookupProposer:
    """The caller's guess at the answer. After a mismatch it finds its place again."""

    def __init__(self, tokens: list[int]) -> None:
        self._tokens = tokens
        self._confirmed: set[int] = set()
        self._cursor = 0  # where the latest match ended
        self._matched = 0  # its length, or 0 once the answer has left the draft
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(tokens):
            self._places[token].append(place)

    def __len__(self) -> int:
        return len(self._tokens) - self._tokens.count(GAP)

    @property
    def accepted(self) -> int:
        """How many of the draft's tokens the answer has agreed with."""
        return len(self._confirmed)

    def propose(self, answer: list[int]) -> list[int]:
        if answer == self._tokens[: len(answer)]:  # no disagreement so far, so offer all the rest
            start, length = len(answer), len(self._tokens)
        else:
            start, length = self._cursor, self._matched * PROPOSED_PER_MATCHED_TOKEN
        proposal = self._tokens[start : start + length]
        return proposal[: proposal.index(GAP)] if GAP in proposal else proposal

    def observe(self, answer: list[int]) -> None:
        """Note the answer's newest token."""
        end, self._matched = self._locate(answer)
        if self._matched:
            self._confirmed.update(range(end - self._matched, end))
            self._cursor = end

    def _locate(self, answer: list[int]) -> tuple[int, int]:
        """Where the longest match of the answer's tail ends in the draft, and its length."""
        ends = [place + 1 for place in self._places.get(answer[-1], [])]
        ends.sort(key=lambda end: end <= self._cursor)  # among equals, the next one ahead wins
        matches = ((end, self._match_length(answer, end)) for end in ends)
        end, matched = max(matches, key=lambda match: match[1], default=(0, 0))
        return (end, matched) if matched >= min(MIN_MATCH, len(answer)) else (0, 0)

    def _match_length(self, answer: list[int], end: int) -> int:
        limit = min(len(answer), end, MAX_MATCH)
        return next((n for n in range(limit) if answer[-1 - n] != self._tokens[end - 1 - n]), limit)


class NgramProposer:
    """What has nearly always followed the last few tokens in this answer: markup, mostly."""

    def __init__(self) -> None:
        self._followers: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)

    def observe(self, answer: list[int]) -> None:
        for size in NGRAM_CONTEXT_SIZES:
            if len(answer) > size:
                self._followers[tuple(answer[-size - 1 : -1])][answer[-1]] += 1

    def propose(self, answer: list[int]) -> list[int]:
        tail, proposal = answer[-max(NGRAM_CONTEXT_SIZES) :], list[int]()
        while (
            len(proposal) < MAX_NGRAM_PROPOSAL
            and (token := self._usual_follower(tail + proposal)) is not None
        ):
            proposal.append(token)
        return proposal

    def _usual_follower(self, tokens: list[int]) -> int | None:
        for size in NGRAM_CONTEXT_SIZES:
            followers = self._followers.get(tuple(tokens[-size:]))
            if followers and followers.total() >= MIN_NGRAM_COUNT:
                token, count = followers.most_common(1)[0]
                return token if count >= MIN_NGRAM_SHARE * followers.total() else None
        return None
