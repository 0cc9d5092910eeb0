"""An engine worker's life: load the model, then take requests between steps."""

from pathlib import Path

from ..errors import EngineError, RequestError
from ..messages import Request
from ..models import load_model
from ..ops.numerics import choose_numerics, cpu_flags
from ..process import Channel
from ..settings import EngineSettings
from .core import EngineCore


def serve(channel: Channel) -> None:
    settings: EngineSettings = channel.receive()
    numerics = choose_numerics(settings.dtype, cpu_flags())
    try:
        core = EngineCore(load_model(Path(settings.model), numerics), settings)
    except Exception as error:  # configs, tokenizers and safetensors each raise their own kinds
        cause = " ".join(str(error).split())
        channel.send(EngineError(f"cannot load the model in {settings.model}: {cause}"))
        return
    channel.send(numerics.description)
    while True:
        while core.scheduler.idle or channel.has_message():
            _admit(core, channel, *channel.receive())
        for outcome in core.step():
            channel.send(outcome)


def _admit(core: EngineCore, channel: Channel, request_id: int, request: Request) -> None:
    try:
        core.add(request_id, request)
    except Exception as error:  # whatever is wrong with one request, the others go on
        channel.send((request_id, RequestError(str(error))))
