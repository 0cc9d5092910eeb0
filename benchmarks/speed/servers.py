"""Pagelift's engine and llama.cpp as OpenAI-compatible servers, on loopback."""

import contextlib
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO

import httpx

from pagelift.vlm_engine.hardware.cores import usable_cores

HOST = "127.0.0.1"


def pagelift_server(model: str, log: IO[str]) -> AbstractContextManager[httpx.Client]:
    return _serving([sys.executable, "-m", "pagelift.app", "engine", "--model", model], log)


def llama_server(
    source: Path, flags: Sequence[object], slots: int, slot_tokens: int, log: IO[str] | None = None
) -> AbstractContextManager[httpx.Client]:
    command = [source / "build/bin/llama-server", *flags, "--offline", "--cache-ram", 0]
    command += ["--threads", len(usable_cores()), "--parallel", slots, "--ctx-size", slots * slot_tokens]
    return _serving(command, log)


@contextlib.contextmanager
def _serving(command: Sequence[object], log: IO[str] | None) -> Iterator[httpx.Client]:
    """A client, once the server is healthy."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    arguments = [*map(str, command), "--host", HOST, "--port", str(port)]
    with (
        subprocess.Popen(arguments, stdout=log, stderr=log) as server,
        httpx.Client(base_url=f"http://{HOST}:{port}", timeout=None, trust_env=False) as client,
    ):
        try:
            while not _is_healthy(client):
                if server.poll() is not None:
                    raise subprocess.CalledProcessError(server.returncode, arguments)
                time.sleep(0.1)
            yield client
        finally:
            server.kill()


def _is_healthy(client: httpx.Client) -> bool:
    with contextlib.suppress(httpx.TransportError):
        return client.get("/health").is_success
    return False
