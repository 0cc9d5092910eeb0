"""The remote engine against a stand-in for vLLM's server."""

import asyncio
from contextlib import closing

import fastapi
import pytest
from fastapi.responses import JSONResponse

from pagelift.pipeline.vlm.verify.confidence import Confidence
from pagelift.vlm_engine import EngineError, EngineSettings, Picture, Request, TileGrid, open_engine
from pagelift.vlm_engine.engines import remote
from pagelift.vlm_engine.engines.connections import Connections
from pagelift.vlm_engine.known_text import LINE
from pagelift.web.listening import claim_port
from tests.vlm_engine.tiny import noise
from tests.web.servers import serving

REQUEST = Request.about(Picture(noise(9, 9), TileGrid(1, 1)), "Read this.", max_tokens=8000, draft="a guess")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_DELAYS", (0.01, 0.01))


def unchecked(url, **settings):
    return open_engine(EngineSettings(engine_url=url, self_check=False, **settings))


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
        engine = unchecked(url)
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
        engine = unchecked(url)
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
        engine = unchecked(url)
        with pytest.raises(EngineError, match=f"status {status}"):
            engine.submit(REQUEST).result()
        engine.close()
    assert len(app.state.bodies) == attempts


def test_a_model_of_no_known_name_needs_a_local_config(tiny_qwen):
    with serving(vllm("ours-v2")) as url:
        with pytest.raises(EngineError, match="cannot tell"):
            unchecked(url)
        engine = unchecked(url, model=str(tiny_qwen))
        assert engine.model_type == "qwen2_vl"
        engine.close()


def test_no_server_is_an_error_that_does_not_show_the_password():
    with claim_port("127.0.0.1", 0) as closed, pytest.raises(EngineError, match="ConnectError") as caught:
        open_engine(EngineSettings(engine_url=f"http://me:sesame@127.0.0.1:{closed.getsockname()[1]}"))
    assert "sesame" not in str(caught.value)


def test_a_remote_model_must_read_the_known_line():
    with serving(app := vllm("mineru", text=f"{LINE}<|im_end|>", tokens=())) as url:
        open_engine(EngineSettings(engine_url=url)).close()
    assert [body["messages"][0]["content"][1]["text"] for body in app.state.bodies] == ["\nText Recognition:"]
    with serving(vllm("mineru", [400], text="!!!!", tokens=())) as url:
        for message in ("refused to read a test line .status 400", "as '!!!!'; .* --no-self-check"):
            with pytest.raises(EngineError, match=message):
                open_engine(EngineSettings(engine_url=url))


@pytest.mark.parametrize(("settings", "in_flight"), [({}, 160), ({"max_num_seqs": 4}, 5)])
def test_a_servers_slots_are_filled_and_no_more_connections_are_opened(settings, in_flight):
    app = vllm("mineru")
    ports = set()
    is_full = asyncio.Event()

    async def answering_only_once_full(scope, receive, send):
        if scope.get("method") == "POST":
            ports.add(scope["client"][1])
            if len(ports) == in_flight:
                is_full.set()
            await asyncio.wait_for(is_full.wait(), 60)
        await app(scope, receive, send)

    with serving(answering_only_once_full) as url, closing(unchecked(url, **settings)) as engine:
        futures = [engine.submit(REQUEST) for _ in range(in_flight + 20)]
        assert {future.result().text for future in futures} == {"池"}
    assert len(ports) == in_flight


def test_connections_go_by_priority_and_none_is_lost_to_a_cancellation():
    served = []

    async def use(connections, priority):
        async with connections.borrow(priority):
            served.append(priority)

    async def scenario():
        connections = Connections(object, limit=1)
        async with connections.borrow(0):
            tasks = {number: asyncio.create_task(use(connections, number)) for number in (5, 2, 1, 4, 3)}
            await asyncio.sleep(0)
            tasks[4].cancel()  # while it waits
        tasks[1].cancel()  # just as it is given the connection
        await asyncio.wait(tasks.values(), timeout=60)

    asyncio.run(scenario())
    assert served == [2, 3, 5]
