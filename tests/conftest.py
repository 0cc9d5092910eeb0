import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a small Idefics3 checkpoint with random weights."""
    from tests.vlm_engine.tiny import save_tiny_idefics3

    return save_tiny_idefics3(tmp_path_factory.mktemp("tiny-idefics3"))
