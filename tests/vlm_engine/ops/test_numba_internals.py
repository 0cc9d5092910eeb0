"""Canaries: Numba's private settings still do what the kernels rely on."""

from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core import config

from pagelift.vlm_engine.ops.kernels import numba_internals


def increment(x):
    return x + 1


def allocate():
    return np.empty(1)


@pytest.mark.parametrize("users_root", ["", "chosen"])
def test_compiled_code_is_cached_in_the_folder_that_was_set(tmp_path, monkeypatch, users_root):
    monkeypatch.setattr(config, "CACHE_DIR", users_root and str(tmp_path / users_root))
    numba_internals.set_cache_folder(tmp_path / "default", "v1")
    compiled = numba.njit(cache=True)(increment)
    assert Path(compiled.stats.cache_path).parent == tmp_path / (users_root or "default") / "v1"


def test_reference_counting_can_be_turned_off():
    assert len(numba.njit(allocate)()) == 1
    with pytest.raises(numba.TypingError, match="empty"):
        numba.njit(**numba_internals.NO_REFERENCE_COUNTING)(allocate)()


def test_cpu_features_are_the_hosts_unless_overridden(monkeypatch):
    monkeypatch.setattr(config, "CPU_FEATURES", None)
    assert all(feature[0] in "+-" for feature in numba_internals.cpu_features() if feature)
    monkeypatch.setattr(config, "CPU_FEATURES", "+avx,+avx2")
    assert numba_internals.cpu_features() == {"+avx", "+avx2"}
