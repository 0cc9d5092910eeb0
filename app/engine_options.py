"""The engine's flags, made from `EngineSettings` so that every command has the same ones."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from ..vlm_engine.settings import EngineSettings, flag

PANEL = "Engine (also as PAGELIFT_* variables)"


def with_engine_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` a flag for each setting in place of its `settings` parameter."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in EngineSettings.model_fields}
        command(**arguments, settings=checked_settings(given))

    own = [
        parameter for name, parameter in inspect.signature(command).parameters.items() if name != "settings"
    ]
    parameters = [*own, *(_option(name, field) for name, field in EngineSettings.model_fields.items())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def checked_settings(given: dict[str, Any]) -> EngineSettings:
    """What is None is left to its variable, or else to its default."""
    try:
        return EngineSettings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = flag(str(fault["loc"][0])) if fault["loc"] else None
        raise typer.BadParameter(fault["msg"].removeprefix("Value error, "), param_hint=name) from None


def _option(name: str, field: FieldInfo) -> inspect.Parameter:
    kind, text = _plain(field.annotation), field.description
    if choices := get_args(kind):  # in the text, as typer would give them a column that squeezes it
        text = f"{text} One of {', '.join(choices)}."
    default = field.default is not None and kind is not bool and str(field.default)
    option = typer.Option(
        help=text, metavar="NAME" if choices else None, show_default=default, rich_help_panel=PANEL
    )
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _plain(annotation: Any) -> Any:
    """The type without its `None` and its constraints, which typer does not know."""
    if type(None) in get_args(annotation) or get_origin(annotation) is Annotated:
        return _plain(get_args(annotation)[0])
    return annotation
