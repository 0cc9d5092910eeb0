"""Keeping a process's start short: most of it is imports."""

import ast
import gc
import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def uncollected() -> Iterator[None]:
    """For a process's imports. What they make lasts, so the garbage collector need never walk through it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def on_demand(name: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, which import each name on its first use.

    The names are those that its source imports under `if TYPE_CHECKING:`, where type checkers see them.
    Importing one of its modules then costs only what that module needs.
    """
    package = sys.modules[name]
    source = ast.parse(package.__loader__.get_source(name))  # type: ignore[union-attr]
    block = next(statement for statement in source.body if isinstance(statement, ast.If))
    homes = {
        alias.name: "." * statement.level + (statement.module or "")
        for statement in block.body
        if isinstance(statement, ast.ImportFrom)
        for alias in statement.names
    }

    def get(attribute: str) -> Any:
        if attribute not in homes:
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        value = getattr(importlib.import_module(homes[attribute], name), attribute)
        setattr(package, attribute, value)
        return value

    return get, lambda: sorted({*vars(package), *homes})
