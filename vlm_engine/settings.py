"""How the engine is set up: one typed object behind every flag and every `PAGELIFT_*` variable."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from .hardware.backends import BACKENDS, KINDS

DEFAULT_MODEL = "ibm-granite/granite-docling-258M"
ACCELERATOR_MODEL = "opendatalab/MinerU2.5-Pro-2605-1.2B"

DType = Literal["auto", "int8", "bfloat16", "float16", "half", "float32", "float"]
ModelSource = Literal["huggingface", "modelscope"]

# Those that have a meaning with a remote engine.
URL_SETTINGS = frozenset({"engine_url", "model", "max_num_seqs", "self_check"})


def flag(name: str) -> str:
    """The command-line flag of a setting."""
    return "--" + name.replace("_", "-")


def parse_devices(devices: str | None) -> tuple[str | None, list[int]]:
    """The kind of device and the indices. Either may be missing. `cuda:0,cuda:2` means `cuda:0,2`."""
    text = (devices or "auto").replace(" ", "").lower()
    kinds = set(re.findall("[a-z]+", text))
    indices = [int(number) for number in re.findall("[0-9]+", text)]
    any_kind = "|".join(KINDS)
    numbered_kind = "|".join({backend.kind for backend in BACKENDS if backend.variables})
    is_well_formed = re.fullmatch(f"auto|{any_kind}|((({numbered_kind}):)?[0-9]+(,|$))+", text)
    has_duplicates = len(set(indices)) < len(indices)
    if not is_well_formed or len(kinds) > 1 or has_duplicates:
        raise ValueError(f"give one of {', '.join(KINDS)}, or different devices of one kind, as in cuda:0,2")
    kinds.discard("auto")
    return (kinds.pop() if kinds else None), indices


class EngineSettings(BaseSettings):
    """Names shared with vLLM mean what they do there. A setting is obeyed or refused, never ignored.

    The defaults here are the CPU's. `hardware/backends.py` has those that differ on an accelerator.
    """

    model_config = SettingsConfigDict(env_prefix="PAGELIFT_", env_ignore_empty=True, frozen=True)

    model: str = Field(
        default=DEFAULT_MODEL,
        description="A name on the hub, or a folder. By default granite-docling, or on a GPU MinerU2.5.",
    )
    model_source: ModelSource = Field(default="huggingface", description="The hub to download from.")
    lora: Path | None = Field(default=None, description="A PEFT adapter's folder, merged into the weights.")
    dtype: DType = Field(default="auto", description="The number format; auto suits the device.")
    engine_url: str | None = Field(
        default=None, description="Use this OpenAI-compatible server as the engine."
    )
    devices: str | None = Field(
        default=None, description="Such as cpu, cuda, npu, mps or cuda:0,2. By default, every accelerator."
    )
    data_parallel_size: PositiveInt | None = Field(
        default=None, description="Replicas: one for each accelerator, or each with a share of the cores."
    )
    tensor_parallel_size: PositiveInt = Field(
        default=1, description="Only 1: these models fit any one device."
    )
    gpu_memory_utilization: float | None = Field(
        default=None, gt=0, le=1, description="The most of an accelerator's memory to take; 0.9 by default."
    )
    max_model_len: PositiveInt | None = Field(default=None, description="Tokens of a prompt and its answer.")
    max_num_seqs: PositiveInt = Field(
        default=8, description="Requests that a replica, or the --engine-url server, runs at once."
    )
    max_num_batched_tokens: PositiveInt = Field(default=1024, description="Tokens in one step.")
    # Two of granite-docling's tiles, so that a step takes seconds even on a slow CPU.
    max_num_batched_image_tokens: PositiveInt = Field(
        default=128, description="Image tokens encoded in one step."
    )
    block_size: PositiveInt = Field(default=64, description="Tokens in a block of the KV cache.")
    num_blocks: PositiveInt | None = Field(default=None, description="Blocks in each replica's KV cache.")
    enforce_eager: bool = Field(default=False, description="Capture no CUDA graphs.")
    watchdog_seconds: PositiveFloat = Field(
        default=900, description="A worker stuck for this long is replaced."
    )
    self_check: bool = Field(
        default=True, description="Have a model read a known line when it first runs here."
    )

    @field_validator("tensor_parallel_size")
    @classmethod
    def _refuse_tensor_parallelism(cls, size: int) -> int:
        if size != 1:
            raise ValueError(f"these models fit one device; use --data-parallel-size {size} instead")
        return size

    @field_validator("devices")
    @classmethod
    def _check_devices(cls, devices: str | None) -> str | None:
        parse_devices(devices)
        return devices

    @model_validator(mode="after")
    def _refuse_local_settings_with_url(self) -> Self:
        local = sorted(self.model_fields_set - URL_SETTINGS)
        if self.engine_url and local:
            raise ValueError(f"{flag(local[0])} has no effect with --engine-url; set it on that server")
        return self
