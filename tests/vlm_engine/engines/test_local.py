"""The engine in a real worker process, on small random weights."""

import pytest
from PIL import Image

from pagelift.vlm_engine import (
    LocalEngine,
    Message,
    Picture,
    Request,
    RequestError,
    TileGrid,
)
from tests.vlm_engine.in_process import tiny_settings
from tests.vlm_engine.tiny import Oracle, noise

PATIENCE = 120  # seconds; a first run compiles the kernels
GOOD = Request.about(Picture(noise(60, 40)), "Read this.", max_tokens=20)


@pytest.fixture(scope="module")
def engine(tiny_model):
    with LocalEngine(tiny_settings(tiny_model, dtype="float32")) as engine:
        yield engine


def test_the_answer_is_transformers(engine, tiny_model):
    answer = engine.submit(GOOD).result(PATIENCE)
    assert [token.id for token in answer.tokens] == Oracle(tiny_model).greedy(GOOD)[0]
    assert (answer.finish_reason, engine.numerics) == ("length", "float32")


@pytest.mark.parametrize("size", [(8, 4), (1, 1), (1, 5000), (5000, 1), (600, 800)])
@pytest.mark.parametrize("mode", ["RGB", "1"])
def test_a_degenerate_or_blank_image_gets_an_answer(engine, size, mode):
    request = Request.about(Picture(Image.new(mode, size, "white")), "Read this.", max_tokens=5)
    assert engine.submit(request).result(PATIENCE).finish_reason in ("stop", "length")


def test_transparency_is_white(engine):
    images = Image.new("RGBA", (40, 20)), Image.new("RGB", (40, 20), "white")
    clear, white = (
        engine.submit(Request.about(Picture(image), "Read.", 9)).result(PATIENCE) for image in images
    )
    assert clear.text == white.text


def test_a_callback_that_raises_fails_only_its_own_request(engine):
    failing = engine.submit(GOOD, lambda tokens: 1 / 0)
    other = engine.submit(GOOD)
    assert isinstance(failing.exception(PATIENCE), ZeroDivisionError)
    assert other.result(PATIENCE).tokens


def test_a_request_without_a_limit_ends(engine):
    assert len(engine.submit(Request.about(Picture(noise(9, 9)), "Go on.")).result(PATIENCE).tokens) < 1024


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (Request.about(Picture(Image.new("RGB", (0, 7))), "Read this."), "no pixels"),
        (Request.about(Picture(noise(9, 9), TileGrid(9, 1)), "Read this."), "from 1 to 4"),
        (Request.about(Picture(noise(9, 9)), "x" * 2000), "the context holds 1024"),
        (Request.about(Picture(noise(9, 9)), "Read this.", max_tokens=0), "at least 1"),
        (Request((Message("user", (Picture(noise(9, 9)),) * 5000),)), "has 1088 tokens or more"),
        (Request((Message("user", ("an <image> in text",)),)), "stands for an image"),
    ],
)
def test_a_bad_request_fails_alone(engine, bad, cause):
    before, failing, after = (engine.submit(request) for request in (GOOD, bad, GOOD))
    with pytest.raises(RequestError, match=cause):
        failing.result(PATIENCE)
    assert before.result(PATIENCE).text == after.result(PATIENCE).text


@pytest.mark.parametrize("dtype", ["int8", "bfloat16", "float16"])
def test_a_dtype_reaches_the_arithmetic(engine, tiny_model, dtype):
    exact = engine.submit(GOOD).result(PATIENCE)
    with LocalEngine(tiny_settings(tiny_model, dtype=dtype)) as other:
        rounded = other.submit(GOOD).result(PATIENCE)
    assert other.numerics.startswith(dtype)
    assert 1e-5 < abs(rounded.tokens[0].logprob - exact.tokens[0].logprob) < 0.5
