"""From a checkpoint to a core that has proved itself on its device."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

import torch

from ..errors import EngineError, RequestError
from ..hardware.platforms.interface import Platform
from ..known_text import page_request
from ..models import load_model
from ..models.interface import HeadShape, Model
from ..runtime.ipc import Memory, Ready, Start, Submit
from .core import EngineCore
from .graphs import graph_shapes
from .operator_checks import ModelShapes, check_operator
from .self_check import check_once

GRAPHS = "graph capture"
DEFAULT_MEMORY_SHARE = 0.9
HEADROOM = 0.08  # of the device's memory: for graphs, logits and images that wait for their answers
TRIAL_PAGES = 4

# Told what is about to be tried, and then None, so that a crash can be blamed on it.
Announce = Callable[[str | None], None]


@torch.inference_mode()
def start_core(start: Start, platform: Platform, announce: Announce) -> tuple[EngineCore, Ready]:
    checkpoint, settings = start.checkpoint, start.settings
    numerics = platform.numerics(settings.dtype, start.disabled)
    model = load_model(checkpoint, numerics)
    for name in numerics.decoder.fused:
        announce(name)
        check_operator(name, numerics.decoder, _shapes(model, settings.block_size))
    announce(None)
    if platform.memory() and not settings.num_blocks:
        checkpoint = replace(checkpoint, num_blocks=_blocks_that_fit(model, start, platform))
    core = EngineCore(model, checkpoint, settings)
    is_eager = (
        settings.enforce_eager or GRAPHS in start.disabled or "attend_decode" not in numerics.decoder.fused
    )
    if platform.capture and not is_eager:
        announce(GRAPHS)
        core.runner.capture(
            graph_shapes(settings.max_num_seqs, checkpoint.context, settings.block_size), platform.capture
        )
        announce(None)
    if settings.self_check:
        check_once(core, checkpoint, f"{numerics.description} on {platform.name}")
    return core, Ready(numerics.description, checkpoint.num_blocks)


def _shapes(model: Model, block_size: int) -> ModelShapes:
    config = model.decoder.config
    return ModelShapes(
        HeadShape(config.num_attention_heads, config.num_key_value_heads, config.head_size),
        model.vision_heads,
        block_size,
    )


def _blocks_that_fit(model: Model, start: Start, platform: Platform) -> int:
    """Measured after a full step, while the allocator still holds what that took."""
    checkpoint, settings = start.checkpoint, start.settings
    least = -(-checkpoint.context // settings.block_size)
    trial = EngineCore(model, replace(checkpoint, num_blocks=least), settings)
    for number in range(TRIAL_PAGES):
        with contextlib.suppress(RequestError):  # the context may be too short for a page
            trial.add(Submit(number, replace(page_request(checkpoint.model_type), max_tokens=1)))
    if not trial.scheduler.idle:
        trial.step()
    memory = platform.memory()
    assert memory
    spare = spare_bytes(memory, settings.gpu_memory_utilization or DEFAULT_MEMORY_SHARE)
    # The trial's own cache is handed back.
    blocks = least + spare // (model.decoder.cache_bytes_per_token * settings.block_size)
    if blocks < least:
        raise EngineError(
            f"{platform.name} lacks {-spare / 2**30:.1f} GiB for this model; raise --gpu-memory-utilization, "
            "or lower --max-num-batched-image-tokens or --max-model-len"
        )
    return min(blocks, least * settings.max_num_seqs)


def spare_bytes(memory: Memory, share: float) -> int:
    return int(min(memory.free, share * memory.total - memory.held) - HEADROOM * share * memory.total)
