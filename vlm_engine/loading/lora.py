"""Reading a PEFT adapter, and checking it against its base model from the two files' headers alone."""

import itertools
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import EngineError, RequestError, UnknownAdapter
from .model_files import StoredTensor, index_tensors, read_json

CONFIG = "adapter_config.json"
WEIGHTS = "adapter_model.safetensors"
MERGE_REMEDY = "merge it with peft and give the result as --model"
DEFAULT_ALPHA = 8  # peft's
# Each of these makes peft compute something other than base + scale * up @ down.
VARIANTS = (
    "use_dora",
    "use_qalora",
    "use_bdlora",
    "alora_invocation_tokens",
    "arrow_config",
    "kasa_config",
    "layer_replication",
)
# These initialisations change the base weights too, so the adapter does not fit the original ones.
BASE_ALTERING_INITIALISATIONS = ("pissa", "olora", "corda", "loftq", "lora_ga", "astra")

_adapter_ids = itertools.count()
_FACTOR = re.compile(r"(.+)\.lora_([AB])\.weight")


class LoraUpdate(NamedTuple):
    """weight += scale * up @ down"""

    down: StoredTensor
    up: StoredTensor
    scale: float


@dataclass(frozen=True, eq=False)
class Adapter:
    """An adapter to run unmerged. It holds its file's bytes, since a trainer may overwrite the file."""

    name: str
    folder: Path
    updates: dict[str, LoraUpdate] = field(repr=False)
    content: bytes = field(repr=False)
    id: int = field(default_factory=lambda: next(_adapter_ids))


def snapshot_adapter(name: str, folder: Path, base_name: str, base: dict[str, StoredTensor]) -> Adapter:
    """Raises `RequestError`."""
    try:
        folder = folder.expanduser().absolute()
        if not (folder / CONFIG).is_file():
            raise UnknownAdapter(f"there is no {CONFIG} in {folder}; give the folder of a PEFT adapter")
        updates = read_adapter(folder, base_name, base)
        return Adapter(name, folder, updates, (folder / WEIGHTS).read_bytes())
    except (EngineError, OSError, RuntimeError) as error:  # the last is for a home folder that is unknown
        raise RequestError(str(error)) from error


def read_adapter(folder: Path, base_name: str, base: dict[str, StoredTensor]) -> dict[str, LoraUpdate]:
    """The adapter's updates, by the name of the weight that each changes."""
    config = _read_config(folder)
    trained_on = str(config.get("base_model_name_or_path"))
    wrong_base = EngineError(
        f"the adapter {folder} was made for {trained_on} and does not fit {base_name}; give that as --model"
    )
    if _is_sibling(trained_on, base_name):
        raise wrong_base
    factors = _read_factors(folder)
    updates = {}
    for module in {name.rpartition(".lora_")[0] for name in factors}:
        down = factors.get(f"{module}.lora_A.weight")
        up = factors.get(f"{module}.lora_B.weight")
        weight = base.get(f"{module}.weight")
        if module == "lm_head" and not weight:
            raise EngineError(
                f"the adapter {folder} changes a head that is tied to the embeddings; {MERGE_REMEDY}"
            )
        if not (down and up and weight and weight.shape == (up.shape[0], down.shape[1])):
            raise wrong_base
        if not 0 < down.shape[0] == up.shape[1]:
            raise EngineError(
                f"the factors of {module} in the adapter {folder} differ in rank; save it again"
            )
        try:
            updates[f"{module}.weight"] = LoraUpdate(down, up, _scale(config, down))
        except (AttributeError, TypeError, ValueError, OverflowError, re.error) as error:
            raise EngineError(f"{folder / CONFIG} has a bad lora_alpha or alpha_pattern ({error})") from error
    if not updates:
        raise EngineError(f"the adapter {folder} holds no tensors; save it again")
    return updates


def _is_sibling(trained_on: str, base_name: str) -> bool:
    """Whether these are two different hub models from one publisher.

    Such models often have the same shapes, so only the name tells them apart. Any other difference in name
    proves nothing: it may be a mirror, or a folder on the training machine.
    """
    publisher = base_name.partition("/")[0]
    if not publisher or Path(base_name).exists():
        return False
    return trained_on.startswith(f"{publisher}/") and trained_on != base_name


def _read_factors(folder: Path) -> dict[str, StoredTensor]:
    factors = index_tensors([folder / WEIGHTS], prefix="base_model.model.")
    for name, factor in factors.items():
        if not _FACTOR.match(name) or len(factor.shape) != 2:
            raise EngineError(
                f"the adapter {folder} holds {name}, which is not a plain LoRA factor; {MERGE_REMEDY}"
            )
    return factors


def _read_config(folder: Path) -> dict[str, Any]:
    if not (folder / CONFIG).exists() and (folder / "config.json").exists():
        raise EngineError(
            f"{folder} is a whole checkpoint, not an adapter; give it as --model, without --lora"
        )
    for name in (CONFIG, WEIGHTS):
        if not (folder / name).exists():
            raise EngineError(f"there is no {name} in {folder}; give the folder of a PEFT adapter")
    config = read_json(folder / CONFIG)
    unsupported = [key for key in VARIANTS if config.get(key)]
    if config.get("peft_type") != "LORA":
        unsupported.append("peft_type")
    if str(config.get("init_lora_weights")).startswith(BASE_ALTERING_INITIALISATIONS):
        unsupported.append("init_lora_weights")
    if unsupported:
        raise EngineError(f"the adapter {folder} is not plain LoRA, by its {unsupported[0]}; {MERGE_REMEDY}")
    return config


def _scale(config: dict[str, Any], down: StoredTensor) -> float:
    """alpha / rank, or alpha / sqrt(rank) for rank-stabilised LoRA."""
    module = down.key.rpartition(".lora_")[0]
    rank = down.shape[0]
    divisor = math.sqrt(rank) if config.get("use_rslora") else rank
    return _alpha(config, module) / divisor


def _alpha(config: dict[str, Any], module: str) -> float:
    for pattern, alpha in (config.get("alpha_pattern") or {}).items():
        if re.fullmatch(rf"(.*\.)?({pattern})", module):
            return float(alpha)
    return float(config.get("lora_alpha", DEFAULT_ALPHA))
