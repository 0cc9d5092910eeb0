"""Checking a PEFT adapter against its base model, from the two files' headers alone."""

import math
import re
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import EngineError
from .model_files import StoredTensor, index_tensors, read_json

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
MERGE_REMEDY = "merge it with peft and give the result as --model"

_FACTOR = re.compile(r"(.+)\.lora_([AB])\.weight")


class LoraUpdate(NamedTuple):
    """weight += scale * up @ down"""

    down: StoredTensor
    up: StoredTensor
    scale: float


def read_adapter(folder: Path, base_name: str, base: dict[str, StoredTensor]) -> dict[str, LoraUpdate]:
    """The updates, by the name of the weight that each belongs to."""
    config = _read_config(folder)
    trained_on = str(config.get("base_model_name_or_path"))
    is_for_another = EngineError(
        f"the adapter {folder} was made for {trained_on} and does not fit {base_name}; give that as --model"
    )
    # Siblings from one publisher have the same shapes, so only the name tells them apart. Any other name
    # may be a mirror or a folder on the training machine, and proves nothing.
    publisher = base_name.partition("/")[0]
    if (
        publisher
        and trained_on.startswith(f"{publisher}/")
        and trained_on != base_name
        and not Path(base_name).exists()
    ):
        raise is_for_another
    factors = index_tensors([folder / WEIGHTS], prefix="base_model.model.")
    if other := next(
        (name for name, f in factors.items() if not _FACTOR.match(name) or len(f.shape) != 2), None
    ):
        raise EngineError(
            f"the adapter {folder} holds {other}, which is no plain LoRA factor; {MERGE_REMEDY}"
        )
    updates = {}
    for module in {name.rpartition(".lora_")[0] for name in factors}:
        down, up = (factors.get(f"{module}.lora_{side}.weight") for side in "AB")
        weight = base.get(f"{module}.weight")
        if module == "lm_head" and not weight:
            raise EngineError(
                f"the adapter {folder} changes a head that is tied to the embeddings; {MERGE_REMEDY}"
            )
        if not (down and up and weight and weight.shape == (up.shape[0], down.shape[1])):
            raise is_for_another
        updates[f"{module}.weight"] = LoraUpdate(down, up, _scale(config, down))
    if not updates:
        raise EngineError(f"the adapter {folder} holds no tensors; save it again")
    return updates


def _read_config(folder: Path) -> dict[str, Any]:
    if not (folder / CONFIG).exists() and (folder / "config.json").exists():
        raise EngineError(
            f"{folder} is a whole checkpoint and no adapter; give it as --model, without --lora"
        )
    if missing := [name for name in (CONFIG, WEIGHTS) if not (folder / name).exists()]:
        raise EngineError(
            f"there is no {missing[0]} in {folder}; give the folder of a PEFT adapter as --lora"
        )
    config = read_json(folder / CONFIG)
    # These ways to start an adapter change the base weights too, so adding it to the originals is wrong.
    alters_base = str(config.get("init_lora_weights")).startswith(("pissa", "olora", "corda", "loftq"))
    if config.get("peft_type") != "LORA" or config.get("use_dora") or alters_base:
        raise EngineError(f"the adapter {folder} is not plain LoRA; {MERGE_REMEDY}")
    return config


def _scale(config: dict[str, Any], down: StoredTensor) -> float:
    module, rank = down.key.rpartition(".lora_")[0], down.shape[0]
    patterns = (config.get("alpha_pattern") or {}).items()
    alphas = (alpha for pattern, alpha in patterns if re.fullmatch(rf"(.*\.)?({pattern})", module))
    return float(
        next(alphas, config.get("lora_alpha", 8)) / (math.sqrt(rank) if config.get("use_rslora") else rank)
    )
