"""The `rasterlab` command."""

import os
from collections.abc import Sequence

from .interrupts import postponing_signals, unwinding_on_signals
from .streams import remark


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line. Returns 0, or 1 for a failure, 2 for bad arguments, 130 for Ctrl-C."""
    # Our matrices are tiny, and numpy's pool would start a thread for each core in each worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with unwinding_on_signals():
            with postponing_signals():  # numpy reports an interrupted import as a broken install
                from .commands import run
            return run(argv)
    except KeyboardInterrupt:
        remark("rasterlab: interrupted")
        return 130
