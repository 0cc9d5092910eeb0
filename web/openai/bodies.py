"""Reading a request's JSON body, within a limit on its size."""

import json
from typing import TypeVar

import fastapi
from pydantic import BaseModel, ValidationError

MAX_BODY_BYTES = 128 * 2**20

Body = TypeVar("Body", bound=BaseModel)


class HttpError(Exception):
    """A refused request. It needs no code of the service's: OpenAI's `code` field holds the status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


async def read_body(http: fastapi.Request, kind: type[Body]) -> Body:
    body = bytearray()
    async for piece in http.stream():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise HttpError(413, f"the request is over {MAX_BODY_BYTES >> 20} MiB; send smaller images")
    try:
        # Clients write null for "the default".
        return kind.model_validate({k: v for k, v in json.loads(body).items() if v is not None})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
        raise HttpError(400, "; ".join(faults)) from None
    except (ValueError, AttributeError, RecursionError):
        raise HttpError(400, "the body is not a JSON object") from None
