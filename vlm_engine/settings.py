"""How the engine is set up."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveInt

DEFAULT_MODEL = "ibm-granite/granite-docling-258M"

DType = Literal["auto", "int8", "bfloat16", "float32"]


class EngineSettings(BaseModel):
    """Names shared with vLLM mean what they do there. An unknown name is refused."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = DEFAULT_MODEL  # a Hugging Face name, or a folder
    dtype: DType = "auto"
    max_num_seqs: PositiveInt = 8
    max_num_batched_tokens: PositiveInt = 1024
    max_num_batched_image_tokens: PositiveInt = 128  # two tiles: a step takes seconds even on a slow CPU
    block_size: PositiveInt = 64
    num_blocks: PositiveInt = 320
