"""What starts the page workers. It imports little, so that a command can start it before its own imports."""

from ...vlm_engine.runtime.fork_server import ForkServer

ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # pages are the unit of parallelism
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_TRIM_THRESHOLD_": "16000000",  # or the OCR's freed buffers add to the layout model's peak
    "PYTHONWARNINGS": "ignore",  # Pillow and the layout model warn of oddities that a user cannot act on
    "ORT_DISABLE_TELEMETRY": "1",  # or ONNX Runtime starts a thread that reports to its makers
}

FORK_SERVER = ForkServer(f"{__package__}.worker", ENVIRONMENT)
