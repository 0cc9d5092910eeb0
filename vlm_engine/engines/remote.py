"""An engine behind any OpenAI-compatible server: Pagelift's own, or vLLM's."""

import asyncio
import base64
import contextlib
import io
import math
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from ..errors import EngineError, RequestError
from ..known_text import LINE, has_line, line_request
from ..loading.checkpoint import model_type
from ..loading.families import FAMILIES
from ..messages import Answer, FinishReason, Picture, Request, Token
from ..settings import EngineSettings
from .connections import Connections

RETRY_DELAYS = (0.5, 2.0, 6.0)  # seconds
RETRIED_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
REFUSED_REQUEST_STATUSES = frozenset({400, 413, 422})
TIMEOUT = httpx.Timeout(3600, connect=5)  # an answer may wait behind many others on a CPU
DEFAULT_SLOTS = 128  # requests that a server runs at once
IN_FLIGHT_PER_SLOT = 1.25  # the extra ones wait at the server, so that a freed slot is filled at once
END_TOKENS = tuple(token for family in FAMILIES.values() for token in family.end_tokens)
UNKNOWN_ID = -1  # the API gives no token ids
KEY_VARIABLE = "PAGELIFT_ENGINE_API_KEY"


class RemoteEngine:
    """Calls run on a private event loop, so that cancelling a future closes its connection at once."""

    def __init__(self, settings: EngineSettings) -> None:
        url = _api_url(str(settings.engine_url))
        self._address = f"{url.scheme}://{url.netloc.decode()}"  # without any password, for messages
        self._connections = _connections(url, settings)
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._lock = threading.Lock()
        self._is_closed = False
        threading.Thread(target=self._run_loop, daemon=True).start()
        try:
            models = asyncio.run_coroutine_threadsafe(self._call("GET", "models"), self._loop).result()
            self._card = _choose_model(models.get("data") or [], settings)
            self.model_name = str(self._card["id"])
            self.model_type = _model_type(self._card, settings)
            is_checked = _is_pagelift(self._card)  # ours checks itself as it starts
            if settings.self_check and FAMILIES[self.model_type].has_vision and not is_checked:
                self._check_known_line()
        except BaseException:
            self.close()
            raise

    @property
    def description(self) -> str:
        return f"{self.model_name} at {self._address}"

    @property
    def is_ready(self) -> bool:
        return not self._is_closed

    def submit(self, request: Request) -> Future[Answer]:
        body = _request_body(request, self._card)
        with self._lock:
            if self._is_closed:
                raise EngineError("the engine was closed")
            return asyncio.run_coroutine_threadsafe(self._complete(body, request.priority), self._loop)

    def close(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self._loop.call_soon_threadsafe(self._closing.set)

    def _check_known_line(self) -> None:
        """At every start, since the server may have been upgraded. Some releases of vLLM give garbage."""
        try:
            read = self.submit(line_request(self.model_type)).result().text
        except RequestError as error:
            raise EngineError(
                f"{self.description} refused to read a test line ({error}); check it"
            ) from error
        if not has_line(read):
            raise EngineError(
                f"{self.description} read {LINE!r} as {read[:120]!r}; serve it with another release "
                "or with `pagelift engine`, or pass --no-self-check if it is not meant to read plain text"
            )

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # leaving it cancels pending calls
            runner.run(self._closing.wait())
            runner.run(self._connections.close())

    async def _complete(self, body: dict[str, Any], priority: int) -> Answer:
        reply = await self._call("POST", "chat/completions", body, priority)
        try:
            return _parse_answer(reply)
        except (LookupError, TypeError) as error:
            raise EngineError(f"{self._address} gave no chat completion; check --engine-url") from error

    async def _call(
        self, method: str, path: str, body: dict[str, Any] | None = None, priority: int = 0
    ) -> dict[str, Any]:
        """One HTTP call, with retries. Raises `RequestError` if the body is refused, else `EngineError`."""
        for delay in (0, *RETRY_DELAYS):
            await asyncio.sleep(delay)
            try:
                async with self._connections.borrow(priority) as client:
                    response = await client.request(method, path, json=body)
                if response.is_success:
                    return dict(response.json())
            except (httpx.HTTPError, ValueError, TypeError) as error:
                cause = f"{type(error).__name__}: {error}"
                continue
            cause = f"status {response.status_code}: {' '.join(response.text[:300].split())}"
            if body and response.status_code in REFUSED_REQUEST_STATUSES:
                raise RequestError(cause)
            if response.status_code not in RETRIED_STATUSES:
                break
        raise EngineError(f"the engine at {self._address} failed ({cause}); check it and --engine-url")


def _connections(url: httpx.URL, settings: EngineSettings) -> Connections:
    key = os.environ.get(KEY_VARIABLE)
    new_client = partial(
        httpx.AsyncClient,
        base_url=url,
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=TIMEOUT,
        verify=httpx.create_ssl_context(),  # shared, since it is slow to load
    )
    slots = settings.max_num_seqs if "max_num_seqs" in settings.model_fields_set else DEFAULT_SLOTS
    try:
        return Connections(new_client, math.ceil(slots * IN_FLIGHT_PER_SLOT))
    except (ImportError, ValueError) as error:
        raise EngineError(f"cannot use the proxy ({error}); check ALL_PROXY and HTTP_PROXY") from error


def _api_url(address: str) -> httpx.URL:
    with contextlib.suppress(httpx.InvalidURL):
        url = httpx.URL(address.rstrip("/").removesuffix("/v1") + "/v1/")
        if url.scheme in ("http", "https"):
            return url
    raise EngineError("--engine-url is no web address; write it as in http://127.0.0.1:8000")


def _choose_model(cards: list[dict[str, Any]], settings: EngineSettings) -> dict[str, Any]:
    """The served model to use. `--model` either names one, or is a local copy of the only one."""
    chosen = [card for card in cards if not card.get("parent")]  # an adapter is used only by its name
    is_served = any(card["id"] == settings.model for card in cards)
    is_local_copy = len(chosen) == 1 and Path(settings.model).is_dir() and not is_served
    if "model" in settings.model_fields_set and not is_local_copy:
        chosen = [card for card in cards if card["id"] == settings.model]
    if len(chosen) != 1:
        served = ", ".join(card["id"] for card in cards) or "nothing"
        raise EngineError(f"the server serves {served}; name one of its models as --model")
    return chosen[0]


def _model_type(card: dict[str, Any], settings: EngineSettings) -> str:
    """The architecture: as the server reports it, else from a local copy, else from the model's name."""
    if card.get("model_type") in FAMILIES:
        return str(card["model_type"])
    if Path(settings.model).is_dir():
        return model_type(Path(settings.model))
    name = f"{card['id']} {card.get('root')}".lower()
    for kind, family in FAMILIES.items():
        if family.name_hint and family.name_hint in name:
            return kind
    raise EngineError(
        f"cannot tell what kind of model {card['id']} is; give a folder with its config.json as --model"
    )


def _is_pagelift(card: dict[str, Any]) -> bool:
    return card.get("owned_by") == "pagelift"


def _request_body(request: Request, card: dict[str, Any]) -> dict[str, Any]:
    is_pagelift = _is_pagelift(card)
    messages = [
        {"role": message.role, "content": [_content_part(part, is_pagelift) for part in message.parts]}
        for message in request.messages
    ]
    body = asdict(request.sampling) | {
        "model": request.adapter or card["id"],
        "messages": messages,
        "logprobs": True,
        "top_k": request.sampling.top_k or -1,
        "top_logprobs": request.top_logprobs,
        "stop": list(request.stop),
        "skip_special_tokens": request.skip_special_tokens,
    }
    if size := body.pop("no_repeat_ngram_size"):
        body["vllm_xargs"] = {"no_repeat_ngram_size": size}
    # vLLM refuses a limit that would overrun its context, so it is sent only limits of up to half of that.
    if request.max_tokens and (is_pagelift or 2 * request.max_tokens <= (card.get("max_model_len") or 0)):
        body["max_tokens"] = request.max_tokens
    if is_pagelift:
        body |= {"cut_loops": request.cut_loops, "priority": request.priority}
    if request.draft and is_pagelift:
        body["prediction"] = {"type": "content", "content": request.draft}
    return body


def _content_part(part: str | Picture, is_pagelift: bool) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    file = io.BytesIO()
    part.image.save(file, "PNG", compress_level=1)
    url = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    image_url: dict[str, Any] = {"url": url}
    if is_pagelift:
        image_url["grid"] = part.grid
    return {"type": "image_url", "image_url": image_url}


def _parse_answer(reply: dict[str, Any]) -> Answer:
    choice = reply["choices"][0]
    usage = reply.get("usage") or {}
    details = usage.get("completion_tokens_details") or {}
    accepted = details.get("accepted_prediction_tokens") or 0
    rejected = details.get("rejected_prediction_tokens") or 0
    return Answer(
        tokens=_parse_tokens(choice),
        finish_reason=_parse_finish_reason(choice),
        draft_tokens=accepted + rejected,
        accepted_draft_tokens=accepted,
        prompt_tokens=usage.get("prompt_tokens", 0),
    )


def _parse_tokens(choice: dict[str, Any]) -> tuple[Token, ...]:
    text = choice["message"]["content"] or ""
    while end := next(filter(text.endswith, END_TOKENS), None):
        text = text.removesuffix(end)
    logprobs = choice.get("logprobs") or {}
    tokens = []
    for entry in logprobs.get("content") or []:
        if entry["token"] not in END_TOKENS:
            alternatives = tuple((other["token"], other["logprob"]) for other in entry["top_logprobs"])
            tokens.append(Token(UNKNOWN_ID, entry["token"], entry["logprob"], alternatives))
    return tuple(_spelling(text, tokens))


def _spelling(text: str, tokens: list[Token]) -> Iterator[Token]:
    """Tokens whose texts add up to `text`.

    A character that is split over tokens is garbled in each. Such a run becomes one token, with the text that
    lies between its neighbours, and the others keep their own probabilities.
    """
    position = 0
    garbled: list[Token] = []
    reach = 0  # the most characters that those can stand for
    for token in tokens:
        earliest = position + 1 if garbled else position
        start = text.find(token.text, earliest, position + reach + len(token.text))
        if start < 0 or (garbled and not token.text):
            garbled.append(token)
            reach += len(token.text) + 1
            continue
        if garbled:
            yield _as_one(garbled, text[position:start])
        yield token
        position = start + len(token.text)
        garbled = []
        reach = 0
    if garbled or position < len(text):
        yield _as_one(garbled, text[position:])


def _as_one(tokens: list[Token], text: str) -> Token:
    """Its probability is the product of theirs."""
    return Token(UNKNOWN_ID, text, sum(token.logprob for token in tokens))


def _parse_finish_reason(choice: dict[str, Any]) -> FinishReason:
    if choice.get("stop_reason") == "loop":
        return "loop"
    return "length" if choice["finish_reason"] == "length" else "stop"
