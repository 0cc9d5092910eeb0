"""Running an app on a port that is bound at the start, and listens once the engine is ready."""

import ipaddress
import signal
import socket
import sys

import fastapi
import uvicorn
from loguru import logger

SHUTDOWN_SECONDS = 2


def claim_port(host: str, port: int) -> socket.socket:
    """Bound but not listening, so a taken port shows before a model loads. Raises `OSError`."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)  # or others could bind it meanwhile
    except OSError:
        listener.close()
        raise
    return listener


def serve(app: fastapi.FastAPI, listener: socket.socket, remedy_if_exposed: str | None) -> None:
    """Serve until the process gets SIGINT or SIGTERM."""
    host, port = listener.getsockname()[:2]
    if remedy_if_exposed and not ipaddress.ip_address(host).is_loopback:
        logger.warning("anyone who can reach {} can use this server; {}", host, remedy_if_exposed)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # an earlier run's connections linger
    listener.listen()
    logger.info("listening on http://{}:{}", f"[{host}]" if ":" in host else host, port)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=SHUTDOWN_SECONDS)
    # uvicorn raises the signal again once it has stopped, and by default that would skip our own clean-up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    app.state.server = uvicorn.Server(config)
    app.state.server.run([listener])


def is_stopping(app: fastapi.FastAPI) -> bool:
    return hasattr(app.state, "server") and bool(app.state.server.should_exit)
