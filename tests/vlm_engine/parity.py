"""The requests that every device must answer as transformers does."""

from pagelift.vlm_engine import Message, Picture, Request
from tests.vlm_engine.tiny import noise

REQUESTS = [
    Request.about(Picture(noise(90, 40, seed=1)), "Read this.", max_tokens=40),
    Request.about(
        Picture(noise(50, 71, seed=2).crop((0, 0, 50, 150))), "And this, half of it flat.", max_tokens=30
    ),
    Request.about(Picture(noise(300, 20, seed=3)), "A line.", max_tokens=50),
    Request((Message("user", ("No image at all.",)),), max_tokens=60),
    Request(
        (
            Message("user", (Picture(noise(99, 20, seed=4)), "Compare", Picture(noise(20, 99, seed=5)))),
            Message("assistant", ("They differ.",)),
            Message("user", ("How?",)),
        ),
        max_tokens=30,
    ),
]


def assert_near(answers, expected, tolerance):
    """In 16 bits a near tie can flip, and an answer then goes its own way. Most must get far before that."""
    agreed = 0
    for answer, (tokens, logprobs) in zip(answers, expected, strict=True):
        for token, wanted, logprob in zip(answer.tokens, tokens, logprobs, strict=False):
            assert abs(token.logprob - logprob) < tolerance
            if token.id != wanted:
                break
            agreed += 1
    assert agreed > 2 * len(answers)
    return agreed / sum(len(tokens) for tokens, _ in expected)
