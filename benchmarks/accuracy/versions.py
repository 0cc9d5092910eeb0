"""Exporting a commit or the working tree, and running Python with that copy of Pagelift."""

import hashlib
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .errors import ComparisonError

PRINT_ORIGINS = """
import importlib.util, sys
for package in sys.argv[1:]:
    print(importlib.util.find_spec(package).origin)
"""


@dataclass(frozen=True)
class Version:
    key: str  # a digest of the product's code: commits that differ only in docs or tests share it
    import_root: Path  # holds a folder named `pagelift`

    def environment(self) -> dict[str, str]:
        """Variables under which Python, and each worker that it starts, imports this version."""
        paths = [str(self.import_root), *filter(None, [os.environ.get("PYTHONPATH")])]
        # Without PYTHONSAFEPATH, the current folder would come before PYTHONPATH.
        return {**os.environ, "PYTHONPATH": os.pathsep.join(paths), "PYTHONSAFEPATH": "1"}


def export(commit: str | None, cache: Path) -> Version:
    """Copy the product's folders into the cache. `None` stands for the working tree."""
    tree = commit or _snapshot_working_tree()
    project = tomllib.loads(_git("show", f"{tree}:pyproject.toml").decode())
    folder_of_package: dict[str, str] = project["tool"]["setuptools"]["package-dir"]
    folders = list(folder_of_package.values())
    key = hashlib.sha256(_git("ls-tree", tree, *folders)).hexdigest()[:12]
    version = Version(key, cache / "code" / key)
    if not version.import_root.exists():
        _unpack(_git("archive", tree, *folders), version.import_root)
    _check_imports(version, list(folder_of_package))
    return version


def _snapshot_working_tree() -> str:
    """A git tree of every file that is not ignored, so that editing during a run does not disturb it."""
    with tempfile.TemporaryDirectory() as scratch:
        own_index = {**os.environ, "GIT_INDEX_FILE": str(Path(scratch, "index"))}
        _git("read-tree", "HEAD", environment=own_index)
        _git("add", "--all", environment=own_index)
        return _git("write-tree", environment=own_index).decode().strip()


def _unpack(archive: bytes, import_root: Path) -> None:
    """Unpack beside the destination and then rename, so that an interrupted export is never used."""
    import_root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=import_root.parent) as scratch:
        staged = Path(scratch, "staged")
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(staged / "pagelift", filter="data")
        staged.rename(import_root)


def _check_imports(version: Version, packages: list[str]) -> None:
    """If the installed Pagelift won over the export, both sides would run it and always agree."""
    command = [sys.executable, "-c", PRINT_ORIGINS, *packages]
    done = subprocess.run(command, env=version.environment(), capture_output=True, text=True)
    if done.returncode != 0:
        raise ComparisonError(f"the code in {version.import_root} cannot be imported:\n{done.stderr}")
    for origin in done.stdout.splitlines():
        if not Path(origin).is_relative_to(version.import_root):
            raise ComparisonError(f"Python imports {origin} instead of the code in {version.import_root}")


def _git(*arguments: str, environment: dict[str, str] | None = None) -> bytes:
    done = subprocess.run(["git", *arguments], env=environment, capture_output=True)
    if done.returncode != 0:
        raise ComparisonError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
