"""A chat model on Pagelift's server and on llama.cpp's: the same prompts, and the same number of tokens."""

import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import httpx

from . import gguf
from .servers import llama_server, pagelift_server

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUANTISATION = "Q8_0"
MAX_TOKENS = 128
SLOT_TOKENS = 512
# A round sends one task about every topic, at once. The first round is the warm-up.
TASKS = (
    "Describe {} at length.",
    "Write a long essay about {}.",
    "Explain {} to a child, in detail.",
    "Give a long lecture on {}.",
)
TOPICS = (
    "the water cycle",
    "the Roman Empire",
    "photosynthesis",
    "the printing press",
    "volcanoes",
    "the immune system",
    "jazz music",
    "the solar system",
)
# No pair of tokens occurs twice in Pagelift's answers, so its n-gram speculation gains nothing.
NO_REPEATS = {"vllm_xargs": {"no_repeat_ngram_size": 2}}
EXACT_LENGTH = {"ignore_eos": True}


class Round(NamedTuple):
    seconds: float
    lengths: list[int]  # of the answers, in tokens


def seconds_a_round(llama_cpp: Path, log_path: Path) -> tuple[float, float]:
    """Pagelift's and llama.cpp's. Each of llama.cpp's answers is made as long as Pagelift's was."""
    flags = "--model", gguf.decoder(llama_cpp, MODEL, QUANTISATION)
    with log_path.open("w") as log:
        with pagelift_server(MODEL, log) as client:
            ours = [_round(client, task, [MAX_TOKENS] * len(TOPICS), NO_REPEATS) for task in TASKS]
        with llama_server(llama_cpp, flags, len(TOPICS), SLOT_TOKENS, log) as client:
            theirs = [
                _round(client, task, our.lengths, EXACT_LENGTH) for task, our in zip(TASKS, ours, strict=True)
            ]
    return _mean_seconds("Pagelift", ours[1:]), _mean_seconds("llama.cpp", theirs[1:])


def _round(client: httpx.Client, task: str, limits: Sequence[int], fields: Mapping[str, object]) -> Round:
    def ask(topic: str, limit: int) -> int:
        messages = [{"role": "user", "content": task.format(topic)}]
        body = {"messages": messages, "temperature": 0, "max_tokens": limit, **fields}
        reply = client.post("/v1/chat/completions", json=body).raise_for_status().json()
        return int(reply["usage"]["completion_tokens"])

    with ThreadPoolExecutor(len(TOPICS)) as threads:
        start = time.perf_counter()
        lengths = list(threads.map(ask, TOPICS, limits))
        return Round(time.perf_counter() - start, lengths)


def _mean_seconds(server: str, rounds: list[Round]) -> float:
    seconds = fmean(each.seconds for each in rounds)
    tokens = fmean(sum(each.lengths) for each in rounds)
    print(f"{server}: {tokens:.0f} tokens a round, {tokens / seconds:.0f} a second", file=sys.stderr)
    return seconds
