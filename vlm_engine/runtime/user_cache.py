"""The user's cache folder, for what can be made again: compiled kernels and passed self-checks."""

from pathlib import Path

import platformdirs


def user_cache() -> Path:
    """Under `XDG_CACHE_HOME` if that is set, on macOS too."""
    return platformdirs.user_cache_path("pagelift")
