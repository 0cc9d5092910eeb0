import json
import os

from typer.testing import CliRunner

from pagelift.app.commands.registry import build_cli
from tests.vlm_engine.platforms.test_ascend import SIMULATED


def doctor(*arguments):
    done = CliRunner().invoke(build_cli(), ["doctor", *map(str, arguments)])
    return done.exit_code, done.stdout


def test_a_plain_machine_is_green_and_a_model_that_is_not_fetched_is_yellow():
    status, said = doctor("--json", "--model", "lab/absent")
    report = json.loads(said)
    assert (status, report["light"], "torch" in report["versions"]) == (0, "yellow", True)
    lights = {check["name"]: check["light"] for check in report["checks"]}
    assert lights == {"path": "green", "cpu": "green", "model": "yellow", "ocr": "green"}
    assert "opencv-python-headless" in report["versions"]


def simulate(monkeypatch, tmp_path, **setup):
    monkeypatch.syspath_prepend(SIMULATED)
    monkeypatch.delenv("ASCEND_RT_VISIBLE_DEVICES")
    setup |= {"count": 2, "parent": os.getpid(), "log": str(tmp_path / "log")}
    monkeypatch.setenv("SIMULATED_NPU", json.dumps(setup))


def test_a_chip_that_is_refused_is_red(monkeypatch, tmp_path, tiny_qwen):
    simulate(monkeypatch, tmp_path, chip="Ascend910A")
    status, said = doctor("--model", tiny_qwen)
    assert status == 1
    assert "red npu:1 npu:1 cannot be used: Ascend910A is" in " ".join(said.split())


def test_the_full_check_gives_each_devices_parity_and_speed(monkeypatch, tmp_path, tiny_qwen):
    simulate(monkeypatch, tmp_path, chip="Ascend910B4")
    monkeypatch.setattr("pagelift.vlm_engine.engines.certify.ACCELERATOR_PAGES", 1)
    monkeypatch.setattr("pagelift.vlm_engine.known_text.MAX_PAGE_TOKENS", 5)
    flags = "--model", tiny_qwen, "--no-self-check", "--dtype", "float32", "--devices", "npu:1"
    status, said = doctor("--full", "--json", *flags)
    checks = {check["name"]: check for check in json.loads(said)["checks"]}
    assert (status, checks["npu:1 speed"]["light"], "npu:0" in checks) == (0, "green", False)
    assert "100% like the CPU's" in checks["npu:1 parity"]["finding"]
