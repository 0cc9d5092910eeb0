"""The replies of `/v1/chat/completions`, in OpenAI's shapes."""

import time
import uuid
from typing import Any

from ...vlm_engine import Answer, Token

Json = dict[str, Any]

LEAST_LOGPROB = -9999.0  # JSON has no infinity


def error_body(message: str, status: int) -> Json:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": str(status)}}


class ChatReply:
    def __init__(self, model: str, with_logprobs: bool) -> None:
        self._head = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": model}
        self._with_logprobs = with_logprobs
        self._role = {"role": "assistant"}

    def whole(self, answer: Answer) -> Json:
        choice = self._choice("message", answer.tokens, answer)
        return self._head | {"object": "chat.completion", "choices": [choice], "usage": _usage(answer)}

    def chunk(self, tokens: tuple[Token, ...], ended: Answer | None = None) -> Json:
        return self._head | {
            "object": "chat.completion.chunk",
            "choices": [self._choice("delta", tokens, ended)],
        }

    def usage_chunk(self, answer: Answer) -> Json:
        return self.chunk(()) | {"choices": [], "usage": _usage(answer)}

    def _choice(self, key: str, tokens: tuple[Token, ...], ended: Answer | None) -> Json:
        reason = ended.finish_reason if ended else None
        entries = [
            _logprob(token.text, token.logprob)
            | {"top_logprobs": [_logprob(*other) for other in token.alternatives]}
            for token in tokens
        ]
        role = self._role
        self._role = {}  # sent only once, since clients join the strings of all chunks
        return {
            "index": 0,
            key: role | {"content": "".join(token.text for token in tokens)},
            "logprobs": {"content": entries} if self._with_logprobs else None,
            # Clients know only "stop" and "length", so a loop is named in vLLM's extra field.
            "finish_reason": "length" if reason == "loop" else reason,
            "stop_reason": "loop" if reason == "loop" else None,
        }


def _logprob(text: str, logprob: float) -> Json:
    return {"token": text, "logprob": max(LEAST_LOGPROB, logprob), "bytes": list(text.encode())}


def _usage(answer: Answer) -> Json:
    return {
        "prompt_tokens": answer.prompt_tokens,
        "completion_tokens": len(answer.tokens),
        "total_tokens": answer.prompt_tokens + len(answer.tokens),
        "completion_tokens_details": {
            "accepted_prediction_tokens": answer.accepted_draft_tokens,
            "rejected_prediction_tokens": answer.draft_tokens - answer.accepted_draft_tokens,
        },
    }
