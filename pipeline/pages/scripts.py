"""Which letters of a line stand above or below it."""

from collections import Counter
from typing import NamedTuple

from ..schema import Style
from .letters import Letter

SCRIPT_SIZE = 0.85  # of the line's type size, at most
SCRIPT_SHIFT = 0.1  # of the line's type size off its baseline, at least
MAX_SCRIPTED_RATIO = 2.1  # next to a much larger letter, such as a drop capital, a small one is no script


class Level(NamedTuple):
    """The type size and the baseline that scripts are measured from."""

    size: float
    baseline: float

    @classmethod
    def of(cls, letters: list[Letter]) -> "Level":
        """The level that holds the most ink."""
        ink: Counter[tuple[float, float]] = Counter()
        usual = sorted(letter.size for letter in letters)[len(letters) // 2]
        for letter in letters:
            if not letter.is_space and letter.size <= MAX_SCRIPTED_RATIO * usual:
                ink[round(letter.size, 1), round(letter.baseline, 1)] += round(letter.size**3)
        return cls(*max(ink, key=ink.__getitem__, default=(usual, letters[0].baseline)))

    def is_small(self, letter: Letter) -> bool:
        return letter.size <= SCRIPT_SIZE * self.size

    def script(self, letter: Letter) -> Style | None:
        rise = self.baseline - letter.baseline
        if not self.is_small(letter) or abs(rise) < SCRIPT_SHIFT * self.size:
            return None
        return Style.SUPERSCRIPT if rise > 0 else Style.SUBSCRIPT
