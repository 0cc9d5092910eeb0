"""Converting a folder with one version's `pagelift parse`, and reading what it wrote."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .errors import ComparisonError
from .versions import Version

MANIFEST = "manifest.jsonl"
LOG = "parse.log"
FINISHED_EXIT_CODES = (0, 1)  # 1 says that some document is not complete
LOG_TAIL_CHARACTERS = 2000


@dataclass(frozen=True)
class Result:
    """What one version made of one document."""

    status: str  # the manifest's, or `missing` if the manifest does not list the document
    error: str | None = None
    folder: Path | None = None

    def read(self, suffix: str) -> str | None:
        """The text of the output file with this suffix, if there is one."""
        if self.folder is None:
            return None
        path = self.folder / f"{self.folder.name}{suffix}"
        return path.read_text(encoding="utf-8") if path.exists() else None


@dataclass(frozen=True)
class Run:
    output: Path
    results: dict[str, Result]  # by the document's path inside its folder

    def result(self, document: str) -> Result:
        return self.results.get(document, Result("missing"))


def convert(version: Version, folder: Path, flags: list[str], cache: Path, force: bool) -> Run:
    """`pagelift parse` skips what it has converted already, so one output folder a setting is the cache."""
    variables = sorted(item for item in os.environ.items() if item[0].startswith("PAGELIFT_"))
    settings = hashlib.sha256(ascii((str(folder), flags, variables)).encode()).hexdigest()[:12]
    output = cache / "outputs" / f"{version.key}-{settings}"
    output.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "pagelift.app", "parse", str(folder), *flags]
    command += ["--output", str(output), "--chunks"]
    if force:
        command.append("--force")

    print(f"Converting; the log is {output / LOG}", file=sys.stderr)
    with (output / LOG).open("wb") as log:
        exit_code = subprocess.call(command, env=version.environment(), stdout=log, stderr=log)
    if exit_code not in FINISHED_EXIT_CODES or not (output / MANIFEST).exists():
        tail = (output / LOG).read_text(encoding="utf-8", errors="replace")[-LOG_TAIL_CHARACTERS:]
        raise ComparisonError(f"pagelift parse ended with status {exit_code}:\n{tail}")
    return load(output, folder)


def load(output: Path, folder: Path) -> Run:
    """Read the manifest. A later line replaces an earlier one, and deleted documents are left out."""
    results = {}
    for line in (output / MANIFEST).read_bytes().splitlines():
        entry = json.loads(line)
        document = Path(entry["input"])
        if document.is_relative_to(folder) and document.is_file():
            result_folder = output / entry["result"] if entry["settings"] else None
            name = document.relative_to(folder).as_posix()
            results[name] = Result(entry["status"], entry["error"], result_folder)
    return Run(output, results)


def list_documents(folder: Path, base: Run, head: Run) -> list[str]:
    """Every file but those that both versions ignore. A run that stopped early thus leaves missing ones."""
    names = base.results.keys() | head.results.keys()
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in inside.parts)
        if path.is_file() and not is_hidden:
            names.add(inside.as_posix())
    return sorted(
        name for name in names if not base.result(name).status == head.result(name).status == "ignored"
    )
