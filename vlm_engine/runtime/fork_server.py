"""Workers that start in milliseconds: a fork server imports their module once, and each is a fork of it.

They share its memory, too. A worker's pipes and lifeline lead straight to the parent, so one that is at work
does not depend on the server. `forking.py` is the server's side.
"""

import contextlib
import os
import signal
import socket
import sys
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from subprocess import DEVNULL

import psutil

from .process import Pipes, Worker, WorkerDied, interpreter

# On macOS the system's libraries do not survive a fork, so each worker is a fresh interpreter.
CAN_FORK = sys.platform == "linux"
START_SECONDS = 120.0
STOP_SECONDS = 10.0
NUMBER_BYTES = 32


class ForkServer:
    """It is shared by all who hold it, and runs from its first use until the last of them lets go."""

    def __init__(self, module: str, environment: Mapping[str, str]) -> None:
        self._module = module
        self._environment = environment
        self._reset()
        os.register_at_fork(after_in_child=self._reset)  # a user's own fork gets its own server

    def _reset(self) -> None:
        self._lock = threading.RLock()  # a holder's finalizer may run in any thread, at any time
        self._holders: set[object] = set()
        self._server: _Server | None = None

    def hold(self, holder: object) -> None:
        with self._lock:
            self._holders.add(holder)

    def start(self) -> None:
        """For a holder that will soon want a worker. It does not wait for the server's imports."""
        if CAN_FORK:
            self._running()

    def release(self, holder: object) -> None:
        with self._lock:
            self._holders.discard(holder)
            if self._server and not self._holders:
                server, self._server = self._server, None
                server.stop()

    def worker(self, imports: Sequence[str] = ()) -> Worker:
        """`imports` are more modules that it will need, as may the next. Raises `WorkerDied`."""
        if not CAN_FORK:
            return Worker(self._module, self._environment)
        fork = partial(self._running().fork, imports)
        return Worker(self._module, self._environment, fork)

    def _running(self) -> "_Server":
        with self._lock:
            if not self._holders:  # none would stop it
                raise WorkerDied
            if self._server and not self._server.is_alive:
                self._server.stop()
                self._server = None
            self._server = self._server or _Server(self._module, self._environment)
            return self._server


class _Server:
    def __init__(self, module: str, environment: Mapping[str, str]) -> None:
        # Each request is one packet, and is answered on a socket of its own, so threads need no lock.
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._requests.settimeout(START_SECONDS)
        theirs.setblocking(True)  # whatever the program's default timeout is
        lifeline, held_end = os.pipe()
        self._lifeline = os.fdopen(held_end, "wb")
        with theirs, os.fdopen(lifeline, "rb"):
            self._process = interpreter("forking", module, environment, lifeline, theirs.fileno(), DEVNULL)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fork(self, imports: Sequence[str], pipes: Pipes) -> "_Fork":
        leash, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        leash.settimeout(START_SECONDS)
        try:
            with theirs:
                socket.send_fds(
                    self._requests, [f"{' '.join(imports)}\n".encode()], [theirs.fileno(), *pipes]
                )
            return _Fork(int(leash.recv(NUMBER_BYTES)), leash)
        except (OSError, ValueError, psutil.Error):  # it has died or hangs; the next request starts another
            leash.close()
            self._process.kill()
            self._process.wait()
            raise WorkerDied from None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._requests.close()
        self._lifeline.close()


class _Fork:
    """A child of the server, with the manners of a `Popen`."""

    def __init__(self, pid: int, leash: socket.socket) -> None:
        self.pid = pid
        self._process = psutil.Process(pid)  # it knows when another process has taken over the id
        self._leash = leash
        self._owner = os.getpid()
        self._status: int | None = None

    def poll(self) -> int | None:
        with contextlib.suppress(psutil.Error):
            if self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE:
                return None
        return self.wait()

    def kill(self) -> None:
        if self._owner == os.getpid():
            with contextlib.suppress(psutil.Error):
                self._process.kill()

    def wait(self) -> int:
        if self._owner != os.getpid():  # a user's fork that exits must leave the workers to their owner
            return 0
        if self._status is None:
            self._status = -signal.SIGKILL  # if the server is not there to tell
            with self._leash, contextlib.suppress(OSError, ValueError):
                self._leash.settimeout(STOP_SECONDS)
                self._leash.shutdown(socket.SHUT_WR)
                self._status = int(self._leash.recv(NUMBER_BYTES))
        return self._status
