"""A worker's start-up: load the model, check its operators, size the KV cache, capture graphs."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace

import torch

from ..errors import EngineError, RequestError
from ..hardware.platforms.interface import Platform
from ..known_text import page_request
from ..loading.families import FAMILIES
from ..models import load_model
from ..models.interface import HeadShape, Model
from ..runtime.ipc import Memory, Ready, Start, Submit
from .core import EngineCore
from .device_sampler import check_device_sampler
from .operator_checks import ModelShapes, check_operator
from .self_check import check_once

GRAPHS = "graph capture"
DEVICE_SAMPLING = "sampling on the device"
DEFAULT_MEMORY_SHARE = 0.9
HEADROOM = 0.08  # of the memory that may be used: kept for graphs, logits and cached image embeddings
TRIAL_PAGES = 4

# Called with a feature before it is checked and with None afterwards, so that a crash can be blamed on it.
Announce = Callable[[str | None], None]


@torch.inference_mode()
def start_core(start: Start, platform: Platform, announce: Announce) -> tuple[EngineCore, Ready]:
    checkpoint = start.checkpoint
    settings = start.settings
    numerics = platform.numerics(settings.dtype, start.disabled)
    model = load_model(checkpoint, numerics)
    for name in numerics.decoder.fused:
        announce(name)
        check_operator(name, numerics.decoder, _shapes(model, settings.block_size))
    announce(None)
    if platform.memory() and not settings.num_blocks:
        checkpoint = replace(checkpoint, num_blocks=_blocks_that_fit(model, start, platform))
    core = EngineCore(model, checkpoint, settings)
    if platform.samples_on_device and DEVICE_SAMPLING not in start.disabled:
        announce(DEVICE_SAMPLING)
        check_device_sampler(platform.device, model.decoder.vocabulary_size)
        core.runner.samples_on_device = True
        announce(None)
    ops = numerics.decoder
    can_capture = "attend_decode" in ops.fused or ops.attends_in_place(settings.block_size)
    is_eager = settings.enforce_eager or GRAPHS in start.disabled or not can_capture
    if platform.capture and not is_eager:
        announce(GRAPHS)
        core.use_graphs(platform.capture)
        announce(None)
    if settings.self_check and FAMILIES[checkpoint.model_type].has_vision:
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
    """Size the KV cache from the memory left after a full trial step, which the allocator still holds."""
    checkpoint = start.checkpoint
    settings = start.settings
    context_blocks = math.ceil(checkpoint.context / settings.block_size)
    trial = EngineCore(model, replace(checkpoint, num_blocks=context_blocks), settings)
    for number in range(TRIAL_PAGES):
        with contextlib.suppress(RequestError):  # the context may be too short for a page
            trial.add(Submit(number, replace(page_request(checkpoint.model_type), max_tokens=1)))
    if not trial.scheduler.idle:
        trial.step()
    memory = platform.memory()
    assert memory
    spare = spare_bytes(memory, settings.gpu_memory_utilization or DEFAULT_MEMORY_SHARE)
    block_bytes = model.decoder.cache_bytes_per_token * settings.block_size
    blocks = context_blocks + spare // block_bytes  # the trial's own cache is freed
    if blocks < context_blocks:
        raise EngineError(
            f"{platform.name} lacks {-spare / 2**30:.1f} GiB for this model; raise --gpu-memory-utilization, "
            "or lower --max-num-batched-image-tokens or --max-model-len"
        )
    return min(blocks, context_blocks * settings.max_num_seqs)


def spare_bytes(memory: Memory, share: float) -> int:
    """How much more this process may allocate, given `share` of the device. Negative if it is over."""
    available = min(memory.free, share * memory.total - memory.held)
    return int(available - HEADROOM * share * memory.total)
