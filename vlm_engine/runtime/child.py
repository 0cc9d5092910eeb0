"""Where every worker starts: `python -m pagelift.vlm_engine.runtime.child MODULE LIFELINE_FD`."""

import contextlib
import importlib
import os
import signal
import sys
import threading

from .process import Channel, WorkerDied


def _die_with_parent(lifeline: int) -> None:
    """The lifeline is a pipe that is never written to, so any event on it means the parent has ended."""
    if sys.platform == "linux":
        import fcntl

        # The kernel's SIGIO ends even a worker that is stuck in native code and holds the GIL.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def _run(module: str, lifeline: int) -> None:
    _die_with_parent(lifeline)
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what libraries print must not get into the channel
    # Before the channel's thread starts: unpickling imports too, and two importing threads can deadlock.
    worker = importlib.import_module(module)
    with contextlib.suppress(WorkerDied):
        worker.serve(Channel(incoming, outgoing))


if __name__ == "__main__":
    _run(sys.argv[1], int(sys.argv[2]))
