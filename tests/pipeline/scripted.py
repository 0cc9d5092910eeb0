"""An engine that gives the answers that a test has written for it, in granite-docling's grammar."""

import math
from concurrent.futures import Future
from typing import NamedTuple

from pagelift.pipeline.vlm.protocols.granite.protocol import GraniteProtocol
from pagelift.vlm_engine import Answer, Token


class Said(NamedTuple):
    text: str
    finish_reason: str = "stop"
    probability: float = 0.999  # of each character


def element(text, top=0, bottom=500, tag="text", left=0, right=500):
    return f"<{tag}><loc_{left}><loc_{top}><loc_{right}><loc_{bottom}>{text}</{tag}>"


class Scripted:
    """Stands for a `LazyEngine`. An answer is a text, a `Said`, or an error. Empty ones follow."""

    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def get(self):
        return self, GraniteProtocol()

    def submit(self, request):
        self.requests.append(request)
        future, answer = Future(), self.answers.pop(0) if self.answers else ""
        if isinstance(answer, Exception):
            future.set_exception(answer)
        else:
            text, reason, probability = Said(answer) if isinstance(answer, str) else answer
            future.set_result(Answer((Token(0, text, len(text) * math.log(probability)),), reason))
        return future

    def picture(self, index):
        return self.requests[index].messages[0].parts[0]


def texts(result):
    return [block.text for block in result.blocks]


def codes(result):
    return [finding.code for finding in result.page.findings]
