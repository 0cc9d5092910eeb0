import os
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from pagelift.web.listening import claim_port
from tests.fixtures import SAMPLE, picture_of, prose_pdf, saved

COMMAND = [sys.executable, "-m", "pagelift.app"]


def run(*arguments, **variables):
    environment = os.environ | {"COLUMNS": "300"} | variables
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, text=True, env=environment, timeout=120
    )


def test_the_engine_serves_with_its_flags_and_variables_and_ctrl_c_leaves_no_process(tiny_model):
    command = [
        *COMMAND,
        "engine",
        "--port",
        "0",
        "--model",
        tiny_model,
        "--no-self-check",
        "--num-blocks",
        "9",
    ]
    environment = os.environ | {"PAGELIFT_MAX_MODEL_LEN": "500", "PAGELIFT_ENGINE_API_KEY": "key"}
    key = {"Authorization": "Bearer key"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            url = next(line for line in process.stderr if "listening" in line).split()[-1]
            assert httpx.get(f"{url}/v1/models").status_code == 401
            assert httpx.get(f"{url}/v1/models", headers=key).json()["data"][0]["max_model_len"] == 500
            assert "pagelift_engine_total_blocks 9.0" in httpx.get(f"{url}/metrics", headers=key).text
            (worker,) = psutil.Process(process.pid).children()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == ""
    assert not worker.is_running()


@pytest.mark.parametrize("command", [["engine"], ["parse", SAMPLE, "-o", "-"]])
def test_a_refused_setting_is_a_usage_error_in_every_command(command):
    done = run(*command, "--tensor-parallel-size", "2")
    assert done.returncode == 2
    assert "--data-parallel-size 2" in done.stderr


def test_a_taken_port_shows_before_the_model_is_looked_for():
    with claim_port("127.0.0.1", 0) as taken:
        taken.listen()
        done = run("engine", "--port", str(taken.getsockname()[1]), "--model", "./absent")
    assert (done.returncode, "cannot listen" in done.stderr) == (2, True)


def test_no_network_is_one_line_with_a_remedy(tmp_path):
    with claim_port("127.0.0.1", 0) as closed:
        done = run(
            "download", HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}", HF_HOME=str(tmp_path)
        )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: cannot download")
    assert "HF_ENDPOINT" in done.stderr


@pytest.mark.real_size
def test_a_downloaded_model_is_found_without_the_network():
    folder = run("download").stdout
    with claim_port("127.0.0.1", 0) as closed:
        offline = run("download", HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert (offline.returncode, offline.stdout) == (0, folder)


def test_text_only_work_before_the_engine_and_after_it(tiny_qwen, tmp_path):
    picture_of(prose_pdf()[0], dpi=50).save(tmp_path / "scan.png")
    code = """
import sys
from pagelift.pipeline import EngineSettings, Parser
model, text, scan = sys.argv[1:]
with Parser(engine=EngineSettings(model=model, self_check=False, max_model_len=200)) as parser:
    print([parser.parse(path).pages[0].status for path in (text, scan, text)], "torch" in sys.modules)
"""
    paths = tiny_qwen, saved(prose_pdf(), tmp_path / "a.pdf"), tmp_path / "scan.png"
    # Random weights read nothing, which is reported and is no crash.
    assert (
        subprocess.check_output([sys.executable, "-c", code, *paths], text=True)
        == "['read', 'unread', 'read'] False\n"
    )
