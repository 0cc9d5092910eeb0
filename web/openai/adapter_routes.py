"""vLLM's routes to load and unload a LoRA adapter while serving."""

import fastapi
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, ConfigDict, Field

from ...vlm_engine import LocalEngine
from .bodies import read_body


class LoadAdapterRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lora_name: str = Field(min_length=1)
    lora_path: str = Field(min_length=1)
    load_inplace: bool = False


class UnloadAdapterRequest(BaseModel):
    """Not strict, as clients also send the path, or an id that vLLM itself ignores."""

    lora_name: str = Field(min_length=1)


def add_adapter_routes(app: fastapi.FastAPI, engine: LocalEngine) -> None:
    @app.post("/v1/load_lora_adapter")
    async def load(http: fastapi.Request) -> PlainTextResponse:
        body = await read_body(http, LoadAdapterRequest)
        await run_in_threadpool(engine.load_adapter, body.lora_name, body.lora_path, body.load_inplace)
        return PlainTextResponse(f"Success: LoRA adapter '{body.lora_name}' added successfully.")

    @app.post("/v1/unload_lora_adapter")
    async def unload(http: fastapi.Request) -> PlainTextResponse:
        body = await read_body(http, UnloadAdapterRequest)
        await run_in_threadpool(engine.unload_adapter, body.lora_name)
        return PlainTextResponse(f"Success: LoRA adapter '{body.lora_name}' removed successfully.")
