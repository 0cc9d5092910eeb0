"""The decorators that compile kernels, and the instruction sets that they may use."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numpy.typing import NDArray

from ...runtime.user_cache import user_cache
from . import numba_internals

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]
Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_FEATURES = numba_internals.cpu_features()
HAS_SSE2 = "+sse2" in _FEATURES
HAS_AVX2, HAS_AVX512 = "+avx2" in _FEATURES, "+avx512bw" in _FEATURES
HAS_VNNI = ("+avx512vnni" if HAS_AVX512 else "+avxvnni") in _FEATURES

# Numba would not notice that a kernel in another file has changed, so each version has a cache of its own.
_sources = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
_version = hashlib.sha256(_sources).hexdigest()[:16]
numba_internals.set_cache_folder(user_cache() / "kernels", _version)

# This starts Numba's threads. A cached kernel that reaches a parallel loop only through another cached kernel
# does not start them itself, and crashes.
numba.get_num_threads()

# Typed loosely: an intrinsic's definition takes Numba's typing context first, which its callers leave out.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic
signed = cast(Callable[[int], int], np.int64)  # `prange` is unsigned, and signed + unsigned is a float


def kernel(parallel: bool = False, **options: Any) -> Callable[[Kernel], Kernel]:
    # Every fast-math flag but those that assume finite numbers: unwritten cache slots hold anything.
    flags = {"reassoc", "contract", "arcp", "nsz"}
    jit = numba.njit(
        cache=True, nogil=True, fastmath=flags, error_model="numpy", parallel=parallel, **options
    )
    return cast(Callable[[Kernel], Kernel], jit)


# For small kernels that allocate nothing: counting references to their slices would cost more than the work.
inner_kernel = kernel(**numba_internals.NO_REFERENCE_COUNTING)
