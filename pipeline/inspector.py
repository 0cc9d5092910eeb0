"""Looking at a file without parsing it. It has workers of its own, so it never waits behind a parse."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL.Image import Image

from .errand import Errand
from .inputs import InputError, identify
from .page_ranges import parse_ranges, selected_in
from .pages.pool import PageWorkers
from .pages.survey import Mark, UnreadableError

WORKERS = 2


class Inspector:
    """Each method raises `InputError`."""

    def __init__(self) -> None:
        self._workers = PageWorkers(WORKERS)

    def page_numbers(self, path: Path, pages: str | None, password: str | None) -> list[int]:
        return selected_in(path, parse_ranges(pages), self._call("describe", path, password).page_count)

    def picture(self, path: Path, number: int, longest_side: int, password: str | None = None) -> Image:
        picture: Image = self._call("picture", path, password, number, longest_side)
        return picture

    def excerpt(self, path: Path, numbers: list[int], marks: Sequence[Mark] = ()) -> bytes:
        """A PDF of those pages, with the marks drawn on them."""
        return bytes(self._call("excerpt", path, None, numbers, marks))

    def close(self) -> None:
        self._workers.close()

    def _call(self, task: str, path: Path, password: str | None, *arguments: object) -> Any:
        try:
            return self._workers.call(Errand(), task, identify(path, password), *arguments)
        except UnreadableError as error:
            raise InputError(path, str(error)) from None
