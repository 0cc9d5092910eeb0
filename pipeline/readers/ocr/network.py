"""One of PP-OCR's networks, from a folder as its makers publish it."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import yaml
from numpy.typing import NDArray

WEIGHTS = "inference.onnx"
CONFIG = "inference.yml"
ERRORS_ONLY = 3

Pixels = NDArray[np.uint8]  # rows, columns, RGB
Floats = NDArray[np.float32]


class Network:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # pages are the unit of parallelism
        options.log_severity_level = ERRORS_ONLY
        # Every input has another shape, so an arena would only keep the largest page's memory for good.
        options.enable_cpu_mem_arena = False
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name
        config = yaml.load((folder / CONFIG).read_bytes(), yaml.CSafeLoader)
        self.settings: dict[str, Any] = config["PostProcess"]

    def run(self, image: Pixels, mean: Floats, deviation: Floats) -> Floats:
        """`mean` and `deviation` are in levels of 255, for blue, green and red."""
        planes = image.transpose(2, 0, 1)[::-1].astype(np.float32, order="C")
        planes -= mean[:, None, None]
        planes /= deviation[:, None, None]
        output: Floats = self._session.run(None, {self._input: planes[None]})[0][0]
        return output
