"""The one change that Pagelift makes to Ray's private code. pyproject.toml caps Ray's version for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def without_dashboard() -> Iterator[None]:
    """Keep a head node that is started inside this block from starting its dashboard process.

    That process calls cloud metadata addresses, even with the dashboard and usage statistics switched off.
    """
    from ray._private.node import Node

    node: Any = Node
    original = node.start_api_server
    node.start_api_server = lambda *_, **__: None
    try:
        yield
    finally:
        node.start_api_server = original
