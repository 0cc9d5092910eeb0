"""Every error as JSON, with a `code` beside its `detail`."""

import fastapi
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ..errors import ApiError, ServiceCode, internal_error
from ..jobs.errors import disk_error

RETRY_SECONDS = 5
CLIENT_CLOSED_REQUEST = 499  # nginx's status for a caller who has disconnected
_CODE_BY_STATUS = {
    401: ServiceCode.UNAUTHORIZED,
    404: ServiceCode.ROUTE_NOT_FOUND,
    405: ServiceCode.METHOD_NOT_ALLOWED,
    413: ServiceCode.UPLOAD_TOO_LARGE,
    500: ServiceCode.INTERNAL_ERROR,
}


def add_error_handlers(app: fastapi.FastAPI) -> None:
    for kind in (ApiError, ClientDisconnect, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _handle)


def error_response(error: ApiError) -> JSONResponse:
    headers = {}
    if error.status in (429, 503):
        headers["Retry-After"] = str(RETRY_SECONDS)
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return JSONResponse({"detail": str(error), "code": error.code}, error.status, headers)


async def _handle(_: fastapi.Request, error: Exception) -> Response:
    if isinstance(error, ApiError):
        return error_response(error)
    if isinstance(error, HTTPException):
        return _framework_error_response(error)
    if isinstance(error, RequestValidationError):
        # The input is left out, since it may hold a password.
        faults = [{key: fault[key] for key in ("type", "loc", "msg")} for fault in error.errors()]
        return JSONResponse({"detail": faults, "code": ServiceCode.INVALID_FIELD}, 422)
    if isinstance(error, ClientDisconnect):
        return Response(status_code=CLIENT_CLOSED_REQUEST)
    return error_response(internal_error(error))  # Starlette raises it again, so uvicorn logs it


def _framework_error_response(error: HTTPException) -> Response:
    # FastAPI reports any exception raised while it reads an upload as a malformed body.
    if isinstance(error.__cause__, ApiError):
        return error_response(error.__cause__)
    if isinstance(error.__cause__, OSError):
        return error_response(disk_error(error.__cause__))
    code = _CODE_BY_STATUS.get(error.status_code, ServiceCode.BAD_REQUEST)
    return JSONResponse({"detail": error.detail, "code": code}, error.status_code, error.headers)
