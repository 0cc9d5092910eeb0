import threading
from types import SimpleNamespace

import pytest

from pagelift.vlm_engine import Request
from pagelift.vlm_engine.runtime.ipc import Cancel, Submit
from pagelift.vlm_engine.runtime.process import WorkerDied
from pagelift.vlm_engine.worker.intake import Intake, Prepared, ThreadedIntake


def channel_of(*messages):
    remaining = list(messages)

    def receive():
        if not remaining:
            raise WorkerDied
        return remaining.pop(0)

    return SimpleNamespace(receive=receive)


@pytest.mark.parametrize("kind", [Intake, ThreadedIntake])
def test_messages_keep_their_order_and_a_bad_request_fails_alone(kind):
    good = Submit(1, Request(("a message",)))
    model = SimpleNamespace(prompt=lambda messages: messages[0])
    intake = kind(channel_of(Submit(0, Request(())), good, Cancel(1)), model)
    refused = intake.receive()
    assert (refused.id, str(refused.outcome)) == (0, "tuple index out of range")
    assert [intake.receive(), intake.receive()] == [Prepared(good, "a message"), Cancel(1)]
    with pytest.raises(WorkerDied):
        intake.receive()


def test_the_step_loop_goes_on_while_an_image_is_prepared():
    is_resized = threading.Event()
    model = SimpleNamespace(prompt=lambda _: is_resized.wait())
    intake = ThreadedIntake(channel_of(Submit(0, Request(()))), model)
    assert not intake.has_message()
    is_resized.set()
    assert isinstance(intake.receive(), Prepared)
