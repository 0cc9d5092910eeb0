"""Flags that are made from a settings class, so that every command has the same ones."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, get_args, get_origin

import typer
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from ...pipeline import Limits
from ...vlm_engine.settings import EngineSettings, flag

LIMITS = "Limits (also as PAGELIFT_* variables)"

Command = Callable[..., None]
Settings = TypeVar("Settings", bound=BaseModel)


def _with_options(parameter: str, kind: type[BaseModel], panel: str, command: Command) -> Command:
    """Give `command` a flag for each field of `kind`, in place of that parameter."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in kind.model_fields}
        command(**arguments, **{parameter: checked(kind, given)})

    own = [each for name, each in inspect.signature(command).parameters.items() if name != parameter]
    parameters = [*own, *(_option(name, field, panel) for name, field in kind.model_fields.items())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def with_options(parameter: str, kind: type[BaseModel], panel: str) -> Callable[[Command], Command]:
    return functools.partial(_with_options, parameter, kind, panel)


with_engine_options = with_options("settings", EngineSettings, "Engine (also as PAGELIFT_* variables)")
with_limit_options = with_options("limits", Limits, LIMITS)


def checked(kind: type[Settings], given: dict[str, Any]) -> Settings:
    """What is None is left to its variable, or else to its default."""
    try:
        return kind(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = flag(str(fault["loc"][0])) if fault["loc"] else None
        raise typer.BadParameter(fault["msg"].removeprefix("Value error, "), param_hint=name) from None


def _option(name: str, field: FieldInfo, panel: str) -> inspect.Parameter:
    kind, text = _plain(field.annotation), field.description
    if choices := get_args(kind):  # in the text, as typer would give them a column that squeezes it
        text = f"{text} One of {', '.join(choices)}."
    default = field.default is not None and kind not in (bool, str) and str(field.default)
    option = typer.Option(
        help=text, metavar="NAME" if choices else None, show_default=default, rich_help_panel=panel
    )
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _plain(annotation: Any) -> Any:
    """The type without its `None` and its constraints, which typer does not know."""
    if type(None) in get_args(annotation) or get_origin(annotation) is Annotated:
        return _plain(get_args(annotation)[0])
    return annotation
