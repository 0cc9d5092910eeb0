"""One of PP-OCR's networks, from a folder as its makers publish it."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import yaml
from numpy.typing import NDArray

from ....layout.onnx_options import session_options

WEIGHTS = "inference.onnx"
CONFIG = "inference.yml"

Pixels = NDArray[np.uint8]  # rows, columns, RGB
Floats = NDArray[np.float32]


def settings_in(folder: Path) -> dict[str, Any]:
    settings: dict[str, Any] = yaml.load((folder / CONFIG).read_bytes(), yaml.CSafeLoader)["PostProcess"]
    return settings


def planes_of(image: Pixels, mean: Floats, deviation: Floats) -> Floats:
    """A batch of one. `mean` and `deviation` are in levels of 255, for blue, green and red."""
    planes = image.transpose(2, 0, 1)[::-1].astype(np.float32, order="C")
    planes -= mean[:, None, None]
    planes /= deviation[:, None, None]
    return planes[None]


class Network:
    def __init__(self, model: Path | bytes, least_side: int) -> None:
        """It must be able to take a square of `least_side` pixels."""
        self._least_side = least_side
        self._holds_buffers = False
        options = session_options()
        options.enable_mem_pattern = False  # every input has another shape
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def run(self, planes: Floats) -> Floats:
        self._holds_buffers = True
        output: Floats = self._session.run(None, {self._input: planes})[0][0]
        return output

    def release_buffers(self) -> None:
        """They are kept from one input for the next. ONNX Runtime frees them only at the end of a run."""
        if self._holds_buffers:
            options = onnxruntime.RunOptions()
            options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
            least = np.zeros((1, 3, self._least_side, self._least_side), np.float32)
            self._session.run(None, {self._input: least}, options)
            self._holds_buffers = False
