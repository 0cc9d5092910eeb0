"""Reading one line of text, by connectionist temporal classification (CTC)."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....vlm_engine.runtime import profiling
from ...text.scripts import script_of
from .int8 import quantised
from .known_line import KNOWN_QUAD, is_known_line, known_picture
from .network import WEIGHTS, Floats, Network, Pixels, planes_of, settings_in
from .quads import flattened, sides_of

HEIGHT = 48
STEP = 8  # pixels of the input for each step of the output
MIN_WIDTH = 64
MAX_WIDTH = 4800
MIDDLE_GREY = 128  # what the makers pad with
HALF_RANGE = np.full(3, 127.5, np.float32)
BLANK = 0
MIN_STEPS_EACH = 1.45
MIN_SCRIPT_LETTERS = 20  # in the dictionary, for the recogniser to read that script


class Character(NamedTuple):
    text: str
    centre: float  # as a share of the line's length
    confidence: float


class Reading(NamedTuple):
    characters: list[Character]
    steps: int

    @property
    def is_crowded(self) -> bool:
        """Whether its characters have so few steps each that CTC may have dropped some."""
        return self.steps < MIN_STEPS_EACH * len(self.characters)

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)

    @property
    def confidence(self) -> float:
        scores = [character.confidence for character in self.characters if character.text != " "]
        return sum(scores) / len(scores) if scores else 0

    @property
    def weight(self) -> float:
        """Each character counts for it if it is likelier right than wrong, and else against it."""
        return sum(character.confidence - 0.5 for character in self.characters if character.text != " ")


class LineRecogniser:
    def __init__(self, folder: Path) -> None:
        self._weights = folder / WEIGHTS
        self._network = Network(self._weights, HEIGHT)
        self._loaded = [self._network]
        self._alphabet = ["", *map(str, settings_in(folder)["character_dict"]), " "]
        self._letters = set(self._alphabet)
        letters = Counter(script_of(entry) for entry in self._alphabet if len(entry) == 1 and entry.isalpha())
        self.scripts = {script for script, count in letters.items() if count >= MIN_SCRIPT_LETTERS}

    def has(self, letter: str) -> bool:
        return letter in self._letters

    def read(self, image: Pixels, quad: Floats, squeeze: float = 1.0) -> Reading:
        """The time goes by the line's width, which `squeeze` multiplies."""
        return self._read(self._network, image, quad, squeeze)

    def skim(self, image: Pixels, quad: Floats, squeeze: float = 1.0) -> Reading | None:
        """As `read`, but in int8, which can flip a near tie. None if this recogniser has no such copy."""
        return self._read(self._int8, image, quad, squeeze) if self._int8 else None

    def release_buffers(self) -> None:
        for network in self._loaded:
            network.release_buffers()

    @cached_property
    @profiling.stage("pages: loading OCR")
    def _int8(self) -> Network | None:
        width = _width_of(KNOWN_QUAD, 1)
        sample = _planes(known_picture(), KNOWN_QUAD, width)
        try:
            if not (model := quantised(self._weights, sample)):
                return None
            network = Network(model, HEIGHT)
            if not is_known_line(self._decoded(network.run(sample), width).text):
                return None
        except Exception:  # ONNX Runtime raises its own kinds, and the published network will do
            return None
        self._loaded.append(network)
        return network

    def _read(self, network: Network, image: Pixels, quad: Floats, squeeze: float) -> Reading:
        width = _width_of(quad, squeeze)
        return self._decoded(network.run(_planes(image, quad, width)), width)

    def _decoded(self, probabilities: Floats, width: int) -> Reading:
        """Each step's best class, with repeats collapsed and blanks dropped."""
        best = probabilities.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        centres = (starts + np.append(starts[1:], len(best))) / 2 * STEP / width
        scores = np.maximum.reduceat(probabilities[np.arange(len(best)), best], starts)
        runs = zip(best[starts].tolist(), centres.tolist(), scores.tolist(), strict=True)
        characters = [Character(self._alphabet[index], *run) for index, *run in runs if index != BLANK]
        return Reading(characters, width // STEP)


def _width_of(quad: Floats, squeeze: float) -> int:
    length, height = sides_of(quad)
    return int(np.clip(round(HEIGHT * squeeze * length / height / STEP) * STEP, STEP, MAX_WIDTH))


def _planes(image: Pixels, quad: Floats, width: int) -> Floats:
    strip = flattened(image, quad, width, HEIGHT)
    strip = np.pad(strip, ((0, 0), (0, max(0, MIN_WIDTH - width)), (0, 0)), constant_values=MIDDLE_GREY)
    return planes_of(strip, HALF_RANGE, HALF_RANGE)
