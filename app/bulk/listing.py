"""What there is at a place: a file, or all the files under a folder."""

import os
import re
from collections import deque
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...pipeline.document.image_paths import IMAGES
from ...pipeline.render.formats import file_names
from .places import STANDARD, cause_of, is_url, joined, remote, remote_errors

# What stores call the thing that changes with a file's content.
VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified", "last_modified")


class Found(NamedTuple):
    place: str
    inside: str  # its path in the folder that was given; empty if it was given itself
    version: str = ""  # changes when it does; empty if that cannot be told
    fault: str | None = None


def list_files(place: str, output: str) -> list[Found]:
    """Hidden names are left out, and so are the results of earlier runs."""
    if place == STANDARD:
        return [Found(place, "")]
    if is_url(place):
        try:
            return list(_in_store(place, output))
        except OSError as error:
            fault = f"it cannot be listed ({cause_of(error)}); check its address and rights"
            return [Found(place, "", fault=fault)]
    is_folder = os.path.isdir(place)  # noqa: PTH112 (`Path.is_dir` raises on a name that is too long)
    return list(_on_disk(Path(place), output)) if is_folder else [Found(place, "", _version(Path(place)))]


def _on_disk(top: Path, output: str) -> Iterator[Found]:
    """Links are followed last, and only to folders that have not been seen, so a loop ends."""
    seen, waiting = {os.path.realpath(output)} - {os.path.realpath(top)}, deque([top])
    while waiting:
        folder = waiting.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(Path(entry) for entry in os.scandir(folder) if not entry.name.startswith("."))
        except OSError as error:
            yield Found(
                str(folder), "", fault=f"the folder cannot be read ({error.strerror}); check its rights"
            )
            continue
        folders = dict.fromkeys(path for path in entries if os.path.isdir(path))  # noqa: PTH112
        ours = _our_names(folder.name, {path.name for path in entries})
        for path in entries:
            if path not in folders and path.name not in ours:
                yield Found(str(path), path.relative_to(top).as_posix(), _version(path))
        waiting.extendleft(
            reversed([path for path in folders if not path.is_symlink() and path.name not in ours])
        )
        waiting.extend(path for path in folders if path.is_symlink())


def _our_names(folder: str, names: set[str]) -> set[str]:
    result = {f"{folder}.md", f"{folder}.json"}
    return {IMAGES, *file_names(folder)} if result <= names else set()


def _version(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""  # the parser will say what is wrong
    return f"{status.st_size}-{status.st_mtime_ns}"


def _in_store(url: str, output: str) -> Iterator[Found]:
    with remote_errors():
        system, root = remote(url)
        root, info = root.rstrip("/"), system.info(root)
        files = system.find(root, detail=True) if info["type"] == "directory" else None
    if files is None:
        yield Found(url, "", _stored_version(info))
        return
    results = None if output.rstrip("/") == url.rstrip("/") else joined(output, "")
    for path, info in sorted(files.items()):
        inside = path.removeprefix(f"{root}/")
        is_hidden = any(part.startswith(".") or not part for part in inside.split("/"))
        is_result = _is_ours(path, files) or (results and joined(url, inside).startswith(results))
        if not is_hidden and not is_result:
            yield Found(joined(url, inside), inside, _stored_version(info))


def _is_ours(path: str, paths: Container[str]) -> bool:
    folder, _, name = re.sub(f"/{IMAGES}/[^/]+$", f"/{IMAGES}", path).rpartition("/")
    stem = folder.rpartition("/")[2]
    return name in _our_names(stem, {n for n in (f"{stem}.md", f"{stem}.json") if f"{folder}/{n}" in paths})


def _stored_version(info: dict[str, Any]) -> str:
    return next(
        (f"{info.get('size')}-{str(info[key]).strip(chr(34))}" for key in VERSION_KEYS if info.get(key)), ""
    )
