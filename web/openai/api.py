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
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from ...vlm_engine import Answer, EngineError, LocalEngine, Request, RequestError, Token
from ..api.access import require_key
from ..errors import ApiError
from ..stalls import StallTimeout
from .chat_reply import ChatReply, Json, error_body
from .chat_request import ChatRequest
from .metrics import EngineMetrics

MAX_BODY_BYTES = 128 * 2**20
STALL_SECONDS = 60


class _HttpError(Exception):
    """A refused request. It needs no code of the service's: OpenAI's `code` field holds the status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def create_engine_app(engine: LocalEngine, api_key: str | None = None) -> fastapi.FastAPI:
    app = fastapi.FastAPI(title="Pagelift engine", openapi_url=None)
    metrics = EngineMetrics(engine)
    started = int(time.time())
    app.add_middleware(StallTimeout, seconds=STALL_SECONDS)
    require_key(app, api_key, _error_response)
    for kind in (_HttpError, ApiError, RequestError, EngineError, ClientDisconnect):
        app.add_exception_handler(kind, lambda _, error: _error_response(error))

    @app.get("/health")
    def health() -> Response:
        ready = engine.status().ready_replicas
        return JSONResponse({"ready_replicas": ready}, 200 if ready else 503)

    @app.get("/metrics")
    def exposition() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/v1/models")
    def models() -> Json:
        card = {"id": engine.name, "object": "model", "created": started, "owned_by": "pagelift"}
        return {
            "object": "list",
            "data": [card | {"max_model_len": engine.context, "model_type": engine.model_type}],
        }

    @app.post("/v1/chat/completions")
    async def complete(http: fastapi.Request) -> Response:
        chat = await _read_chat(http, engine.name)
        generation = _Generation(engine, await run_in_threadpool(chat.for_engine), chat.stream)
        metrics.watch(generation.future)
        # The first event is awaited here, so that a refused request gets an error status even if it streams.
        first = await generation.first_event(http)
        reply = ChatReply(engine.name, chat.logprobs)
        if isinstance(first, Answer) and not chat.stream:
            return JSONResponse(reply.whole(first))
        events = _stream(generation, first, reply, chat.stream_options.include_usage)
        return EventSourceResponse(events)

    return app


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


async def _read_chat(http: fastapi.Request, served: str) -> ChatRequest:
    body = bytearray()
    async for piece in http.stream():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise _HttpError(413, f"the request is over {MAX_BODY_BYTES >> 20} MiB; send smaller images")
    try:
        # Clients write null for "the default".
        chat = ChatRequest.model_validate({k: v for k, v in json.loads(body).items() if v is not None})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
        raise _HttpError(400, "; ".join(faults)) from None
    except (ValueError, AttributeError, RecursionError):
        raise _HttpError(400, "the body is not a JSON object") from None
    if chat.model not in (None, served):
        raise _HttpError(404, f"this server has only the model {served}")
    return chat


def _status_of(error: Exception) -> int:
    if isinstance(error, _HttpError | ApiError):
        return error.status
    return 400 if isinstance(error, RequestError) else 503


def _error_response(error: Exception) -> Response:
    status = _status_of(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(json.dumps(error_body(str(error), status)), status, headers, "application/json")
