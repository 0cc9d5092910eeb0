"""Servers for tests, on loopback."""

import socket
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from types import MappingProxyType
from urllib.parse import urlsplit

import uvicorn

from pagelift.vlm_engine import Answer, Token
from pagelift.web.listening import claim_port


@contextmanager
def serving(app):
    """Gives the app's address."""
    with claim_port("127.0.0.1", 0) as listener:
        listener.listen()
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def stalled_post(url, route):
    """Sends the start of a body, and gives all that the server says until it closes the connection."""
    request = (
        f"POST {route} HTTP/1.1\r\nHost: test\r\nContent-Length: 9999\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n"
        '--b\r\nContent-Disposition: form-data; name="file"; filename="a.pdf"\r\n\r\n%PDF'
    )
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as connection:
        connection.sendall(request.encode())
        with connection.makefile() as reply:
            return reply.read()


class RecordingEngine:
    """Keeps its requests, and answers each with `script(request)`."""

    name, context = "scripted", 8192
    adapters = MappingProxyType({})

    def __init__(self, model_type, script):
        self.model_type, self.script, self.requests = model_type, script, []

    def submit(self, request, on_tokens=None):
        self.requests.append(request)
        future = Future()
        future.set_result(Answer((Token(0, self.script(request), -0.01),), "stop"))
        return future
