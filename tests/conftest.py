import os

import huggingface_hub.constants
import pytest
from hypothesis import settings

from pagelift.pipeline import Parser
from pagelift.vlm_engine.runtime.user_cache import user_cache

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


@pytest.fixture(scope="session", params=["tiny_model", "tiny_qwen"])
def each_tiny_model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No `PAGELIFT_*` variable and no remembered self-check comes in from outside. Models and kernels do.

    Accelerators are hidden from all but the tests that ask for it.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", huggingface_hub.constants.HF_HOME)
        patch.setenv("NUMBA_CACHE_DIR", str(user_cache() / "kernels"))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in ("CUDA_VISIBLE_DEVICES", "ASCEND_RT_VISIBLE_DEVICES"):
            patch.setenv(name, "")
        for name in [name for name in os.environ if name.startswith("PAGELIFT_")]:
            patch.delenv(name)
        yield


def pytest_collection_modifyitems(items):
    for item in items:
        is_engines = "vlm_engine" in item.path.parts or item.get_closest_marker("real_size")
        if is_engines or any("tiny" in name for name in item.fixturenames):
            item.add_marker("model")
