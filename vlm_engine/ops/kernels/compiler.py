"""How kernels are compiled, and for which instructions. `NUMBA_CPU_FEATURES` caps those."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import codegen, config
from numpy.typing import NDArray

from ...runtime.user_cache import user_cache

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]
Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_capped = getattr(config, "CPU_FEATURES", None)
_FEATURES = set((codegen.get_host_cpu_features() if _capped is None else _capped).split(","))
HAS_AVX2, HAS_AVX512 = "+avx2" in _FEATURES, "+avx512bw" in _FEATURES
HAS_VNNI = ("+avx512vnni" if HAS_AVX512 else "+avxvnni") in _FEATURES

# Numba would not notice that a kernel in another file has changed, so each version has a cache of its own.
_sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
_version = hashlib.sha256(_sources).hexdigest()[:16]
vars(config)["CACHE_DIR"] = str(Path(vars(config)["CACHE_DIR"] or user_cache() / "kernels", _version))

# A definition takes Numba's typing context first, and its callers do not.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic
signed = cast(Callable[[int], int], np.int64)  # `prange` counts unsigned, and mixing the two gives floats


def kernel(parallel: bool = False, **options: Any) -> Callable[[Kernel], Kernel]:
    # Every fast-math flag but those that assume finite numbers: unwritten cache slots hold anything.
    flags = {"reassoc", "contract", "arcp", "nsz"}
    jit = numba.njit(
        cache=True, nogil=True, fastmath=flags, error_model="numpy", parallel=parallel, **options
    )
    return cast(Callable[[Kernel], Kernel], jit)


# For what allocates nothing. Counting references to its slices would cost more than its work.
inner_kernel = kernel(_nrt=False)
