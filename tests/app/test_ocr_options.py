"""`--ocr-model` and `--ocr-language` on each command."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pagelift.app.commands import doctor
from pagelift.app.commands.option_groups import usable_ocr
from pagelift.app.commands.registry import build_cli
from pagelift.pipeline import EngineSettings, OcrSettings
from tests.fixtures import PROSE, SAMPLE, picture_of, prose_pdf
from tests.mock_hub import mock_hub


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with mock_hub(monkeypatch, tmp_path / "cache") as hub:
        yield hub


@pytest.fixture
def download(monkeypatch):
    """The command, with a VLM that is there already."""
    monkeypatch.setattr("pagelift.app.commands.download.find_model", lambda *_: Path("/models/vlm"))
    return lambda *arguments: invoke("download", *arguments)


def invoke(*arguments, **variables):
    return CliRunner().invoke(build_cli(), list(map(str, arguments)), env={"COLUMNS": "300", **variables})


def repositories(hub):
    return sorted({repository.removeprefix("PaddlePaddle/") for repository, _, _ in hub.fetched})


@pytest.mark.parametrize(
    "command",
    [
        ["parse", SAMPLE],
        ["serve", "--port", 0],
        ["ui", "--port", 0],
        ["download"],
        ["mineru", "-p", SAMPLE, "-o", "out"],
    ],
)
def test_a_folder_without_a_model_is_refused_before_any_work(tmp_path, command):
    done = invoke(*command, PAGELIFT_OCR_MODEL="./absent", PAGELIFT_DATA_DIR="jobs")
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "--ocr-model: the OCR model lacks" in done.stderr


def test_a_relative_folder_is_made_absolute_for_a_clusters_actors(ocr_model, monkeypatch):
    monkeypatch.chdir(ocr_model.parent)
    assert Path(usable_ocr(OcrSettings(ocr_model=ocr_model.name)).ocr_model) == Path.cwd() / ocr_model.name


def test_parse_reads_a_scan_with_the_given_ocr_and_no_vlm(ocr_model):
    picture_of(prose_pdf()[0], dpi=150).save("scan.png")
    done = invoke("parse", "scan.png", "--ocr-model", ocr_model, "--model", "./absent")
    assert done.exit_code == 0, done.stderr
    document = json.loads(Path("out/scan/scan.json").read_text())
    assert {block["reader"] for block in document["blocks"]} == {"ocr"}
    assert PROSE[:40] in Path("out/scan/scan.md").read_text()


def test_a_dry_run_tells_who_will_read_scans_and_fetches_nothing(hub, download):
    picture_of(prose_pdf()[0], dpi=50).save("scan.png")

    def line(*flags):
        return invoke("parse", "scan.png", "--dry-run", *flags).stdout.splitlines()[1]

    by_ocr = "the OCR will read 1 page, and the model perhaps parts of those and of 0 more"
    assert line().startswith(f"{by_ocr}; if the OCR's weights cannot be downloaded")
    assert hub.requests == []
    download()
    assert line() == by_ocr
    assert line("--engine-url", f"http://127.0.0.1:{hub.server_port}").startswith(
        "the model will read 1 page"
    )


@pytest.mark.parametrize(
    ("arguments", "fetched"),
    [
        ([], ["PP-OCRv6_small_det_onnx", "PP-OCRv6_small_rec_onnx"]),
        (["lab/vlm", "--ocr-language", "th"], ["PP-OCRv6_small_det_onnx", "th_PP-OCRv5_mobile_rec_onnx"]),
        (["lab/vlm"], []),
        (["--ocr-model", "none"], []),
    ],
)
def test_download_fetches_the_ocr_too_and_prints_only_the_vlms_folder(hub, download, arguments, fetched):
    done = download(*arguments)
    assert (done.exit_code, done.stdout, repositories(hub)) == (0, "/models/vlm\n", fetched)


def test_download_fails_for_chosen_ocr_weights_and_only_warns_for_the_default_ones(hub, download):
    hub.behaviour = "forbids"
    default = download()
    assert (default.exit_code, default.stdout) == (0, "/models/vlm\n")
    assert default.stderr.startswith("warning: no line OCR")
    chosen = download("--ocr-language", "th")
    assert (chosen.exit_code, chosen.stdout, chosen.stderr[:6]) == (1, "", "error:")


def test_doctor_tells_whether_the_ocr_is_cached_off_or_broken(monkeypatch, download):
    monkeypatch.setattr(doctor, "_local", lambda *_: [])

    def light(**choices):
        (check,) = doctor.examine(EngineSettings(), OcrSettings(**choices), False, None).checks
        return check.light

    assert [light(), light(ocr_model="none"), light(ocr_model="./absent")] == ["yellow", "green", "red"]
    download()
    assert [light(), light(ocr_language="th")] == ["green", "yellow"]
