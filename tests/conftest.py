import os
from pathlib import Path

import huggingface_hub.constants
import pytest
from hypothesis import settings

from pagelift.pipeline import Parser
from pagelift.pipeline.runtime.launch import FORK_SERVER
from pagelift.vlm_engine.runtime.imports import uncollected
from pagelift.vlm_engine.runtime.user_cache import user_cache

TESTS = Path(__file__).parent
DEFAULT_OCR_FOLDER = TESTS.parent / ".venv/ocr-model"

# Every test under these paths gets the marker. `--quick` does not even import them, which saves loading
# torch, Ray and Gradio.
MARKED_PATHS = {
    "model": ["vlm_engine"],
    "integration": [
        "app/bulk/test_cluster.py",
        "app/integrations",
        "app/mcp/test_server.py",
        "app/test_doctor.py",
        "app/test_engine_commands.py",
        "app/test_mineru.py",
        "app/test_ocr_options.py",
        "pipeline/readers/test_ocr_weights.py",
        "pipeline/runtime/test_bad_pages.py",
        "web/jobs",
        "web/mineru",
        "web/openai",
        "web/test_parse_api.py",
        "web/ui/test_ui.py",
    ],
}
# Elsewhere, a test is `integration` if it uses one of these fixtures, or its body uses one of these names.
INTEGRATION_FIXTURES = {"again", "browser", "cluster", "run", "s3", "server", "start"}
INTEGRATION_NAMES = {"LocalEngine", "Parser", "exec", "serving", "subprocess"}
# When files run side by side, these start first, so that no process is left with a long one at the end.
LONGEST_PATHS = [
    "web/ui",
    "vlm_engine/engines",
    "app/bulk/test_cluster.py",
    "app/test_cli.py",
    "vlm_engine/platforms",
    "vlm_engine/models",
    "test_docs.py",
]

# For the libraries that tests load in their own process.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # as in a page worker
os.environ["GOMP_SPINCOUNT"] = "0"  # beside another test, torch's spinning threads cost many times the work

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def text_parser():
    with Parser(mode="text") as parser:
        parser.start()
        yield parser


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a small Idefics3 checkpoint with random weights."""
    from tests.vlm_engine.tiny import save_tiny_idefics3

    return save_tiny_idefics3(tmp_path_factory.mktemp("tiny-idefics3"))


@pytest.fixture(scope="session")
def tiny_qwen(tmp_path_factory):
    """The same for Qwen2-VL."""
    from tests.vlm_engine.tiny import save_tiny_qwen

    return save_tiny_qwen(tmp_path_factory.mktemp("tiny-qwen"))


@pytest.fixture(scope="session")
def tiny_paddle(tmp_path_factory):
    """The same for PaddleOCR-VL."""
    from tests.vlm_engine.tiny_paddle import save_tiny_paddle

    return save_tiny_paddle(tmp_path_factory.mktemp("tiny-paddle"))


@pytest.fixture(scope="session", params=["tiny_model", "tiny_qwen"])
def each_tiny_model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory):
    """A chat model, with no vision tower."""
    from tests.vlm_engine.tiny_chat import save_tiny_chat

    return save_tiny_chat(tmp_path_factory.mktemp("tiny-llama"), "llama")


@pytest.fixture(scope="session")
def ocr_model():
    """The folder of real OCR weights, which `scripts/test` lays out."""
    folder = Path(os.environ.get("TEST_OCR_MODEL") or DEFAULT_OCR_FOLDER).absolute()
    if not (folder / "rec/inference.yml").is_file():
        pytest.fail(f"no OCR weights in {folder}; run `scripts/test-ocr-model {folder}`", pytrace=False)
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No `PAGELIFT_*` variable and no remembered self-check comes in from outside. Models and kernels do.

    Accelerators are hidden from all but the tests that ask for it. So is the OCR, whose default weights
    would come from a hub.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", huggingface_hub.constants.HF_HOME)
        patch.setenv("NUMBA_CACHE_DIR", str(user_cache() / "kernels"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in ("CUDA_VISIBLE_DEVICES", "ASCEND_RT_VISIBLE_DEVICES"):
            patch.setenv(name, "")
        for name in [name for name in os.environ if name.startswith("PAGELIFT_")]:
            patch.delenv(name)
        patch.setenv("PAGELIFT_OCR_MODEL", "none")
        yield


@pytest.fixture(scope="session", autouse=True)
def one_fork_server():
    """Parsers that follow one another share it, as do those of a program that keeps one open."""
    FORK_SERVER.hold(one_fork_server)
    yield
    FORK_SERVER.release(one_fork_server)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the `integration` and `model` tests")


def pytest_configure(config):
    if config.option.quick:
        quick = "not integration and not model"
        asked = config.option.markexpr
        config.option.markexpr = f"({asked}) and {quick}" if asked else quick


def pytest_ignore_collect(collection_path, config):
    if config.option.quick and markers_of_path(collection_path):
        return True
    return None  # False would overrule pytest's own reasons to ignore a path


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with uncollected():  # it imports torch, transformers, Gradio and Ray
        return (yield)


def pytest_collection_modifyitems(config, items):
    for item in items:
        for marker in markers_of_path(item.path):
            item.add_marker(marker)
        uses_weights = any("tiny" in name or name == "ocr_model" for name in item.fixturenames)
        if uses_weights or item.get_closest_marker("real_size"):
            item.add_marker("model")
        names_in_body = item.function.__code__.co_names
        if INTEGRATION_FIXTURES & set(item.fixturenames) or INTEGRATION_NAMES & set(names_in_body):
            item.add_marker("integration")
    if hasattr(config, "workerinput"):  # under pytest-xdist
        slow = {item.path for item in items if any(map(item.get_closest_marker, MARKED_PATHS))}
        ranks = {path: (rank_of_path(path), path not in slow) for path in {item.path for item in items}}
        items.sort(key=lambda item: ranks[item.path])


def rank_of_path(path):
    holders = (rank for rank, each in enumerate(LONGEST_PATHS) if path.is_relative_to(TESTS / each))
    return next(holders, len(LONGEST_PATHS))


def markers_of_path(path):
    return [
        marker
        for marker, marked in MARKED_PATHS.items()
        if any(path.is_relative_to(TESTS / each) for each in marked)
    ]
