"""The fork server's own side: `python -m pagelift.vlm_engine.runtime.forking MODULE LIFELINE_FD`.

Its standard input is a socket. Each request names modules to import, and brings a worker's pipes and a
socket of its own, the leash. On that the server sends the worker's id. When the parent lets go of the leash,
the server kills the worker and sends its exit status.

It has one thread, opens no user's file and touches no device, so a fork of it is as good as a fresh start.
"""

import contextlib
import importlib
import os
import selectors
import signal
import socket
import sys
import traceback
from typing import NoReturn

from . import child
from .imports import uncollected
from .process import Pipes

MAX_REQUEST_BYTES = 4096


def _serve(module: str, lifeline: int) -> None:
    child.signal_on_close(lifeline)
    os.dup2(2, 1)
    with uncollected():
        importlib.import_module(module)
    requests = socket.socket(fileno=0)
    watched = selectors.PollSelector()  # unlike epoll, it shares no state with a fork
    watched.register(requests, selectors.EVENT_READ)
    leashes: dict[int, socket.socket] = {}  # by the worker's id
    while True:
        for key, _ in watched.select():
            if key.fileobj is not requests:
                watched.unregister(key.fileobj)
                _end(key.data, leashes.pop(key.data))
                continue
            names, descriptors, _, _ = socket.recv_fds(requests, MAX_REQUEST_BYTES, len(Pipes._fields) + 1)
            if not descriptors:  # the parent has gone
                return
            leash, pipes = socket.socket(fileno=descriptors[0]), Pipes(*descriptors[1:])
            _import(names.decode().split())
            pid = os.fork()
            if not pid:
                _become_worker(module, pipes, [leash, *leashes.values()])
            pipes.close()
            leashes[pid] = leash
            watched.register(leash, selectors.EVENT_READ, pid)
            _tell(leash, pid)


def _import(names: list[str]) -> None:
    for name in names:
        # If it fails, the worker meets the same error, and reports it for the one file that needs this.
        with uncollected(), contextlib.suppress(Exception):
            importlib.import_module(name)


def _become_worker(module: str, pipes: Pipes, leashes: list[socket.socket]) -> NoReturn:
    """It lets go of the server's sockets, so that the parent sees them close if the server dies."""
    try:
        for leash in leashes:
            leash.close()
        os.dup2(pipes.incoming, 0)
        child.run(module, pipes)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _end(pid: int, leash: socket.socket) -> None:
    os.kill(pid, signal.SIGKILL)
    with leash:
        _tell(leash, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _tell(leash: socket.socket, number: int) -> None:
    with contextlib.suppress(OSError):  # the parent may have stopped waiting
        leash.send(str(number).encode())


if __name__ == "__main__":
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # a parent that ignores it would leave nothing to wait for
    _serve(sys.argv[1], int(sys.argv[2]))
