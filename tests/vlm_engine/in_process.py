"""The engine's core in the test's own process, where its steps can be counted and disturbed."""

from dataclasses import replace

import pytest

from pagelift.vlm_engine import EngineSettings
from pagelift.vlm_engine.hardware.platforms import platform_for
from pagelift.vlm_engine.loading.checkpoint import open_checkpoint
from pagelift.vlm_engine.loading.lora import snapshot_adapter
from pagelift.vlm_engine.models import load_model
from pagelift.vlm_engine.runtime.ipc import Finished, Submit
from pagelift.vlm_engine.worker.core import EngineCore

BLOCK_SIZE = 8


def tiny_settings(folder, **settings):
    """Random weights cannot read, so they skip the self-check."""
    return EngineSettings(**{"model": str(folder), "self_check": False, "dtype": "float32"} | settings)


class InProcess:
    def __init__(self, folder, numerics=None, adapters=None, **settings):
        self.checkpoint = open_checkpoint(tiny_settings(folder, **settings))
        self.adapters = {
            name: snapshot_adapter(name, path, str(folder), self.checkpoint.tensors)
            for name, path in (adapters or {}).items()
        }
        self.model = load_model(self.checkpoint, numerics or platform_for("cpu")().numerics("float32"))

    def tight_cache(self, requests):
        """Blocks for the longest request, and hardly more."""
        return (
            max(len(self.model.prompt(r.messages).tokens) + r.max_tokens for r in requests) // BLOCK_SIZE + 2
        )

    def core(self, num_blocks=400, **settings):
        checkpoint = replace(self.checkpoint, num_blocks=num_blocks)
        return EngineCore(self.model, checkpoint, EngineSettings(block_size=BLOCK_SIZE, **settings))

    def run(self, requests, core=None, **settings):
        core = core or self.core(**settings)
        adapter_ids = {name: adapter.id for name, adapter in self.adapters.items()}
        for adapter in self.adapters.values():
            assert not core.adapters.load(adapter).fault
        for request_id, request in enumerate(requests):
            core.add(Submit(request_id, request, True, adapter_ids.get(request.adapter)))
        answers = {}
        core.steps = 0
        core.streamed = []
        while not core.scheduler.idle:
            outputs = core.step()
            answers.update(ended for ended in outputs if isinstance(ended, Finished))
            core.streamed += [
                token for part in outputs if not isinstance(part, Finished) for token in part.tokens
            ]
            core.steps += 1
        assert not core.runner.inputs
        assert core.load == (0, 0)
        return [answers[request_id] for request_id in range(len(requests))], core

    def answer(self, request, **changes):
        return self.run([replace(request, **changes)])[0][0]


def assert_same(answers, expected):
    for answer, (tokens, logprobs) in zip(answers, expected, strict=True):
        assert [token.id for token in answer.tokens] == tokens
        assert [token.logprob for token in answer.tokens] == pytest.approx(logprobs, abs=2e-3)
