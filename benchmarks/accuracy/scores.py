"""Scoring a run against truth: by the similarity to expected Markdown, or with another program."""

import re
import shlex
import subprocess
from pathlib import Path

from rapidfuzz.distance import Indel

from .errors import ComparisonError
from .runs import Run

OUTPUT_PLACEHOLDER = "{}"

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Chinese characters
# A word or number, one character of a script without spaces, or a run of one sign such as `##`.
_TOKEN = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]|(\S)\1*")


def similarity(markdown: str, expected: str) -> float:
    """Twice the tokens in the longest common subsequence, over the tokens of both texts: from 0 to 1."""
    return float(Indel.normalized_similarity(_tokens(markdown), _tokens(expected)))


def score_against_truth(run: Run, documents: list[str], truth: Path) -> dict[str, float]:
    """The truth for `a/b.pdf` is `a/b.md`. A document without truth is left out; one without output has 0."""
    scores = {}
    for document in documents:
        expected = (truth / document).with_suffix(".md")
        if expected.exists():
            markdown = run.result(document).read(".md")
            scores[document] = 0.0 if markdown is None else similarity(markdown, expected.read_text("utf-8"))
    if not scores:
        raise ComparisonError(f"{truth} holds no Markdown file that is named after one of the documents")
    return scores


def run_scorer(run: Run, scorer: str) -> list[str]:
    """The lines that the command prints. The output folder replaces `{}`, or else is the last argument."""
    words = shlex.split(scorer)
    if not any(OUTPUT_PLACEHOLDER in word for word in words):
        words.append(OUTPUT_PLACEHOLDER)
    command = [word.replace(OUTPUT_PLACEHOLDER, str(run.output)) for word in words]
    try:
        printed = subprocess.check_output(command, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ComparisonError(f"the scorer failed: {error}") from None
    if not printed.strip():
        raise ComparisonError("the scorer printed nothing")
    return printed.strip().splitlines()


def _tokens(text: str) -> list[str]:
    return [match.group() for match in _TOKEN.finditer(text)]
