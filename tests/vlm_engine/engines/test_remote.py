"""The remote engine against a stand-in for vLLM's server."""

import fastapi
import pytest
from fastapi.responses import JSONResponse

from pagelift.pipeline.vlm.verify.confidence import Confidence
from pagelift.vlm_engine import EngineError, EngineSettings, Picture, Request, TileGrid, open_engine
from pagelift.vlm_engine.engines import remote
from pagelift.web.listening import claim_port
from tests.vlm_engine.tiny import noise
from tests.web.servers import serving

REQUEST = Request.about(Picture(noise(9, 9), TileGrid(1, 1)), "Read this.", max_tokens=8000, draft="a guess")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_DELAYS", (0.01, 0.01))


def vllm(name, statuses=(), text="池<|im_end|>", tokens=(("\ufffd", -0.1), ("\ufffd", -0.3))):
    app = fastapi.FastAPI()
    statuses = list(statuses)
    app.state.bodies = []

    @app.get("/v1/models")
    def models():
        return {"data": [{"id": name, "owned_by": "vllm", "max_model_len": 8192}]}

    @app.post("/v1/chat/completions")
    def complete(body: dict):
        app.state.bodies.append(body)
        entries = [{"token": token, "logprob": logprob, "top_logprobs": []} for token, logprob in tokens]
        choice = {
            "message": {"content": text},
            "finish_reason": "stop",
            "logprobs": {"content": entries},
        }
        return JSONResponse({"choices": [choice]}, statuses.pop(0) if statuses else 200)

    return app


def test_a_busy_server_is_retried_and_is_sent_nothing_that_only_ours_knows():
    app = vllm("opendatalab/MinerU2.5-2509-1.2B", [503, 429])
    with serving(app) as url:
        engine = open_engine(EngineSettings(engine_url=url))
        answer = engine.submit(REQUEST).result()
        engine.close()
    assert (engine.model_type, answer.text, answer.tokens[0].logprob) == (
        "qwen2_vl",
        "池",
        pytest.approx(-0.4),
    )
    body = app.state.bodies[2]
    assert not {"prediction", "max_tokens"} & set(body)
    assert set(body["messages"][0]["content"][0]["image_url"]) == {"url"}


def answer_of(text, tokens):
    with serving(vllm("mineru", text=text, tokens=tokens)) as url:
        engine = open_engine(EngineSettings(engine_url=url))
        answer = engine.submit(REQUEST).result()
        engine.close()
    return answer


@pytest.mark.parametrize("pieces", [["\ufffd", "\ufffd"], ["", "池"], ["bytes:\\xe6", "\ufffd"]])
def test_a_split_character_leaves_each_stretch_its_own_confidence(pieces):
    doubtful = [(character, -1.0) for character in "山" * 20]
    sure = [(character, 0.0) for character in "水" * 20]
    text = "山" * 20 + "池" + "山" * 20 + "水" * 20
    answer = answer_of(text, [*doubtful, *((piece, -0.5) for piece in pieces), *doubtful, *sure])
    assert answer.text == text
    assert Confidence(answer).of(0, 40) == 0.368
    assert Confidence(answer).of(41, 60) == 1


@pytest.mark.parametrize("ends", [["<|endoftext|>"], ["<|im_end|>", "<|endoftext|>"], ["<|end_of_text|>"]])
def test_end_tokens_are_no_part_of_the_answer(ends):
    answer = answer_of("".join(["Tide", *ends]), [("Tide", -0.1), *((end, -2.0) for end in ends)])
    assert [(token.text, token.logprob) for token in answer.tokens] == [("Tide", -0.1)]


@pytest.mark.parametrize(("status", "attempts"), [(500, 3), (401, 1)])
def test_retries_are_bounded(status, attempts):
    app = vllm("granite-docling", [status] * 9)
    with serving(app) as url:
        engine = open_engine(EngineSettings(engine_url=url))
        with pytest.raises(EngineError, match=f"status {status}"):
            engine.submit(REQUEST).result()
        engine.close()
    assert len(app.state.bodies) == attempts


def test_a_model_of_no_known_name_needs_a_local_config(tiny_qwen):
    with serving(vllm("ours-v2")) as url:
        with pytest.raises(EngineError, match="cannot tell"):
            open_engine(EngineSettings(engine_url=url))
        engine = open_engine(EngineSettings(engine_url=url, model=str(tiny_qwen)))
        assert engine.model_type == "qwen2_vl"
        engine.close()


def test_no_server_is_an_error_that_does_not_show_the_password():
    with claim_port("127.0.0.1", 0) as closed, pytest.raises(EngineError, match="ConnectError") as caught:
        open_engine(EngineSettings(engine_url=f"http://me:sesame@127.0.0.1:{closed.getsockname()[1]}"))
    assert "sesame" not in str(caught.value)
