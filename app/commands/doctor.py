"""`pagelift doctor`: will it run here, and if not, why."""

import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer
from pydantic import BaseModel, computed_field
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...pipeline.options import NO_OCR, OcrSettings
from ...pipeline.readers.ocr.weights import cached_weights
from ...vlm_engine import EngineError, EngineSettings, RequestError, open_engine
from ...vlm_engine.engines.certify import certify, reference_reading
from ...vlm_engine.hardware.backends import BACKENDS, CPU, AcceleratorBackend, installed
from ...vlm_engine.hardware.cores import usable_cores
from ...vlm_engine.hardware.devices import backend_for, probe, suited
from ...vlm_engine.loading.checkpoint import cached_model
from ...vlm_engine.loading.hubs import DownloadProgress
from ...vlm_engine.runtime.ipc import DeviceReport
from ...vlm_engine.settings import ModelSource
from ..console.display import Display
from .option_groups import with_engine_options, with_ocr_options

PACKAGES = (
    "pagelift",
    "torch",
    "torch_npu",
    "pymupdf",
    "onnxruntime",
    "opencv-python-headless",
    "opencv-python",
    "numba",
    "numpy",
    "huggingface_hub",
)
# A coordinate that is off by one in 16 bits changes a character or two of a short answer.
MIN_SIMILARITY = 0.95
GIB = 2**30
MIN_DISK_BYTES = 3 * GIB

Light = Literal["green", "yellow", "red"]


class Check(BaseModel):
    name: str
    light: Light
    finding: str


class Report(BaseModel):
    versions: dict[str, str]
    checks: list[Check]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def light(self) -> Light:
        return max((check.light for check in self.checks), key=get_args(Light).index)


def examine(
    settings: EngineSettings, ocr: OcrSettings, is_full: bool, on_download: DownloadProgress
) -> Report:
    versions = {"python": platform.python_version(), "system": platform.platform()}
    versions |= {name: version for name in PACKAGES if (version := installed(name))}
    checks: list[Check] = []
    try:
        checks.extend(_remote(settings) if settings.engine_url else _local(settings, is_full, on_download))
    except EngineError as error:
        checks.append(Check(name="engine", light="red", finding=str(error)))
    checks.append(_ocr(ocr, settings.model_source))
    return Report(versions=versions, checks=checks)


def show_report(report: Report, as_json: bool) -> None:
    if as_json:
        sys.stdout.write(report.model_dump_json(indent=1) + "\n")
        return
    console = Console(highlight=False, markup=False)
    console.print(", ".join(f"{name} {version}" for name, version in report.versions.items()), end="\n\n")
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, overflow="fold")
    table.add_column(no_wrap=True, overflow="fold")
    table.add_column(overflow="fold")
    for check in report.checks:
        table.add_row(Text(check.light, f"bold {check.light}"), Text(check.name), Text(check.finding))
    console.print(table)


def _remote(settings: EngineSettings) -> Iterator[Check]:
    engine = open_engine(settings)
    engine.close()
    yield Check(name="path", light="green", finding=f"the server at --engine-url runs {engine.model_type}")


def _local(settings: EngineSettings, is_full: bool, on_download: DownloadProgress) -> Iterator[Check]:
    backend = backend_for(settings)
    yield _path(backend, settings)
    probed = probe(backend, settings)
    settings = suited(settings, backend)
    if probed.fault:
        yield Check(name=backend.name, light="red", finding=probed.fault)
    working = []
    for device in probed.devices:
        name = "cpu" if backend is CPU else f"{backend.kind}:{device.number}"
        yield _device(name, device)
        if not device.fault:
            working.append("mps" if name == "mps:0" else name)  # as --devices names it
    yield _model(settings)
    if is_full and working:
        reference = reference_reading(settings, on_download)
        for name in working:
            yield from _parity_and_speed(settings, name, reference)


def _path(backend: AcceleratorBackend, settings: EngineSettings) -> Check:
    hidden = next((other for other in BACKENDS if other.is_hidden and other.is_present()), None)
    if settings.devices:
        why = f"--devices is {settings.devices}"
    elif backend is CPU:
        why = f"{hidden.variable} hides the {hidden.name} devices" if hidden else "no accelerator was found"
    else:
        why = "its devices or its build of torch are here"
    if backend is CPU:
        return Check(name="path", light="green", finding=f"{len(usable_cores())} CPU cores, since {why}")
    unproven = "Pagelift's makers have never run this path on hardware; `doctor --full` proves it on yours"
    return Check(name="path", light="yellow", finding=f"{backend.name}, since {why}. {unproven}")


def _device(name: str, device: DeviceReport) -> Check:
    if device.fault:
        return Check(name=name, light="red", finding=device.fault)
    memory = ""
    if device.memory:
        memory = f", {device.memory.free / GIB:.1f} of {device.memory.total / GIB:.1f} GiB free"
    return Check(name=name, light="green", finding=f"{device.name}{memory}; runs in {device.numerics}")


def _model(settings: EngineSettings) -> Check:
    if folder := cached_model(settings.model, settings.model_source):
        return Check(name="model", light="green", finding=f"{settings.model} is in {folder}")
    free = shutil.disk_usage(Path.home() if Path.home().exists() else ".").free
    room = ""
    if free < MIN_DISK_BYTES:
        room = f", and only {free / GIB:.1f} GiB of the home folder's disk are free"
    finding = f"{settings.model} is not in the cache{room}; its first use fetches it, or `pagelift download`"
    return Check(name="model", light="yellow", finding=finding)


def _ocr(ocr: OcrSettings, source: ModelSource) -> Check:
    if ocr.ocr_model == NO_OCR:
        return Check(name="ocr", light="green", finding="it is switched off, so the model reads scans alone")
    try:
        weights = cached_weights(ocr, source)
    except EngineError as error:
        return Check(name="ocr", light="red", finding=f"--ocr-model: {error}")
    if weights:
        finding = f"its detector is in {weights.detector}, and its recogniser in {weights.recogniser}"
        return Check(name="ocr", light="green", finding=finding)
    finding = f"{ocr.ocr_model} is not in the cache; the first scan fetches it, or `pagelift download`"
    return Check(name="ocr", light="yellow", finding=finding)


def _parity_and_speed(settings: EngineSettings, device: str, reference: str) -> Iterator[Check]:
    try:
        similarity, pages, tokens, left_out = certify(settings, device, reference)
    except (EngineError, RequestError) as error:
        yield Check(name=f"{device} parity", light="red", finding=str(error))
        return
    finding = f"its reading is {similarity:.0%} like the CPU's in float32"
    yield Check(
        name=f"{device} parity", light="green" if similarity >= MIN_SIMILARITY else "red", finding=finding
    )
    slowed = f"; slowed by the lack of {', '.join(left_out)}, which failed their checks" if left_out else ""
    finding = f"{pages:.2f} sparse pages and {tokens:.0f} tokens a second{slowed}"
    yield Check(name=f"{device} speed", light="yellow" if left_out else "green", finding=finding)


@with_engine_options
@with_ocr_options
def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for a bug report.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Also run the model on each device, beside the CPU.")
    ] = False,
    *,
    ocr: OcrSettings,
    settings: EngineSettings,
) -> None:
    """Tell whether Pagelift will run here, and if not, why. Exits with 1 if a check is red."""
    with Display() as display:
        report = examine(settings, ocr, full, display.model_download)
    show_report(report, as_json)
    raise typer.Exit(1 if report.light == "red" else 0)
