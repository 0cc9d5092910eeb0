"""A stand-in for Hugging Face on loopback. Each repository holds the OCR's two files."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

FILES = ("inference.onnx", "inference.yml")
MAIN = "a" * 40


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.behaviour = "answers"  # or "forbids", or "hangs"
        self.missing = None  # a revision that it lacks
        self.requests = []
        self.fetched = set()  # repository, revision and file
        self.closing = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server
        path = self.path.partition("?")[0]
        hub.requests.append(path)
        if hub.behaviour == "hangs":
            hub.closing.wait()
        elif hub.behaviour == "forbids":
            self._send(403, b"forbidden")
        elif hub.missing in path.split("/"):
            self._send(404, b"")
        else:
            self._answer(path)

    def _answer(self, path):
        match path.split("/")[1:]:
            case ["api", "models", owner, name, "revision", _]:
                info = {"id": f"{owner}/{name}", "sha": MAIN, "siblings": [{"rfilename": f} for f in FILES]}
                self._send(200, json.dumps(info).encode())
            case ["api", "models", _, name, "tree", _]:
                tree = [
                    {"type": "file", "path": file, "size": len(content), "oid": _etag(content)}
                    for file, content in _contents(name).items()
                ]
                self._send(200, json.dumps(tree).encode())
            case [owner, name, "resolve", revision, file]:
                commit = MAIN if revision == "main" else revision
                content = _contents(name)[file]
                if self.command == "GET":
                    self.server.fetched.add((f"{owner}/{name}", commit, file))
                self._send(200, content, {"ETag": _etag(content), "X-Repo-Commit": commit})
            case _:
                self._send(404, b"")

    def _send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _contents(name):
    return {file: f"{name}/{file}".encode() for file in FILES}


def _etag(content):
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


@contextmanager
def mock_hub(monkeypatch, cache):
    """Point this process's client at a new hub and an empty cache. It reads its variables only at import."""
    with MockHub() as hub:
        url = f"http://127.0.0.1:{hub.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.delenv("HF_HUB_ETAG_TIMEOUT", raising=False)
        monkeypatch.delenv("PAGELIFT_OCR_MODEL")
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield hub
        finally:
            hub.closing.set()
            hub.shutdown()
