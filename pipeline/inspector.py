"""Looking at a file without parsing it. It has workers of its own, so it never waits behind a parse."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL.Image import Image

from ..layout.geometry import Box
from ..layout.pixels.raster import Raster
from .document.errors import InputError
from .document.highlight import Highlight
from .document.schema import Page
from .limits import Limits
from .page_ranges import parse_ranges, selected_in
from .readers.interface import VlmNeed
from .runtime.pool import PageWorkers
from .runtime.scheduling import PageTask

WORKERS = 2
FORECAST_BATCH = 50  # in one task, which has a page's deadline


class Inspector:
    """Each method raises `InputError`."""

    def __init__(self, limits: Limits | None = None, workers: int = WORKERS) -> None:
        self.limits = limits or Limits()
        self._workers = PageWorkers(self.limits, workers)

    def page_numbers(self, path: Path, pages: str | None, password: str | None) -> list[int]:
        count = self._ask("describe", path, password).page_count
        return selected_in(path, parse_ranges(pages), count, self.limits.max_pages)

    def forecast(self, path: Path, pages: str | None, password: str | None) -> Counter[VlmNeed]:
        numbers = self.page_numbers(path, pages, password)
        runs = (numbers[start : start + FORECAST_BATCH] for start in range(0, len(numbers), FORECAST_BATCH))
        needs = Counter[VlmNeed]()
        for run in runs:
            try:
                needs.update(self._ask("forecast", path, password, run))
            except InputError:  # one of these is a bad page, which need not cost the file
                needs[VlmNeed.PERHAPS_PART] += len(run)
        return needs

    def picture(self, path: Path, number: int, longest_side: int, password: str | None = None) -> Image:
        picture: Image = self._ask("picture", path, password, number, longest_side)
        return picture

    def crops(self, path: Path, page: Page, boxes: list[Box], longest_side: int) -> list[Image]:
        """Parts of the page, when that is drawn at so many pixels."""
        picture = self.picture(path, page.number, longest_side)
        raster = Raster(picture, picture.width / page.width)
        return [raster.crop(box) for box in boxes]

    def excerpt(self, path: Path, numbers: list[int], highlights: Sequence[Highlight] = ()) -> bytes:
        """A PDF of those pages, with the highlights drawn on them."""
        return bytes(self._ask("excerpt", path, None, numbers, highlights))

    def close(self) -> None:
        self._workers.close()

    def _ask(self, operation: str, path: Path, password: str | None, *arguments: object) -> Any:
        return self._workers.ask(PageTask(), operation, path, password, *arguments)[1]
