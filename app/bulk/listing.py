"""What there is at a place: a file, or all the files under a folder."""

import os
import re
from collections import deque
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ...pipeline import ErrorCode
from ...pipeline.output import is_staging
from ...pipeline.render.formats import vouched_names
from ...pipeline.saved import inventory_of, receipted_files
from .claims import UNFINISHED
from .manifest import MANIFEST
from .places import (
    REQUESTS_AT_ONCE,
    STANDARD,
    cause_of,
    code_of,
    content_at,
    is_url,
    joined,
    remote,
    remote_errors,
)

# The keys under which stores give a value that changes with a file's content.
VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified", "last_modified")
HIDDEN = "its name is hidden"
IN_OUTPUT = "it lies inside the output folder"
LISTED_ALREADY = "it is another name for a folder that is listed already"

_OFFICE_LOCK = re.compile(r"~\$.*\.(do[ct]|xl[st]|p[op][st])[xmb]?", re.IGNORECASE)


class Found(NamedTuple):
    place: str
    relative_path: str = ""  # in the folder that was given; empty if the file itself was given
    version: str = ""  # changes when the file does; empty if that cannot be told
    error: str | None = None
    error_code: ErrorCode | None = None
    left_out: str | None = None  # why it is not converted, whatever its suffix


def list_files(place: str, output: str) -> list[Found]:
    """Everything but the files that Pagelift wrote. A hidden folder is listed, and not searched."""
    if place == STANDARD:
        return [Found(place)]
    if is_url(place):
        try:
            return list(_list_store(place, output))
        except OSError as error:
            cause = f"it cannot be listed ({cause_of(error)}); check its address and rights"
            return [Found(place, error=cause, error_code=code_of(error))]
    if _is_folder(place):
        return list(_list_disk(Path(place), output))
    return [Found(place, version=_version(Path(place)))]


def _list_disk(top: Path, output: str) -> Iterator[Found]:
    """Walk depth first. Links are followed last, and only to folders not yet seen, so that a loop ends."""
    real_output = Path(os.path.realpath(output))
    is_output_apart = output != STANDARD and not Path(os.path.realpath(top)).is_relative_to(real_output)
    seen = set()
    own: set[Path] = set()
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        real_path = Path(os.path.realpath(folder))
        if real_path in seen:
            yield Found(str(folder), left_out=LISTED_ALREADY)
            continue
        seen.add(real_path)
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            cause = f"the folder cannot be read ({error.strerror}); check its rights"
            yield Found(str(folder), error=cause, error_code=code_of(error))
            continue
        names = {path.name for path in paths}
        own.update(folder / name for name in _result_files(str(folder), real_path.name, names))
        if real_path == real_output:
            own.add(folder / MANIFEST)
        left_out = IN_OUTPUT if is_output_apart and real_path.is_relative_to(real_output) else None
        subfolders = []
        for path in paths:
            if path in own or path.name == UNFINISHED or is_staging(path):
                own.discard(path)
            elif is_hidden(path.name):
                yield Found(str(path), left_out=HIDDEN)
            elif not _is_folder(path):
                yield Found(str(path), path.relative_to(top).as_posix(), _version(path), left_out=left_out)
            elif path.is_symlink():
                waiting.append(path)
            else:
                subfolders.append(path)
        waiting.extendleft(reversed(subfolders))


def is_hidden(name: str) -> bool:
    """Office keeps a lock file, `~$name.docx`, beside each file that is open."""
    return name.startswith(".") or bool(_OFFICE_LOCK.fullmatch(name))


def _is_folder(path: str | Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)


def _result_files(folder: str, stem: str, names: Container[str]) -> set[str]:
    """The paths, inside a folder that holds these names, of the files of a result that is saved there."""
    if f"{stem}.json" not in names:
        return set()
    inventory = inventory_of(content_at(joined(folder, f"{stem}.json")))
    if inventory is None:
        return set()
    receipted = receipted_files(lambda name: content_at(joined(folder, name)))
    return {*vouched_names(stem), *inventory.images, *receipted}


def _version(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""  # the parser will say what is wrong
    return f"{status.st_size}-{status.st_mtime_ns}"


def _list_store(url: str, output: str) -> Iterator[Found]:
    with remote_errors():
        system, root = remote(url)
        info = system.info(root)
        root = root.rstrip("/")
        files = system.find(root, detail=True) if info["type"] == "directory" else None
    if files is None:
        yield Found(url, version=_stored_version(info))
        return
    infos = {path.removeprefix(f"{root}/"): info for path, info in sorted(files.items())}
    own = _own_in_store(url, infos) | {joined(output, MANIFEST)}
    is_output_apart = not joined(url, "").startswith(joined(output, ""))
    for relative_path, info in infos.items():
        place = joined(url, relative_path)
        if place in own or place.endswith("/"):  # a store marks an empty folder with such a name
            continue
        left_out = None
        if any(is_hidden(part) or not part for part in relative_path.split("/")):
            left_out = HIDDEN
        elif is_output_apart and place.startswith(joined(output, "")):
            left_out = IN_OUTPUT
        yield Found(place, relative_path, _stored_version(info), left_out=left_out)


def _own_in_store(url: str, relative_paths: Iterable[str]) -> set[str]:
    def own_beside(place: str) -> list[str]:
        folder, _, name = place.rpartition("/")
        stem = folder.rpartition("/")[2]
        return [joined(folder, path) for path in _result_files(folder, stem, {name})]

    places = [joined(url, path) for path in relative_paths if path.endswith(".json")]
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
        return set(chain.from_iterable(threads.map(own_beside, places)))


def _stored_version(info: dict[str, Any]) -> str:
    for key in VERSION_KEYS:
        if info.get(key):
            stamp = str(info[key]).strip('"')  # an ETag comes in quotes
            return f"{info.get('size')}-{stamp}"
    return ""
