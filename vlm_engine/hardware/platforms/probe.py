"""The preflight, in a process of its own: count the devices, and run a tiny kernel on each."""

from typing import TYPE_CHECKING

from ...errors import EngineError
from ...runtime.ipc import DeviceReport, ProbeRequest, ProbeResult
from ...runtime.process import Channel
from ...settings import DType
from . import platform_for

if TYPE_CHECKING:  # importing torch is one of the things that may fail
    from .interface import Platform

MIN_FREE_BYTES = 2 * 2**30
MATRIX_SIDE = 16


def serve(channel: Channel) -> None:
    request: ProbeRequest = channel.receive()
    try:
        platform = platform_for(request.kind)
        count = platform.count()
        if not count:
            raise EngineError("no device is visible")
        for index in request.indices:
            if index >= count:
                raise EngineError(f"there is no device {index}; --devices takes 0 to {count - 1} here")
        indices = (request.indices or range(count))[: request.max_devices]
        channel.send(ProbeResult([_report(platform, index, request.dtype) for index in indices]))
    except Exception as error:  # each vendor's libraries raise their own kinds
        channel.send(ProbeResult(fault=_one_line(error)))


def _report(platform_class: "type[Platform]", index: int, dtype: DType) -> DeviceReport:
    report = DeviceReport(index)
    try:
        platform = platform_class(index)
        report = report._replace(name=platform.name)
        report = report._replace(numerics=_run_kernels(platform, dtype), memory=platform.memory())
        if report.memory and report.memory.free < MIN_FREE_BYTES:
            raise EngineError(f"it is out of memory, with {report.memory.free / 2**30:.1f} GiB free")
    except Exception as error:
        return report._replace(fault=_one_line(error))
    return report


def _run_kernels(platform: "Platform", dtype: DType) -> str:
    """Check a tiny matrix product on the device, and return the name of the number format used."""
    import torch

    numerics = platform.numerics(dtype)
    try:
        ones = numerics.vision.place(torch.ones(MATRIX_SIDE, MATRIX_SIDE))
        total = float(((ones + ones) @ ones).cpu().float().sum())
    except Exception as error:
        raise platform.explain(error) from None
    if total != 2 * MATRIX_SIDE**3:
        raise EngineError(f"a tiny product in {numerics.description} came out wrong")
    return numerics.description


def _one_line(error: BaseException) -> str:
    """The error's first line, with its cause, which for a failed import says more than the error does."""
    if isinstance(error, EngineError):
        return str(error)
    line = str(error).strip().partition("\n")[0].replace("; ", ", ").rstrip(".")
    return f"{line} ({_one_line(error.__cause__)})" if error.__cause__ else line
