"""The device `npu`: tensors that refuse to mix with the host's, and what each chip lacks."""

import functools
import json
import os
from pathlib import Path

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

SETUP = json.loads(os.environ["SIMULATED_NPU"])
IS_310P = "310P" in SETUP["chip"]
COPIES = torch.Tensor.copy_, torch.Tensor.__setitem__
# torch_npu fuses attention only from A2 on. Before that it takes PyTorch's math path, which calls `isneginf`.
MISSING_ON_310P = {"nan_to_num", "nan_to_num_", "isneginf", "scaled_dot_product_attention"}


class State:
    process = None  # that initialised the device


def initialise():
    if os.getpid() == SETUP["parent"]:
        raise RuntimeError("the parent process touched the NPU")
    if State.process not in (None, os.getpid()):
        raise RuntimeError("Cannot re-initialize NPU in forked subprocess")
    State.process = os.getpid()


@functools.cache
def log(event):
    with Path(SETUP["log"]).open("a") as file:
        file.write(f"{os.getpid()} {event}\n")


class NpuTensor(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl
    device = property(lambda self: torch.device("npu", 0))
    is_cpu = False

    def numpy(self):
        raise TypeError("can't convert npu:0 device type tensor to numpy")


def on_host(value):
    return value.as_subclass(torch.Tensor) if isinstance(value, NpuTensor) else value


def on_npu(value):
    if not isinstance(value, torch.Tensor):
        return value
    if State.process is None:
        raise RuntimeError("set_device must be the first device call")
    initialise()
    if value.dtype is torch.float64 or (IS_310P and value.dtype is torch.bfloat16):
        raise RuntimeError(f"{SETUP['chip']} has no {value.dtype}")
    return value.as_subclass(NpuTensor)


def _is_npu(value):
    return isinstance(value, torch.device) and value.type == "npu"


class Rules(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        leaves = tree_leaves((args, kwargs))
        tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
        is_there = any(isinstance(t, NpuTensor) for t in tensors)
        goes_there = any(map(_is_npu, leaves))
        if (not is_there and not goes_there) or func is torch.device:
            return func(*args, **kwargs)
        if is_there:
            self._check(func, tensors)
        args, kwargs = tree_map(lambda x: torch.device("cpu") if _is_npu(x) else on_host(x), (args, kwargs))
        result = func(*args, **kwargs)
        return result if func is torch.Tensor.cpu else tree_map(on_npu, result)

    @staticmethod
    def _check(func, tensors):
        name = getattr(func, "__name__", "")
        if IS_310P and name in MISSING_ON_310P:
            raise RuntimeError(f"{name}: {SETUP['chip']} has no binary for an operator")
        if func not in COPIES and any(t.ndim and not isinstance(t, NpuTensor) for t in tensors):
            raise RuntimeError(f"{name}: expected all tensors to be on the same device")
        if name not in ("tolist", "cpu") and any(t.dtype is torch.int64 for t in tensors):
            raise RuntimeError(f"{name}: int64 takes the slow path")


torch.utils.rename_privateuse1_backend("npu")
Rules().__enter__()
