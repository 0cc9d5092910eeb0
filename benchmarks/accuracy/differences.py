"""How two runs' outputs for a document differ."""

import difflib
import hashlib
import json
from typing import Any

from .runs import Result, Run

SUFFIXES = {"markdown": ".md", "json": ".json", "chunks": ".chunks.jsonl"}
USABLE_STATUSES = ("complete", "partial")


class Comparison:
    """Compares the named outputs: those of `SUFFIXES`, and `images`."""

    def __init__(self, base: Run, head: Run, outputs: list[str]) -> None:
        self._base = base
        self._head = head
        self._outputs = outputs
        # A null field is left out of the JSON. So a field counts as added only if the base writes it for no
        # document at all: a `label` that one more block has gained is a difference.
        self.added_fields: set[str] = set()
        for output in {"json", "chunks"}.intersection(outputs):
            self.added_fields |= _fields_of_run(head, output) - _fields_of_run(base, output)

    def differences(self, document: str) -> list[str]:
        """The lines of a report. There are none if both sides converted the document alike."""
        base = self._base.result(document)
        head = self._head.result(document)
        lines = []
        if base.status != head.status or head.status not in USABLE_STATUSES:
            lines += [f"base: {_describe(base)}", f"head: {_describe(head)}"]
        for output in self._outputs:
            before = self._text(base, output)
            after = self._text(head, output)
            if before is None:
                lines.append(f"base: no {output}")
            if after is None:
                lines.append(f"head: no {output}")
            if before is not None and after is not None:
                lines += difflib.unified_diff(
                    before.split("\n"), after.split("\n"), f"base {output}", f"head {output}", lineterm=""
                )
        return lines

    def _text(self, result: Result, output: str) -> str | None:
        """The output in a form that is fit for a diff of lines."""
        if output == "markdown":
            return result.read(SUFFIXES[output])
        if output == "images":
            return _image_digests(result)
        data = _parsed(result, output)
        if data is None:
            return None
        kept = _without_fields(data, output, self.added_fields)
        return json.dumps(kept, indent=1, sort_keys=True, ensure_ascii=False)


def _describe(result: Result) -> str:
    return f"{result.status} ({result.error})" if result.error else result.status


def _image_digests(result: Result) -> str | None:
    if result.folder is None:
        return None
    images = sorted(result.folder.glob("images/*"))
    return "\n".join(f"{image.name} {hashlib.sha256(image.read_bytes()).hexdigest()}" for image in images)


def _parsed(result: Result, output: str) -> Any:
    text = result.read(SUFFIXES[output])
    if text is None:
        return None
    if output == "chunks":
        return [json.loads(line) for line in text.split("\n") if line]
    return json.loads(text)


def _fields_of_run(run: Run, output: str) -> set[str]:
    fields: set[str] = set()
    for result in run.results.values():
        fields |= _fields(_parsed(result, output), output)
    return fields


def _fields(data: Any, path: str) -> set[str]:
    """The path of every field inside, without list indices: `json.blocks.spans.text`."""
    fields: set[str] = set()
    if isinstance(data, list):
        for item in data:
            fields |= _fields(item, path)
    elif isinstance(data, dict):
        for name, value in data.items():
            fields.add(f"{path}.{name}")
            fields |= _fields(value, f"{path}.{name}")
    return fields


def _without_fields(data: Any, path: str, unwanted: set[str]) -> Any:
    if isinstance(data, list):
        return [_without_fields(item, path, unwanted) for item in data]
    if isinstance(data, dict):
        return {
            name: _without_fields(value, f"{path}.{name}", unwanted)
            for name, value in data.items()
            if f"{path}.{name}" not in unwanted
        }
    return data
