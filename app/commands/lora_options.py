"""The flags of `pagelift engine` for LoRA adapters that are chosen by request, as vLLM spells them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .option_groups import option_group

PANEL = "LoRA adapters"
FLAG = "--lora-modules"


class LoraModule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1)
    path: str = Field(min_length=1)
    base_model_name: str | None = None  # an engine has one base model, which the adapter is checked against


@dataclass(frozen=True)
class LoraOptions:
    adapters: dict[str, Path]
    allow_updating: bool


def _lora_options(
    lora_modules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FOLDER...",
            help="Adapters that a request chooses by its `model`. Or JSON with a name and a path.",
            rich_help_panel=PANEL,
        ),
    ] = None,
    # A typer option takes one value, so those after the first arrive as arguments.
    more_modules: Annotated[
        list[str] | None, typer.Argument(hidden=True, metavar="MORE_LORA_MODULES")
    ] = None,
    allow_runtime_lora_updating: Annotated[
        bool,
        typer.Option(
            "--allow-runtime-lora-updating",
            envvar="PAGELIFT_ALLOW_RUNTIME_LORA_UPDATING",
            help="Let callers load any adapter on this machine, and unload one.",
            rich_help_panel=PANEL,
        ),
    ] = False,
    enable_lora: Annotated[
        bool, typer.Option("--enable-lora", help="As in vLLM, but always on.", rich_help_panel=PANEL)
    ] = False,
) -> LoraOptions:
    if more_modules and not lora_modules:
        raise typer.BadParameter(f"unexpected argument {more_modules[0]}; give a model as --model")
    adapters = {}
    for text in (lora_modules or []) + (more_modules or []):
        module = _parse_module(text)
        if module.name in adapters:
            raise typer.BadParameter(f"two adapters are named {module.name}", param_hint=FLAG)
        adapters[module.name] = Path(module.path)
    return LoraOptions(adapters, allow_runtime_lora_updating)


def _parse_module(text: str) -> LoraModule:
    try:
        if text.lstrip().startswith("{"):
            return LoraModule.model_validate_json(text)
        name, _, path = text.partition("=")
        return LoraModule(name=name, path=path)
    except ValidationError:
        forms = 'NAME=FOLDER or {"name": "NAME", "path": "FOLDER"}'
        raise typer.BadParameter(f"write {text} as {forms}", param_hint=FLAG) from None


with_lora_options = option_group("lora_options", _lora_options)
