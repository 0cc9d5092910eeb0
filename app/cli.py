"""The `pagelift` command's start and end. `commands/registry.py` lists the subcommands."""

import gc
import os
import sys

from ..pipeline.runtime.launch import FORK_SERVER
from ..vlm_engine.runtime.imports import uncollected
from .console.standard_output import StandardOutputError, check_standard_output

INTERRUPTED = 130
READING_AT_ONCE = ("parse", "mineru")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a spinning thread for each core
    check_standard_output()
    try:
        try:
            _run(sys.argv[1] if sys.argv[1:] else "")
        finally:
            FORK_SERVER.release(main)
            gc.freeze()  # or the interpreter's exit would walk through all that the run has made
            sys.stdout.flush()
    except StandardOutputError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:  # during the imports; later, Typer turns it into this status
        os._exit(INTERRUPTED)
    except SystemExit as end:
        if end.code == INTERRUPTED:
            # A normal exit would wait for the threads of a download or of a starting engine.
            os._exit(INTERRUPTED)
        raise


def _run(command: str) -> None:
    if command in READING_AT_ONCE:
        FORK_SERVER.hold(main)
        FORK_SERVER.start()  # the page workers' imports run beside this process's
    with uncollected():
        from .commands.registry import COMMANDS, build_cli

        cli = build_cli([command] if command in COMMANDS else COMMANDS)
    cli(prog_name="pagelift")
