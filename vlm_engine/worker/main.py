"""An engine worker's entry point: load the model, then take requests between steps."""

import os
import sys

from ..errors import EngineError, RequestError
from ..hardware.platforms import platform_for
from ..loading.lora import Adapter
from ..runtime import profiling
from ..runtime.ipc import Cancel, Checking, Finished, Start, UnloadAdapter
from ..runtime.process import Channel
from .core import EngineCore
from .intake import Intake, Prepared, ThreadedIntake
from .start_up import start_core

MAX_CAUSE_LENGTH = 500


def serve(channel: Channel) -> None:
    start: Start = channel.receive()
    if sys.platform == "linux":
        os.sched_setaffinity(0, start.cores)  # before the compute threads start, so that they inherit it
    try:
        platform = platform_for(start.kind)()  # the environment lets it see one device
        core, ready = start_core(start, platform, lambda feature: channel.send(Checking(feature)))
    except EngineError as error:
        channel.send(error)
    except Exception as error:  # configs, tokenizers, safetensors and vendors each raise their own kinds
        cause = " ".join(str(error).split())[:MAX_CAUSE_LENGTH]
        channel.send(EngineError(f"cannot run the model in {start.checkpoint.folder}: {cause}"))
    else:
        profiling.take()  # discard the time that the start-up checks took
        channel.send(ready)
        intake = Intake if start.kind == "cpu" else ThreadedIntake
        _run_busy_loop(core, intake(channel, core.model), channel)


def _run_busy_loop(core: EngineCore, intake: Intake, channel: Channel) -> None:
    while True:
        if core.scheduler.idle or intake.has_message():
            _handle(core, channel, intake.receive())
        else:
            for output in core.step():
                if isinstance(output, Finished):
                    channel.send(profiling.take())
                channel.send(output)
        channel.send(core.load)


def _handle(
    core: EngineCore, channel: Channel, message: Prepared | Finished | Cancel | Adapter | UnloadAdapter
) -> None:
    if isinstance(message, Cancel):
        core.drop(message.id)
        return
    if isinstance(message, UnloadAdapter):
        core.adapters.unload(message.id)
        return
    if isinstance(message, Adapter):
        channel.send(core.adapters.load(message))
        return
    if isinstance(message, Finished):  # it was refused
        channel.send(message)
        return
    try:
        with profiling.stage("engine: tokens and tiles"):
            core.add(*message)
    except Exception as error:  # whatever is wrong with one request, the others go on
        channel.send(Finished(message.submit.id, RequestError(str(error))))
