"""Make Ctrl-C and termination always unwind, so that no draft file or worker is left behind."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Both raise `KeyboardInterrupt`, even if they first arrive in a finalizer, which drops it."""
    retries: list[threading.Timer] = []

    def on_dropped(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            retries.append(threading.Timer(0.01, _thread.interrupt_main))
            retries[-1].start()
        else:
            former_hook(dropped)

    former_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    former_hook, sys.unraisablehook = sys.unraisablehook, on_dropped
    try:
        yield
    finally:
        for retry in retries:
            retry.cancel()
        sys.unraisablehook = former_hook
        signal.signal(signal.SIGTERM, former_handler)


@contextmanager
def postponing_signals() -> Iterator[None]:
    """Either raises `KeyboardInterrupt` only at the end."""
    arrived: list[int] = []
    former = {
        kind: signal.signal(kind, lambda number, _: arrived.append(number))
        for kind in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for kind, handler in former.items():
            signal.signal(kind, handler)
    for number in arrived:
        signal.raise_signal(number)
