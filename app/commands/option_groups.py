"""Groups of flags that are declared once, and reach each command as one argument."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

import typer
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from ...pipeline import Limits, OcrSettings
from ...pipeline.readers.ocr.weights import weights_in
from ...vlm_engine import EngineError
from ...vlm_engine.settings import EngineSettings, flag

LIMITS_PANEL = "Limits (also as PAGELIFT_* variables)"
OCR_PANEL = "OCR (also as PAGELIFT_* variables)"
ENGINE_PANEL = "Engine (also as PAGELIFT_* variables)"

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
Settings = TypeVar("Settings", bound=BaseModel)


def option_group(parameter: str, build: Function) -> Decorator:
    """Replace a command's `parameter` by the parameters of `build`, and pass it what `build` returns."""
    flags = inspect.signature(build).parameters

    def decorate(command: Function) -> Function:
        @functools.wraps(command, updated=())
        def run(**arguments: Any) -> Any:
            given = {name: arguments.pop(name) for name in flags}
            arguments[parameter] = build(**given)
            return command(**arguments)

        own = [each for each in inspect.signature(command).parameters.values() if each.name != parameter]
        _set_signature(run, [*own, *flags.values()])
        return run

    return decorate


def settings_group(parameter: str, kind: type[BaseModel], panel: str) -> Decorator:
    """An option group with a flag for each field of a settings class."""

    def build(**given: Any) -> BaseModel:
        return checked(kind, given)

    _set_signature(build, [_flag_for(name, field, panel) for name, field in kind.model_fields.items()])
    return option_group(parameter, build)


def checked(kind: type[Settings], given: dict[str, Any]) -> Settings:
    """Build the settings, or raise a usage error. A value of None falls back to its variable or default."""
    try:
        return kind(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = flag(str(first["loc"][0])) if first["loc"] else None
        raise typer.BadParameter(first["msg"].removeprefix("Value error, "), param_hint=name) from None


def usable_ocr(ocr: OcrSettings) -> OcrSettings:
    """Refuse a folder that holds no model. Make its path absolute, for a cluster's actors."""
    if not ocr.is_folder:
        return ocr
    try:
        weights = weights_in(Path(ocr.ocr_model))
    except EngineError as error:
        raise typer.BadParameter(str(error), param_hint="--ocr-model") from None
    return ocr.model_copy(update={"ocr_model": str(weights.detector.parent)})


def _set_signature(function: Function, parameters: list[inspect.Parameter]) -> None:
    """Typer makes a command's flags from its signature and annotations."""
    by_name = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in parameters]
    function.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}


def _flag_for(name: str, field: FieldInfo, panel: str) -> inspect.Parameter:
    kind = _bare_type(field.annotation)
    text = field.description
    choices = get_args(kind)
    if choices:  # typer would list them in a column of their own, which squeezes the text
        text = f"{text} One of {', '.join(choices)}."
    shows_default = field.default is not None and kind not in (bool, str)
    option = typer.Option(
        help=text,
        metavar="NAME" if choices else None,
        show_default=str(field.default) if shows_default else False,
        rich_help_panel=panel,
    )
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _bare_type(annotation: Any) -> Any:
    """The type without its `None` and its constraints, which typer does not know."""
    if type(None) in get_args(annotation) or get_origin(annotation) is Annotated:
        return _bare_type(get_args(annotation)[0])
    return annotation


with_engine_options = settings_group("settings", EngineSettings, ENGINE_PANEL)
with_ocr_options = settings_group("ocr", OcrSettings, OCR_PANEL)
with_limit_options = settings_group("limits", Limits, LIMITS_PANEL)
