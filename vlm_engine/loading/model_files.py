"""Reading a model folder's configs and the index of its tensors, without torch."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open

from ..errors import EngineError


class StoredTensor(NamedTuple):
    file: Path
    key: str
    shape: tuple[int, ...]


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise EngineError(f"cannot read {path} ({error}); fetch it again") from error


def decoder_config(config: dict[str, Any]) -> dict[str, Any]:
    """The decoder's settings. Older checkpoints have them at the top level, and `text_config` wins."""
    return config | dict(config.get("text_config") or {})


def rope_settings(config: dict[str, Any]) -> dict[str, Any]:
    """transformers 5 nests these under a new key, and the oldest configs write `rope_type` as `type`."""
    scaling = dict(config.get("rope_scaling") or {})
    if "type" in scaling:
        scaling.setdefault("rope_type", scaling["type"])
    return dict(config.get("rope_parameters") or {}) | scaling


def index_tensors(files: list[Path], prefix: str = "") -> dict[str, StoredTensor]:
    """Where each tensor is stored, by its canonical name without `prefix`."""
    index = {}
    for path in files:
        try:
            with safe_open(path, "numpy") as file:
                for key in file.keys():  # noqa: SIM118 (it is no dict)
                    stored = StoredTensor(path, key, tuple(file.get_slice(key).get_shape()))
                    index[_canonical(key.removeprefix(prefix))] = stored
        except (OSError, SafetensorError) as error:
            raise EngineError(f"cannot read {path} ({error}); fetch it again") from error
    return index


def _canonical(name: str) -> str:
    """transformers 5 moved the modules of Qwen2-VL and PaddleOCR-VL. Their files come under either name."""
    name = re.sub(r"^model\.projector\.", "mlp_AR.", name)
    return re.sub(r"^model\.(?=visual\.)|(?<=^model\.)language_model\.", "", name)
