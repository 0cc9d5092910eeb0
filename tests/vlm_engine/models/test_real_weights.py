"""The engine against transformers on granite-docling's own weights."""

from dataclasses import replace

import pytest

from pagelift.vlm_engine import DRAFT_GAP, EngineSettings, LocalEngine, Picture, Request, TileGrid
from pagelift.vlm_engine.loading.checkpoint import find_model
from pagelift.vlm_engine.settings import DEFAULT_MODEL
from tests.fixtures import new_pdf, picture_of, write
from tests.vlm_engine.tiny import Oracle

pytestmark = pytest.mark.real_size

SENTENCE = "The tenant shall pay 1,250 euros on the third day of each month, without deduction."


@pytest.fixture(scope="module")
def request_():
    page = new_pdf().new_page(width=300, height=90)
    write(page, SENTENCE, 20, 25, width=260, size=12)
    return Request.about(Picture(picture_of(page), TileGrid(1, 2)), "Convert this page to docling.", 80)


@pytest.fixture(scope="module")
def expected(request_):
    return Oracle(find_model(DEFAULT_MODEL)).greedy(request_, size={"longest_edge": 1024})


def test_float32_tokens_equal_transformers_with_and_without_a_draft(request_, expected):
    with LocalEngine(EngineSettings(dtype="float32")) as engine:
        futures = [engine.submit(replace(request_, draft=draft)) for draft in ("", DRAFT_GAP + SENTENCE)]
        plain, drafted = (future.result() for future in futures)
    tokens, logprobs = expected
    for answer in (plain, drafted):
        assert [token.id for token in answer.tokens] == tokens
        assert [token.logprob for token in answer.tokens] == pytest.approx(logprobs, abs=5e-3)
    assert SENTENCE in plain.text
    assert drafted.accepted_draft_tokens == drafted.draft_tokens > 0
