"""The engine alone over HTTP, for OpenAI's clients and MinerU's."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from concurrent.futures import Future

import fastapi
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import ClientDisconnect

from ...vlm_engine import Answer, EngineError, LocalEngine, Request, RequestError, Token
from ...vlm_engine.errors import UnknownAdapter
from ..api.access import require_key
from ..errors import ApiError
from ..stalls import StallTimeout
from .adapter_routes import add_adapter_routes
from .bodies import HttpError, read_body
from .chat_reply import ChatReply, Json, error_body
from .chat_request import ChatRequest
from .metrics import EngineMetrics

STALL_SECONDS = 60


def create_engine_app(
    engine: LocalEngine, api_key: str | None = None, *, allow_lora_updating: bool = False
) -> fastapi.FastAPI:
    app = fastapi.FastAPI(title="Pagelift engine", openapi_url=None)
    metrics = EngineMetrics(engine)
    started = int(time.time())
    app.add_middleware(StallTimeout, seconds=STALL_SECONDS)
    require_key(app, api_key, _error_response)
    for kind in (HttpError, ApiError, RequestError, EngineError, ClientDisconnect):
        app.add_exception_handler(kind, lambda _, error: _error_response(error))
    if allow_lora_updating:
        add_adapter_routes(app, engine)

    @app.get("/health")
    def health() -> Response:
        ready = engine.status().ready_replicas
        return JSONResponse({"ready_replicas": ready}, 200 if ready else 503)

    @app.get("/metrics")
    def exposition() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/v1/models")
    def models() -> Json:
        return {"object": "list", "data": _model_cards(engine, started)}

    @app.post("/v1/chat/completions")
    async def complete(http: fastapi.Request) -> Response:
        chat = await read_body(http, ChatRequest)
        adapter = None if chat.model == engine.name else chat.model
        generation = _Generation(engine, await run_in_threadpool(chat.for_engine, adapter), chat.stream)
        metrics.watch(generation.future)
        # The first event is awaited here, so that a refused request gets an error status even if it streams.
        first = await generation.first_event(http)
        reply = ChatReply(adapter or engine.name, chat.logprobs)
        if isinstance(first, Answer) and not chat.stream:
            return JSONResponse(reply.whole(first))
        events = _stream(generation, first, reply, chat.stream_options.include_usage)
        return EventSourceResponse(events)

    return app


def _model_cards(engine: LocalEngine, started: int) -> list[Json]:
    """The model, then its adapters. `root` and `parent` are vLLM's."""
    base: Json = {
        "id": engine.name,
        "object": "model",
        "created": started,
        "owned_by": "pagelift",
        "root": engine.name,
        "parent": None,
        "max_model_len": engine.context,
        "model_type": engine.model_type,
    }
    adapters = [
        base | {"id": name, "root": str(folder), "parent": engine.name}
        for name, folder in engine.adapters.items()
    ]
    return [base, *adapters]


class _Generation:
    """One request's events, carried from the engine's threads into the event loop."""

    def __init__(self, engine: LocalEngine, request: Request, stream: bool) -> None:
        loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[tuple[Token, ...] | Future[Answer]] = asyncio.Queue()

        def post(event: tuple[Token, ...] | Future[Answer]) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(self._events.put_nowait, event)

        self.future = engine.submit(request, post if stream else None)
        self.future.add_done_callback(post)

    async def next_event(self) -> tuple[Token, ...] | Answer:
        event = await self._events.get()
        return event.result() if isinstance(event, Future) else event

    async def first_event(self, http: fastapi.Request) -> tuple[Token, ...] | Answer:
        """Wait for the first event. If the client disconnects first, cancel the request."""
        event = asyncio.ensure_future(self.next_event())
        disconnect = asyncio.ensure_future(http.receive())  # the body is read, so no other message can come
        await asyncio.wait([event, disconnect], return_when=asyncio.FIRST_COMPLETED)
        if not disconnect.done():
            disconnect.cancel()
            return event.result()
        event.cancel()
        self.future.cancel()
        raise ClientDisconnect


async def _stream(
    generation: _Generation, event: tuple[Token, ...] | Answer, reply: ChatReply, with_usage: bool
) -> AsyncIterator[bytes]:
    sent = 0
    try:
        while not isinstance(event, Answer):
            yield _server_sent(reply.chunk(event))
            sent += len(event)
            event = await generation.next_event()
        yield _server_sent(reply.chunk(event.tokens[sent:], event))
        if with_usage:
            yield _server_sent(reply.usage_chunk(event))
    except (RequestError, EngineError) as error:
        yield _server_sent(error_body(str(error), _status_of(error)))
    finally:
        generation.future.cancel()  # it is still running only if the client hung up
    yield format_sse_event(data_str="[DONE]")


def _server_sent(data: Json) -> bytes:
    return format_sse_event(data_str=json.dumps(data))


def _status_of(error: Exception) -> int:
    if isinstance(error, HttpError | ApiError):
        return error.status
    if isinstance(error, UnknownAdapter):
        return 404
    return 400 if isinstance(error, RequestError) else 503


def _error_response(error: Exception) -> Response:
    status = _status_of(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(json.dumps(error_body(str(error), status)), status, headers, "application/json")
