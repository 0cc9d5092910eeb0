"""An engine worker's life: load the model, then take requests between steps."""

import os
import sys

from ..errors import EngineError, RequestError
from ..models import load_model
from ..ops.numerics import choose_numerics, cpu_flags
from ..process import Channel
from ..wire import Cancel, Ended, Ready, Start, Submit
from .core import EngineCore
from .self_check import check_once


def serve(channel: Channel) -> None:
    start: Start = channel.receive()
    if sys.platform == "linux":
        os.sched_setaffinity(0, start.cores)  # the threads that compute do not exist yet, and inherit this
    try:
        core, ready = _load(start)
    except EngineError as error:
        channel.send(error)
    except Exception as error:  # configs, tokenizers and safetensors each raise their own kinds
        cause = " ".join(str(error).split())
        channel.send(EngineError(f"cannot load the model in {start.checkpoint.folder}: {cause}"))
    else:
        channel.send(ready)
        _work(core, channel)


def _load(start: Start) -> tuple[EngineCore, Ready]:
    numerics = choose_numerics(start.settings.dtype, cpu_flags())
    core = EngineCore(load_model(start.checkpoint, numerics), start.checkpoint, start.settings)
    if start.settings.self_check:
        check_once(core, start.checkpoint, numerics.description)
    return core, Ready(numerics.description)


def _work(core: EngineCore, channel: Channel) -> None:
    while True:
        if core.scheduler.idle or channel.has_message():
            _obey(core, channel, channel.receive())
        else:
            for news in core.step():
                channel.send(news)
        channel.send(core.load)


def _obey(core: EngineCore, channel: Channel, message: Submit | Cancel) -> None:
    if isinstance(message, Cancel):
        core.drop(message.id)
        return
    try:
        core.add(message)
    except Exception as error:  # whatever is wrong with one request, the others go on
        channel.send(Ended(message.id, RequestError(str(error))))
