"""The output options of a request: a form field and a query parameter for each field of `RenderOptions`."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import fastapi

from ...pipeline.options import RenderOptions
from ..errors import ApiError, ServiceCode
from ..jobs.job import JobLimits
from ..results import Format

Given = dict[str, Any]  # the options that a request names, and its `format`


def _dependency(place: Callable[..., Any], prefix: str = "", **settings: Any) -> Any:
    """FastAPI reads a dependency's parameters from its signature."""
    kinds: dict[str, tuple[Any, str | None]] = {"format": (Format, "markdown by default.")}
    for name, field in RenderOptions.model_fields.items():
        kinds[name] = (field.rebuild_annotation(), field.description)

    def given(**values: Any) -> Given:
        return {name.removeprefix(prefix): value for name, value in values.items() if value is not None}

    parameters = []
    for name, (kind, description) in kinds.items():
        annotation = Annotated[kind | None, place(alias=name, description=description, **settings)]  # type: ignore[valid-type]
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(prefix + name, keyword, default=None, annotation=annotation))
    given.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return fastapi.Depends(given)


InForm = Annotated[Given, _dependency(fastapi.Form)]
InQuery = Annotated[Given, _dependency(fastapi.Query)]
# A form's fields are taken from the query too, and documented once.
AlsoInQuery = Annotated[Given, _dependency(fastapi.Query, "query_", include_in_schema=False)]


def chosen_output(given: Mapping[str, Any], limits: JobLimits) -> tuple[str, RenderOptions]:
    """The format and its options. Raises `ApiError`."""
    values = dict(given)
    format_name = values.pop("format", "markdown")
    tokenizer = values.get("chunk_tokenizer")
    if tokenizer is not None and tokenizer not in limits.allowed_tokenizers:
        cause = "chunk_tokenizer: this server does not offer it; its operator lists those with --tokenizers"
        raise ApiError(422, ServiceCode.INVALID_FIELD, cause)
    try:
        return format_name, RenderOptions.of(values)
    except ValueError as error:
        raise ApiError(422, ServiceCode.INVALID_FIELD, str(error)) from None
