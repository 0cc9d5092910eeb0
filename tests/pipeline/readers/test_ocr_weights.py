"""Where the OCR's weights come from, against a hub on loopback."""

import tomllib
from pathlib import Path

import pytest
from loguru import logger

from pagelift.pipeline import EngineError, OcrSettings
from pagelift.pipeline.readers.ocr.weights import LazyWeights
from tests.mock_hub import FILES, MAIN, mock_hub

ROOT = Path(__file__).parents[3]
DETECTOR = ("PaddlePaddle/PP-OCRv6_small_det_onnx", "28fe5895c24fd108c19eb3e8479f4ab385fbfc62")
RECOGNISER = ("PaddlePaddle/PP-OCRv6_small_rec_onnx", "b8f84f0b80c529de40b4fbb3544b84fa7233a513")
KOREAN = ("PaddlePaddle/korean_PP-OCRv5_mobile_rec_onnx", MAIN)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with mock_hub(monkeypatch, tmp_path / "cache") as hub:
        yield hub


@pytest.fixture
def warnings():
    said = []
    sink = logger.add(said.append, level="WARNING", format="{message}")
    yield said
    logger.remove(sink)


def lazy(**choices):
    return LazyWeights(OcrSettings(**choices), "huggingface", lambda done, total: None)


@pytest.mark.parametrize(("language", "recogniser"), [("default", RECOGNISER), ("korean", KOREAN)])
def test_the_makers_repositories_are_fetched_once_at_their_revisions(hub, language, recogniser):
    weights = lazy(ocr_language=language).get()
    assert hub.fetched == {(*part, file) for part in (DETECTOR, recogniser) for file in FILES}
    for folder, (repository, _) in zip(weights, (DETECTOR, recogniser), strict=True):
        assert f"PaddlePaddle/{(folder / FILES[0]).read_text()}" == f"{repository}/{FILES[0]}"
    hub.requests.clear()
    assert (lazy(ocr_language=language).get(), hub.requests) == (weights, [])


def test_a_file_that_the_cache_lost_is_fetched_again(hub):
    lost = lazy().get().recogniser / FILES[1]
    lost.unlink()
    assert lazy().get().recogniser == lost.parent
    assert lost.is_file()


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("forbids", "403"), ("hangs", "timed out"), ("closed", "refused")]
)
def test_a_failure_is_told_once_and_is_not_retried(hub, monkeypatch, warnings, behaviour, cause):
    hub.behaviour = behaviour
    if behaviour == "hangs":
        monkeypatch.setattr("pagelift.pipeline.readers.ocr.weights.HUB_SECONDS", 0.2)
    if behaviour == "closed":
        hub.shutdown()
        hub.server_close()
    weights = lazy()
    assert [weights.get(), weights.get()] == [None, None]
    (warning,) = warnings
    for part in (DETECTOR[0], cause, "HF_ENDPOINT", "PAGELIFT_OCR_MODEL"):
        assert part in warning
    assert sum("PaddlePaddle" in path for path in hub.requests) <= 1


def test_none_asks_nothing_and_says_nothing(hub, warnings):
    assert (lazy(ocr_model="none").get(), hub.requests, warnings) == (None, [], [])


def test_a_folder_must_be_whole_and_has_its_own_recogniser(hub, warnings, tmp_path):
    for part in ("det", "rec"):
        with pytest.raises(EngineError, match=f"lacks .*{part}/inference.onnx"):
            lazy(ocr_model=str(tmp_path)).get()
        (tmp_path / part).mkdir()
        for file in FILES:
            (tmp_path / part / file).touch()
    assert lazy(ocr_model=str(tmp_path), ocr_language="th").get() == (tmp_path / "det", tmp_path / "rec")
    (warning,) = warnings
    assert ("th has no effect" in warning, hub.requests) == (True, [])


def test_the_product_knows_nothing_of_the_package_that_the_tests_weights_come_from():
    texts = {"pyproject.toml": str(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"])}
    for folder in ("app", "web", "pipeline", "layout", "vlm_engine"):
        texts |= {path: path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob("*.py")}
    assert len(texts) > 100
    assert [path for path, text in texts.items() if "rapidocr" in text.lower()] == []
