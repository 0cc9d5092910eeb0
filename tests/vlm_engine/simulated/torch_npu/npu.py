import os
import re

from .device import SETUP, initialise, log

TOTAL_BYTES = 32 * 2**30


def _visible():
    """Strictly ascending, up to the first stray character or the first id that does not exist."""
    if (text := os.environ.get("ASCEND_RT_VISIBLE_DEVICES")) is None:
        return list(range(SETUP["count"]))
    ids = [int(number) for number in re.findall(r"\d+", re.match(r"[\d,]*", text)[0])]
    return [number for number in ids if number < SETUP["count"]] if ids == sorted(set(ids)) else []


def device_count():
    return len(_visible())


def set_device(index):
    initialise()
    log(f"chip {_visible()[index]}")


def set_compile_mode(jit_compile=False):
    log(f"jit {jit_compile}")


def get_device_name(index=None):
    return SETUP["chip"]


def mem_get_info(device=None):
    initialise()
    return SETUP.get("free", TOTAL_BYTES - 2**30), TOTAL_BYTES


def memory_reserved(device=None):
    return 2**30
