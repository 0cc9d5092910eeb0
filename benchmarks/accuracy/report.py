"""Printing differences and scores."""

import difflib
from pathlib import Path
from statistics import mean

from .differences import Comparison
from .runs import Run
from .scores import run_scorer, score_against_truth


def print_differences(comparison: Comparison, documents: list[str]) -> list[str]:
    """Returns the documents that differ."""
    differing = []
    for document in documents:
        if lines := comparison.differences(document):
            differing.append(document)
            print(f"=== {document}", *lines, "", sep="\n")
    if comparison.added_fields:
        print(f"Ignored, since only the head writes them: {', '.join(sorted(comparison.added_fields))}\n")
    return differing


def print_truth_scores(base: Run, head: Run, documents: list[str], truth: Path) -> None:
    base_scores = score_against_truth(base, documents, truth)
    head_scores = score_against_truth(head, documents, truth)
    print(" Base   Head  Change")
    for document in base_scores:
        _print_score(base_scores[document], head_scores[document], document)
    _print_score(mean(base_scores.values()), mean(head_scores.values()), f"mean of {len(base_scores)}")
    print()


def print_scorer_output(base: Run, head: Run, scorer: str) -> None:
    """A line that both sides share is printed once. The last line is taken to be the total."""
    *base_details, base_total = run_scorer(base, scorer)
    *head_details, head_total = run_scorer(head, scorer)
    print("The scorer says (- base, + head):")
    for line in difflib.ndiff(base_details, head_details):
        if not line.startswith("?"):  # ndiff's pointers at the characters that changed
            print(line)
    print(f"base: {base_total}\nhead: {head_total}\n")


def print_summary(head: Run, documents: list[str], differing: list[str]) -> None:
    for document in documents:
        if document in differing:
            print(f"Differs or failed: {document}")
        elif head.result(document).status == "partial":
            print(f"The same, but partial on both sides: {document}")
    print(f"{len(differing)} of {len(documents)} documents differ or failed.")


def _print_score(base: float, head: float, name: str) -> None:
    print(f"{base:.3f}  {head:.3f}  {head - base:+.3f}  {name}")
