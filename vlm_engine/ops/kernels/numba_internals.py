"""Every setting of Numba's that is read or changed through its private parts.

`test_numba_internals.py` fails if a release changes one, and `pyproject.toml` has a ceiling on its version.
"""

from pathlib import Path

from numba.core import codegen, config

# A private option of `njit`. It turns reference counting off, so such a kernel cannot allocate.
NO_REFERENCE_COUNTING = {"_nrt": False}


def cpu_features() -> set[str]:
    """The instruction sets that Numba compiles for, such as `+avx2`. `NUMBA_CPU_FEATURES` overrides them."""
    features = getattr(config, "CPU_FEATURES", None)
    if features is None:
        features = codegen.get_host_cpu_features()
    return set(features.split(","))


def set_cache_folder(default_root: Path, name: str) -> None:
    """Cache kernels that are defined from now on in the folder `name`, under `NUMBA_CACHE_DIR` if it is set.

    Numba has one cache folder for the whole process. Only engine workers import it.
    """
    settings = vars(config)
    settings["CACHE_DIR"] = str(Path(settings["CACHE_DIR"] or default_root, name))
