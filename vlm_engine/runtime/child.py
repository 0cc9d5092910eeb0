"""Where every worker starts: in a fork, or as `python -m` of this module with `MODULE LIFELINE_FD`."""

import contextlib
import importlib
import os
import signal
import sys
import threading

from .imports import uncollected
from .process import Channel, Pipes, WorkerDied


def signal_on_close(lifeline: int) -> None:
    """On Linux. The kernel's SIGIO ends even a process that is stuck in native code and holds the GIL."""
    import fcntl

    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _die_with_parent(lifeline: int) -> None:
    """The lifeline is a pipe that is never written to, so any event on it means the parent has ended."""
    if sys.platform == "linux":
        signal_on_close(lifeline)

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def run(module: str, pipes: Pipes) -> None:
    _die_with_parent(pipes.lifeline)
    os.dup2(2, 1)  # what libraries print must not get into the channel
    # Before the channel's thread starts: unpickling imports too, and two importing threads can deadlock.
    with uncollected():
        worker = importlib.import_module(module)
    with contextlib.suppress(WorkerDied):
        worker.serve(Channel(os.fdopen(pipes.incoming, "rb"), os.fdopen(pipes.outgoing, "wb")))


if __name__ == "__main__":
    run(sys.argv[1], Pipes(os.dup(0), os.dup(1), int(sys.argv[2])))
