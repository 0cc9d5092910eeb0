"""What there is at a place: a file, or all the files under a folder."""

import os
import re
from collections import deque
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...pipeline import ErrorCode
from ...pipeline.document.image_paths import IMAGES
from ...pipeline.render.formats import file_names
from .places import STANDARD, cause_of, code_of, is_url, joined, remote, remote_errors

# The keys under which stores give a value that changes with a file's content.
VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified", "last_modified")
# A folder is a result if it holds files of its own name with these suffixes.
RESULT_SUFFIXES = (".md", ".json")


class Found(NamedTuple):
    place: str
    relative_path: str = ""  # in the folder that was given; empty if the file itself was given
    version: str = ""  # changes when the file does; empty if that cannot be told
    error: str | None = None
    error_code: ErrorCode | None = None


def list_files(place: str, output: str) -> list[Found]:
    """Hidden names are left out, and so are the results of earlier runs."""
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
    seen = {os.path.realpath(output)} - {os.path.realpath(top)}
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        real_path = os.path.realpath(folder)
        if real_path in seen:
            continue
        seen.add(real_path)
        try:
            paths = sorted(Path(entry) for entry in os.scandir(folder) if not entry.name.startswith("."))
        except OSError as error:
            cause = f"the folder cannot be read ({error.strerror}); check its rights"
            yield Found(str(folder), error=cause, error_code=code_of(error))
            continue
        results = _result_names(folder.name) if _holds_result(folder.name, paths) else set()
        subfolders = []
        for path in paths:
            if path.name in results:
                continue
            if not _is_folder(path):
                yield Found(str(path), path.relative_to(top).as_posix(), _version(path))
            elif path.is_symlink():
                waiting.append(path)
            else:
                subfolders.append(path)
        waiting.extendleft(reversed(subfolders))


def _is_folder(path: str | Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)


def _holds_result(stem: str, paths: list[Path]) -> bool:
    return {stem + suffix for suffix in RESULT_SUFFIXES} <= {path.name for path in paths}


def _result_names(stem: str) -> set[str]:
    """All that a run may write into the result folder of this name."""
    return {IMAGES, *file_names(stem)}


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
    writes_in_place = output.rstrip("/") == url.rstrip("/")
    for path, info in sorted(files.items()):
        relative_path = path.removeprefix(f"{root}/")
        place = joined(url, relative_path)
        is_hidden = any(part.startswith(".") or not part for part in relative_path.split("/"))
        is_in_output = not writes_in_place and place.startswith(joined(output, ""))
        if not (is_hidden or is_in_output or _is_part_of_result(path, files)):
            yield Found(place, relative_path, _stored_version(info))


def _is_part_of_result(path: str, paths: Container[str]) -> bool:
    path = re.sub(f"/{IMAGES}/[^/]+$", f"/{IMAGES}", path)  # an image counts as its folder
    folder, _, name = path.rpartition("/")
    stem = folder.rpartition("/")[2]
    is_result_folder = all(f"{folder}/{stem}{suffix}" in paths for suffix in RESULT_SUFFIXES)
    return is_result_folder and name in _result_names(stem)


def _stored_version(info: dict[str, Any]) -> str:
    for key in VERSION_KEYS:
        if info.get(key):
            stamp = str(info[key]).strip('"')  # an ETag comes in quotes
            return f"{info.get('size')}-{stamp}"
    return ""
