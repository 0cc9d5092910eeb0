"""How ONNX Runtime is set up for every network, whether the layout model's or the OCR's."""

import onnxruntime

ERRORS_ONLY = 3


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages run in parallel already, and idle threads spin
    options.log_severity_level = ERRORS_ONLY
    return options
