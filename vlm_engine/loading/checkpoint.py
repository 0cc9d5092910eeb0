"""Finding a model, and checking all that can be checked before any weight is loaded."""

import math
from dataclasses import dataclass
from pathlib import Path

from ..errors import EngineError
from ..settings import EngineSettings, ModelSource
from . import hubs, lora
from .chat_config import unsupported_setting
from .families import FAMILIES
from .model_files import StoredTensor, decoder_config, index_tensors, read_json

NEEDED_FILES = ("config.json", "tokenizer.json", "*.safetensors")
VISION_FILES = ("preprocessor_config.json",)
# Room for eight dense pages. Memory is taken only as blocks are first used.
DEFAULT_CACHE_TOKENS = 20_480


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    model_type: str
    tensors: dict[str, StoredTensor]
    updates: dict[str, lora.LoraUpdate]  # by the name of the weight that each changes
    context: int  # the most tokens in a prompt and its answer
    num_blocks: int


def open_checkpoint(settings: EngineSettings, on_download: hubs.DownloadProgress | None = None) -> Checkpoint:
    folder = find_model(settings.model, settings.model_source, on_download)
    tensors = index_tensors(sorted(folder.glob("*.safetensors")))
    updates = lora.read_adapter(settings.lora.absolute(), settings.model, tensors) if settings.lora else {}
    config = decoder_config(read_json(folder / "config.json"))
    longest = int(config.get("max_position_embeddings", 0))
    default = FAMILIES[model_type(folder)].default_context or longest
    context = settings.max_model_len or min(default, longest)
    if not 0 < context <= longest:
        raise EngineError(f"the model's context is {longest} tokens; lower --max-model-len to that")
    num_blocks = settings.num_blocks or math.ceil(max(context, DEFAULT_CACHE_TOKENS) / settings.block_size)
    held = num_blocks * settings.block_size
    if held < context:
        raise EngineError(
            f"the cache holds {held} tokens and the context is {context}; "
            "raise --num-blocks or lower --max-model-len"
        )
    return Checkpoint(folder, model_type(folder), tensors, updates, context, num_blocks)


def find_model(
    model: str, source: ModelSource = "huggingface", on_download: hubs.DownloadProgress | None = None
) -> Path:
    """The folder of `model`. A hub name is downloaded unless the cache has all its files."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        if _is_path(model):
            raise EngineError(f"there is no model folder {model}; check the path given as --model")
        folder = _from_hub(model, source, on_download)
    if (folder / lora.CONFIG).exists() and not (folder / "config.json").exists():
        raise EngineError(f"{model} is an adapter; give it as --lora, and its base model as --model")
    if missing := _missing_files(folder):
        raise EngineError(f"{folder} lacks {', '.join(missing)}; give a whole checkpoint as --model")
    model_type(folder)
    return folder.absolute()


def refuse_chat_model(model: str, source: ModelSource) -> None:
    """Raises `EngineError` for a model that cannot read pages. Only its config is fetched."""
    folder = cached_model(model, source) or hubs.download(model, source, ["config.json"], None)
    kind = model_type(folder)
    if not FAMILIES[kind].has_vision:
        raise EngineError(
            f"{model} is a chat model of type {kind}, with no vision tower, so it cannot read pages; "
            "give a document model as --model, or serve this one with `pagelift engine`"
        )


def cached_model(model: str, source: ModelSource) -> Path | None:
    """The model's folder, or None if it must be downloaded. Raises `EngineError` for a bad path."""
    if Path(model).expanduser().is_dir() or _is_path(model):
        return find_model(model)
    return next((folder for folder in hubs.cached(model, source) if not _missing_files(folder)), None)


def _is_path(model: str) -> bool:
    return Path(model).expanduser().is_absolute() or model.startswith(".")


def model_type(folder: Path) -> str:
    """The architecture that the checkpoint names. Raises `EngineError` if the engine cannot run it."""
    config = read_json(folder / "config.json")
    kind = config.get("model_type")
    if kind not in FAMILIES:
        raise EngineError(
            f"{folder} holds a model of type {kind!r}; give one of type {' or '.join(FAMILIES)} as --model"
        )
    if not FAMILIES[kind].has_vision and (setting := unsupported_setting(config)):
        raise EngineError(
            f"the model in {folder} has {setting}, which is not supported; give another as --model"
        )
    return str(kind)


def _from_hub(name: str, source: ModelSource, on_download: hubs.DownloadProgress | None) -> Path:
    if folder := cached_model(name, source):
        return folder
    model_type(hubs.download(name, source, ["config.json"], None))  # refuse it before fetching gigabytes
    return hubs.download(name, source, hubs.MODEL_FILES, on_download)


def _missing_files(folder: Path) -> list[str]:
    index = folder / "model.safetensors.index.json"
    shards = sorted(set(read_json(index).get("weight_map", {}).values())) if index.exists() else []
    needed = [*NEEDED_FILES, *shards]
    config = folder / "config.json"
    family = FAMILIES.get(str(read_json(config).get("model_type"))) if config.exists() else None
    if family and family.has_vision:
        needed += VISION_FILES
    return [pattern for pattern in needed if not any(folder.glob(pattern))]
