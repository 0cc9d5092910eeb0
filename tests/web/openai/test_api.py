"""The server, through OpenAI's own client and through ours."""

import base64
from contextlib import closing
from dataclasses import replace
from unittest.mock import Mock

import httpx
import openai
import psutil
import pytest

from pagelift.vlm_engine import (
    EngineSettings,
    LocalEngine,
    Message,
    Picture,
    Request,
    RequestError,
    Sampling,
    TileGrid,
    open_engine,
)
from pagelift.web.openai.api import create_engine_app
from tests.fixtures import png, wait_until
from tests.vlm_engine.in_process import tiny_settings
from tests.vlm_engine.tiny import noise
from tests.web.servers import RecordingEngine, serving, stalled_post

IMAGE = noise(60, 40)
REQUEST = Request.about(Picture(IMAGE), "Read this.", max_tokens=30)


def image_part(data):
    return {
        "type": "image_url",
        "image_url": {"url": "data:image/png;base64," + base64.b64encode(data).decode()},
    }


def user(*parts):
    return {"role": "user", "content": [*parts, {"type": "text", "text": "Read this."}]}


@pytest.fixture(scope="module")
def engine(tiny_model):
    others = set(psutil.Process().children())
    with LocalEngine(tiny_settings(tiny_model)) as engine:
        (engine.worker,) = set(psutil.Process().children()) - others
        yield engine


@pytest.fixture(scope="module")
def url(engine):
    with serving(create_engine_app(engine)) as url:
        yield url


@pytest.fixture(scope="module")
def chat(url):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0) as client:
        (model,) = client.models.list().data
        usual = {"model": model.id, "messages": [user(image_part(png(IMAGE)))], "max_tokens": 30}
        keep = {"skip_special_tokens": False}
        yield lambda extra_body=None, **options: client.chat.completions.create(
            **usual | options, extra_body=keep | (extra_body or {})
        )


def test_a_completion_is_the_engines_answer(chat, engine):
    answer, reply = engine.submit(REQUEST).result(), chat(logprobs=True, top_logprobs=3, seed=None)
    (choice,) = reply.choices
    assert (choice.message.content, choice.finish_reason) == (answer.text, "length")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (answer.prompt_tokens, 30)
    entries = choice.logprobs.content
    assert [entry.logprob for entry in entries] == pytest.approx(
        [token.logprob for token in answer.tokens], abs=1e-4
    )
    assert all(
        len(entry.top_logprobs) == 3 and entry.top_logprobs[0].token == entry.token for entry in entries
    )


def test_a_stream_adds_up_to_the_completion_and_honours_stop(chat):
    whole = chat().choices[0].message.content
    *chunks, usage = chat(stream=True, stop=whole[15:19], stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content for chunk in chunks) == whole[: whole.index(whole[15:19])]
    assert [chunk.choices[0].finish_reason for chunk in chunks[-2:]] == [None, "stop"]
    assert usage.usage.completion_tokens > 0


def test_several_turns_and_images_and_every_sampling_field_reach_the_engine(chat, engine):
    other = noise(20, 70, seed=3)
    turns = [
        user(image_part(png(IMAGE))),
        {"role": "assistant", "content": "Done."},
        user(image_part(png(other))),
    ]
    extra = {
        "top_k": 20,
        "repetition_penalty": 1.1,
        "vllm_xargs": {"no_repeat_ngram_size": 2, "debug": False},
    }
    options = {"temperature": 0.9, "top_p": 0.8, "seed": 5, "presence_penalty": 0.5, "frequency_penalty": 0.2}
    messages = (
        *REQUEST.messages,
        Message("assistant", ("Done.",)),
        Message("user", (Picture(other), "Read this.")),
    )
    same = Request(messages, 30, sampling=Sampling(0.9, 0.8, 20, 5, 0.5, 0.2, 1.1, 2))
    assert (
        chat(extra, messages=turns, **options).choices[0].message.content == engine.submit(same).result().text
    )


def test_special_tokens_are_skipped_unless_asked_for(chat):
    kept, skipped = (chat({"skip_special_tokens": skip}).choices[0].message.content for skip in (False, True))
    assert "<row_" in kept
    assert "<row_" not in skipped


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ({"model": "other"}, 404, "only the model"),
        ({"n": 2}, 400, "n: "),
        ({"logit_bias": {"1": 5}}, 400, "logit_bias"),
        ({"messages": [user({"type": "image_url", "image_url": {"url": "file:///a.png"}})]}, 400, "data URL"),
        ({"messages": [user(image_part(b"no image"))]}, 400, "none of PNG"),
        ({"messages": [user(image_part(png(IMAGE)[:200]))]}, 400, "cut short"),
        ({"messages": [{"role": "user", "content": "x" * 2000}]}, 400, "context holds 1024"),
    ],
)
def test_a_bad_request_is_a_4xx_that_names_the_cause(chat, stream, options, status, cause):
    with pytest.raises(openai.APIStatusError, match=cause) as caught:
        chat(stream=stream, **options)
    assert caught.value.status_code == status


@pytest.mark.parametrize("body", [b"", b"[1]", b"\xff", b'{"messages": [], "top_p": NaN}'])
def test_a_malformed_body_is_a_400(url, body):
    assert httpx.post(f"{url}/v1/chat/completions", content=body).status_code == 400


def test_hanging_up_cancels_and_the_metrics_say_so(chat, engine, url):
    engine.worker.suspend()
    try:
        with pytest.raises(openai.APITimeoutError):
            chat(timeout=0.5)
        wait_until(
            lambda: (
                'pagelift_engine_requests_total{outcome="cancelled"} 1.0' in httpx.get(f"{url}/metrics").text
            )
        )
    finally:
        engine.worker.resume()
    chat()
    wait_until(lambda: "pagelift_engine_used_blocks 0.0" in httpx.get(f"{url}/metrics").text)
    assert httpx.get(f"{url}/health").json() == {"ready_replicas": 1}


def test_the_remote_engine_gives_what_the_local_one_does(engine, url):
    request = Request.about(Picture(IMAGE, TileGrid(1, 2)), "Read this.", 30)
    local, remote = engine.submit(request).result(), open_engine(EngineSettings(engine_url=f"{url}/v1/"))
    answer = remote.submit(replace(request, draft=local.text)).result()
    assert remote.model_type == "idefics3"
    assert [token.text for token in answer.tokens] == [token.text for token in local.tokens]
    assert (answer.finish_reason, answer.accepted_draft_tokens) == ("length", 30)
    with pytest.raises(RequestError, match="context holds"):
        remote.submit(Request.about(Picture(IMAGE), "x" * 2000)).result()
    remote.close()


def test_the_whole_request_reaches_our_own_server():
    recording = RecordingEngine("idefics3", lambda _: "read")
    with (
        serving(create_engine_app(recording)) as url,
        closing(open_engine(EngineSettings(engine_url=url))) as remote,
    ):
        remote.submit(replace(REQUEST, cut_loops=False, priority=7, draft="a guess")).result()
    assert [(each.cut_loops, each.priority, each.draft) for each in recording.requests] == [
        (False, 7, "a guess")
    ]


def test_openais_stream_helper_gets_one_role(engine):
    with serving(create_engine_app(engine)) as url:
        chat = openai.OpenAI(base_url=f"{url}/v1", api_key="none").chat.completions
        with chat.stream(model=engine.name, messages=[user()], max_tokens=5) as stream:
            roles = [event.chunk.choices[0].delta.role for event in stream if event.type == "chunk"]
    assert roles[0] == "assistant" and set(roles[1:]) == {None}


def test_a_stalled_request_is_answered_and_closed(monkeypatch):
    monkeypatch.setattr("pagelift.web.openai.api.STALL_SECONDS", 0.1)
    with serving(create_engine_app(Mock())) as url:
        reply = stalled_post(url, "/v1/chat/completions")
    assert reply.startswith("HTTP/1.1 408") and "connection: close" in reply
