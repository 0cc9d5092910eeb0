"""Finding the backend and pinning its devices, with no torch."""

import pytest

from pagelift.vlm_engine import EngineError, EngineSettings
from pagelift.vlm_engine.hardware import backends, devices
from pagelift.vlm_engine.runtime.ipc import DeviceReport, ProbeResult
from pagelift.vlm_engine.settings import ACCELERATOR_MODEL, parse_devices


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def with_nodes(*nodes, **variables):
        monkeypatch.setattr(backends, "DEVICE_NODES", tmp_path)
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
        monkeypatch.delenv("ASCEND_RT_VISIBLE_DEVICES")
        for node in nodes:
            (tmp_path / node).touch()
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return with_nodes


@pytest.mark.parametrize(
    ("nodes", "variables", "name", "second"),
    [
        ([], {}, "CPU", {}),
        (["nvidia0"], {"CUDA_VISIBLE_DEVICES": ""}, "CPU", {}),
        (["nvidia0"], {}, "NVIDIA CUDA", {"CUDA_VISIBLE_DEVICES": "1"}),
        (
            ["nvidia0"],
            {"CUDA_VISIBLE_DEVICES": "GPU-a,MIG-b"},
            "NVIDIA CUDA",
            {"CUDA_VISIBLE_DEVICES": "MIG-b"},
        ),
        (["alixpu"], {}, "T-Head PPU", {"CUDA_VISIBLE_DEVICES": "1"}),
        (["mxcd"], {"MACA_VISIBLE_DEVICES": "4,6"}, "MetaX MACA", {"MACA_VISIBLE_DEVICES": "6"}),
        (["kfd", "mkfd"], {}, "Hygon DCU", {"HIP_VISIBLE_DEVICES": "1"}),
        (["davinci4"], {}, "Ascend", {"ASCEND_RT_VISIBLE_DEVICES": "1"}),
    ],
)
def test_each_backend_is_found_and_pins_by_its_own_variable(machine, nodes, variables, name, second):
    machine(*nodes, **variables)
    assert (backends.find_backend().name, backends.find_backend().pinned_to(1)) == (name, second)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [(None, (None, [])), ("npu", ("npu", [])), ("cuda:0, cuda:2", ("cuda", [0, 2])), ("1,3", (None, [1, 3]))],
)
def test_the_ways_to_name_devices(text, meaning):
    assert parse_devices(text) == meaning


def test_an_accelerator_has_its_own_defaults_and_one_replica_each(machine, monkeypatch):
    machine("davinci0")
    monkeypatch.setattr(
        devices, "probe", lambda *_: ProbeResult([DeviceReport(0, "A"), DeviceReport(1, "B")])
    )
    settings, placements = devices.plan(EngineSettings(max_num_seqs=8))
    assert (settings.model, settings.block_size, settings.max_num_seqs) == (ACCELERATOR_MODEL, 128, 8)
    assert [placement.name for placement in placements] == ["npu:0 (A)", "npu:1 (B)"]
    with pytest.raises(EngineError, match="2 devices, and each takes one replica"):
        devices.plan(EngineSettings(data_parallel_size=3))


@pytest.mark.skipif(backends.find_backend().kind != "cpu", reason="it needs a machine with no accelerator")
def test_a_gpu_that_torch_cannot_use_is_an_error(machine):
    machine("nvidia0")
    with pytest.raises(EngineError, match=r"NVIDIA CUDA cannot be used: .*; .*--devices cpu"):
        devices.plan(EngineSettings())


@pytest.mark.parametrize(
    ("npu_version", "is_refused"), [("2.8.0rc1", False), ("2.8.0.post2", False), ("2.7.1", True)]
)
def test_torch_npu_needs_only_torchs_base_version(monkeypatch, npu_version, is_refused):
    monkeypatch.setattr(backends, "installed", {"torch": "2.8.0+cpu", "torch_npu": npu_version}.get)
    assert bool(backends.version_fault(backends.ASCEND)) is is_refused
