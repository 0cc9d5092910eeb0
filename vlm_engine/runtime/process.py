"""The launcher of every worker: a fresh interpreter that talks in pickles and dies with its parent.

`multiprocessing` would import the user's script again, which breaks notebooks and scripts without a
`__main__` guard, and a fork of the parent would inherit threads and device state.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from typing import IO, Any, NamedTuple, Protocol

import psutil

# glibc would hand each large buffer back to the kernel, and fault it in again in small pages for the next.
ALLOCATOR = {
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class WorkerDied(Exception):
    """The process at the other end has gone."""


class Pipes(NamedTuple):
    """A worker's ends of its pipes."""

    incoming: int
    outgoing: int
    lifeline: int

    def close(self) -> None:
        for descriptor in self:
            os.close(descriptor)


class Process(Protocol):
    """What a `Worker` needs of a `Popen`."""

    pid: int

    def poll(self) -> int | None: ...

    def kill(self) -> None: ...

    def wait(self) -> int: ...


def interpreter(
    main: str,
    module: str,
    environment: Mapping[str, str],
    lifeline: int,
    stdin: int,
    stdout: int,
) -> Process:
    """Run `main`, a module of this package, on behalf of `module`."""
    return subprocess.Popen(
        # -P keeps the user's working folder, and any `torch.py` in it, off the import path.
        [sys.executable, "-P", "-m", f"{__package__}.{main}", module, str(lifeline)],
        stdin=stdin,
        stdout=stdout,
        stderr=None if sys.__stderr__ else subprocess.DEVNULL,  # or a pipe could take the closed one's number
        pass_fds=[lifeline],
        env={**ALLOCATOR, **os.environ, **environment, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C is for the parent, which then stops its workers
    )


class Channel:
    """One end of the link between a parent and its worker."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._outgoing = outgoing
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # Reading at all times means that a sender never waits for the other side to finish its work.
        threading.Thread(target=self._read, args=(incoming,), daemon=True).start()

    def send(self, message: object) -> None:
        """Never raises: if the other process has gone, `receive` reports it."""
        self._write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError, ValueError):
            self._outgoing.write(data)
            self._outgoing.flush()

    def receive(self, timeout: float | None = None) -> Any:
        """The next message. Raises `TimeoutError` or `WorkerDied`."""
        try:
            message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            raise TimeoutError from None
        if message is WorkerDied:
            self._inbox.put(WorkerDied)
            raise WorkerDied
        return message

    def has_message(self) -> bool:
        return not self._inbox.empty()

    def _read(self, incoming: IO[bytes]) -> None:
        try:
            with incoming, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._inbox.put(pickle.load(incoming))
        finally:
            self._inbox.put(WorkerDied)


class Worker(Channel):
    """A process that runs `serve(channel)` of the named module. `fork` makes it, or else it starts afresh."""

    def __init__(
        self, module: str, environment: Mapping[str, str], fork: Callable[[Pipes], Process] | None = None
    ) -> None:
        (incoming, sending), (receiving, outgoing), (lifeline, held) = os.pipe(), os.pipe(), os.pipe()
        pipes = Pipes(incoming, outgoing, lifeline)
        self._lifeline = os.fdopen(held, "wb")
        ends = os.fdopen(receiving, "rb"), os.fdopen(sending, "wb")
        with contextlib.closing(pipes):
            self._process = (
                fork(pipes)
                if fork
                else interpreter("child", module, environment, lifeline, incoming, outgoing)
            )
        super().__init__(*ends)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._drain_outbox, daemon=True).start()

    def send(self, message: object) -> None:
        """Never blocks, even if the worker is frozen and its pipe is full. Any thread may call it."""
        self._outbox.put(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def resident_bytes(self) -> int:
        try:
            return int(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def stop(self) -> int:
        """Kill the process, which holds nothing worth saving, and return its exit status."""
        self._process.kill()
        status = self._process.wait()
        self._lifeline.close()
        self._outbox.put(None)
        return status

    def _drain_outbox(self) -> None:
        while (data := self._outbox.get()) is not None:
            self._write(data)
        with contextlib.suppress(OSError):
            self._outgoing.close()
