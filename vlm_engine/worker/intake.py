"""The parent's messages as the step loop takes them: a request comes with its prompt and images prepared."""

import queue
import threading
from typing import Any, NamedTuple

from ..errors import RequestError
from ..models.interface import Model, Prompt
from ..runtime import profiling
from ..runtime.ipc import Finished, Submit
from ..runtime.process import Channel


class Prepared(NamedTuple):
    submit: Submit
    prompt: Prompt


class Intake:
    """Prepares a request when it is taken. That suits a CPU, whose cores are all needed for the steps."""

    def __init__(self, channel: Channel, model: Model) -> None:
        self._channel = channel
        self._model = model

    def has_message(self) -> bool:
        return self._channel.has_message()

    def receive(self) -> Any:
        """The next message. A `Submit` becomes `Prepared`, or `Finished` if it is refused."""
        message = self._channel.receive()
        if not isinstance(message, Submit):
            return message
        try:
            with profiling.stage("engine: tokens and tiles"):
                return Prepared(message, self._model.prompt(message.request.messages))
        except Exception as error:  # whatever is wrong with one request, the others go on
            return Finished(message.id, RequestError(str(error)))


class ThreadedIntake(Intake):
    """Prepares requests while an accelerator is kept busy. One thread keeps a cancel behind its request."""

    def __init__(self, channel: Channel, model: Model) -> None:
        super().__init__(channel, model)
        self._ready: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._prepare_all, daemon=True).start()

    def has_message(self) -> bool:
        return not self._ready.empty()

    def receive(self) -> Any:
        message = self._ready.get()
        if isinstance(message, BaseException):
            raise message
        return message

    def _prepare_all(self) -> None:
        try:
            while True:
                self._ready.put(super().receive())
        except BaseException as error:  # such as the parent's end, which must end the step loop too
            self._ready.put(error)
