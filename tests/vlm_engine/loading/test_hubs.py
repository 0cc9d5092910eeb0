"""Which revision and which name a hub is asked for."""

import sys
from types import SimpleNamespace

import pytest
from loguru import logger

from pagelift.vlm_engine import EngineError
from pagelift.vlm_engine.loading import hubs
from pagelift.vlm_engine.loading.checkpoint import NEEDED_FILES, cached_model, find_model
from pagelift.vlm_engine.settings import ACCELERATOR_MODEL, DEFAULT_MODEL
from tests.mock_hub import FILES, MAIN, mock_hub

PINNED = hubs.REVISIONS[DEFAULT_MODEL]


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with mock_hub(monkeypatch, tmp_path) as hub:
        yield hub


def save_model(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in (*NEEDED_FILES, "preprocessor_config.json"):
        (folder / name.replace("*", "model")).write_text('{"model_type": "idefics3"}')
    return folder


def test_the_default_model_is_fetched_at_its_commit(hub):
    hubs.download(DEFAULT_MODEL, "huggingface", list(FILES), None)
    assert any(PINNED in path for path in hub.requests)
    assert not any("main" in path for path in hub.requests)


def test_a_mirror_with_only_the_main_branch_serves_that_with_a_warning(hub):
    hub.missing = PINNED
    warnings = []
    sink = logger.add(warnings.append, level="WARNING")
    folder = hubs.download(DEFAULT_MODEL, "huggingface", list(FILES), None)
    logger.remove(sink)
    assert folder.name == MAIN
    assert [PINNED in warning for warning in warnings] == [True]


def test_no_other_failure_leaves_the_commit(hub):
    hub.behaviour = "forbids"
    with pytest.raises(EngineError, match="cannot download"):
        hubs.download(DEFAULT_MODEL, "huggingface", list(FILES), None)
    assert not any("main" in path for path in hub.requests)


def test_an_older_cache_works_offline_until_the_commit_is_whole(hub, tmp_path):
    repository = tmp_path / f"models--{DEFAULT_MODEL.replace('/', '--')}"
    older = save_model(repository / "snapshots" / MAIN)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(MAIN)
    assert find_model(DEFAULT_MODEL) == older
    pinned = repository / "snapshots" / PINNED
    pinned.mkdir()
    assert find_model(DEFAULT_MODEL) == older
    assert save_model(pinned) == find_model(DEFAULT_MODEL)
    assert hub.requests == []


@pytest.mark.parametrize("owner", ["OpenDataLab", "opendatalab"])
def test_modelscope_knows_mineru_by_another_name_and_has_no_pins(monkeypatch, tmp_path, owner):
    own_name = ACCELERATOR_MODEL.replace("opendatalab", "OpenDataLab")
    cache = {ACCELERATOR_MODEL.replace("opendatalab", owner): save_model(tmp_path)}
    fetched = []

    def snapshot_download(name, allow_patterns, revision, local_files_only=False):
        if local_files_only:
            return cache[name]
        fetched.append((name, revision))
        return tmp_path

    monkeypatch.setitem(sys.modules, "modelscope", SimpleNamespace(snapshot_download=snapshot_download))
    assert cached_model(ACCELERATOR_MODEL, "modelscope") == tmp_path
    for name in (ACCELERATOR_MODEL, DEFAULT_MODEL):
        hubs.download(name, "modelscope", hubs.MODEL_FILES, None)
    assert fetched == [(own_name, None), (DEFAULT_MODEL, None)]
