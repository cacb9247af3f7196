"""How long each stage takes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Stage = TypeVar("Stage", bound=Callable[..., Any])
Lap = tuple[str, float]

_laps: ContextVar[list[Lap] | None] = ContextVar("laps", default=None)


@contextmanager
def recorded() -> Iterator[list[Lap]]:
    """Gives a list, to which each call of a `timed` function adds its name and seconds."""
    noted: list[Lap] = []
    token = _laps.set(noted)
    try:
        yield noted
    finally:
        _laps.reset(token)


def timed(name: str) -> Callable[[Stage], Stage]:
    """Count a function's time, with that of all it calls, towards the stage of this name."""

    def decorate(stage: Stage) -> Stage:
        @wraps(stage)
        def call(*arguments: Any) -> Any:
            if (noted := _laps.get()) is None:
                return stage(*arguments)
            start, token = time.perf_counter(), _laps.set(None)
            try:
                return stage(*arguments)
            finally:
                _laps.reset(token)
                noted.append((name, time.perf_counter() - start))

        return cast(Stage, call)

    return decorate


def milliseconds_by_stage(noted: list[Lap]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for name, seconds in noted:
        totals[name] = totals.get(name, 0) + 1000 * seconds
    return totals
