"""The public surface as it is now, a fact to a line."""

import asyncio
import dataclasses
import inspect
import json
from enum import Enum
from pathlib import Path
from unittest.mock import MagicMock

import typer
from pydantic import BaseModel

from pagelift import pipeline, vlm_engine
from pagelift.app import mineru
from pagelift.app.bulk.manifest import Entry, RunErrorCode
from pagelift.app.commands.registry import build_cli
from pagelift.app.integrations import langchain, llama_index
from pagelift.app.mcp.server import create_server
from pagelift.app.mcp.tools import Tools
from pagelift.pipeline import Document
from pagelift.pipeline.render.formats import FORMATS
from pagelift.web.api.schemas import ErrorBody, JobList, JobStatus, PageEvent
from pagelift.web.errors import ServiceCode
from pagelift.web.openai.api import create_engine_app
from pagelift.web.results import result_headers
from pagelift.web.service import create_service

RELEASED = Path(__file__).with_name("surface.txt")
SCHEMA = Path(__file__).parents[2] / "docs" / "document.schema.json"
MEMBERS = {
    "Parser": "parse parse_async submit start is_healthy close",
    "Document": "load tables fields markdown render to_bytes to_markdown to_json chunks save",
    "Block": "page bbox",
    "Cell": "text",
    "Table": "pages needs_review rows header_rows cells to_csv to_pandas",
    "Progress": "pages_done model_download",
}
WITH_SIGNATURES = ("Parser", "Box", "InputError", "PageliftLoader", "PageliftReader")


def surface():
    return sorted({*_python(), *_commands(), *_routes(), *_tools(), *_records()})


def schema():
    described = Document.model_json_schema(mode="serialization")
    described["required"].remove("needs_review")  # documents saved by 0.1.0 lack it
    return json.dumps(described, indent=1, ensure_ascii=False) + "\n"


def commands():
    """Each one's parameters, by name."""
    return {name: command.params for name, command in typer.main.get_command(build_cli()).commands.items()}


def _python():
    for module in (pipeline, mineru, langchain, llama_index):
        for name in module.__all__:
            yield from _facts(f"python {name}", value := getattr(module, name))
            for member in MEMBERS.get(name, "").split():
                yield from _facts(f"python {name}.{member}", getattr(value, member))
    yield from (f"engine {name}" for name in vlm_engine.__all__)
    yield from (f"format {name}" for name in FORMATS)


def _facts(name, value):
    yield name
    if inspect.isclass(value) and issubclass(value, BaseModel):
        yield from (f"{name}.{field}" for field in (*value.model_fields, *value.model_computed_fields))
    elif inspect.isclass(value) and issubclass(value, Enum):
        yield from (f"{name}.{member.name} = {member.value}" for member in value)
    elif dataclasses.is_dataclass(value):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(value))
    elif (
        inspect.isfunction(value)
        or inspect.ismethod(value)
        or name.removeprefix("python ") in WITH_SIGNATURES
    ):
        for place, (argument, parameter) in enumerate(inspect.signature(value).parameters.items()):
            where = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"at {place}"
            yield f"{name}({argument}) {where}{', optional' * (parameter.default is not parameter.empty)}"


def _commands():
    for name, parameters in commands().items():
        yield f"command {name}"
        for parameter in parameters:
            flags = (flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-"))
            yield from (f"command {name} {flag}" for flag in flags)
            if parameter.envvar:
                yield f"variable {parameter.envvar}"


def _routes():
    engine = create_engine_app(MagicMock(), allow_lora_updating=True)
    for server, app in (("service", create_service(MagicMock())), ("engine", engine)):
        for path, methods in app.openapi()["paths"].items():
            yield from (f"route {server} {method.upper()} {path}" for method in methods)
    yield from (f"header {name}" for name in result_headers("complete", []))


def _tools():
    for tool in asyncio.run(create_server(Tools(MagicMock(), MagicMock(), MagicMock())).list_tools()):
        yield f"tool {tool.name}"
        yield from (f"tool {tool.name}({argument})" for argument in tool.input_schema["properties"])
        yield from (f"tool {tool.name}.{field}" for field in (tool.output_schema or {}).get("properties", ()))


def _records():
    """The manifest's lines and the service's replies, with their codes."""
    yield from (f"manifest {name}" for name in Entry.__slots__)
    yield from (f"manifest error_code = {code}" for code in RunErrorCode)
    for reply in (ErrorBody, JobList, JobStatus, PageEvent):
        yield from (f"reply {reply.__name__}.{field}" for field in reply.model_fields)
    yield from (f"reply ErrorBody.code = {code}" for code in ServiceCode)
