"""A pool of threads for kernels, which release the GIL while they run."""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import Context, copy_context
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER_NAME = "fuser"
_POOL_THREAD_NAMES = (_WORKER_NAME, "Dask", "ThreadPoolExecutor")
"""Dask's local scheduler runs on a ThreadPoolExecutor."""

_invitations: SimpleQueue[tuple[Any, Context, Callable[[], None]]] = SimpleQueue()
_workers: list[threading.Thread] = []


def thread_count(threads: int | None = None) -> int:
    """`threads`, or by default one for each core that this thread has to itself."""
    if sys.platform == "emscripten":
        return 1
    if threads is not None:
        return max(threads, 1)
    processes = sys.modules.get("multiprocessing.process")
    is_child = processes is not None and processes.parent_process() is not None
    if is_child or threading.current_thread().name.startswith(_POOL_THREAD_NAMES):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    wanted = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    limit = int(wanted) if wanted.isdecimal() else 0
    return min(cores, limit or cores, _quota() or cores)


@cache
def _quota() -> int | None:
    """How many cores' worth of time a container allows."""
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max") as file:
        allowed, period = map(int, file.read().split())
        return math.ceil(allowed / period)
    return None


def parallel(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`[function(item) for item in items]` on several threads, of which the caller's is one."""
    results: list[Any] = list(items)
    helpers = min(thread_count(threads), len(results)) - 1 if len(results) > 1 else 0
    if not helpers:
        return [function(item) for item in results]
    waiting, errors = deque(range(len(results))), list[BaseException]()

    def work() -> None:
        while not errors:
            try:
                number = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = function(results[number])
            except BaseException as error:
                errors.append(error)

    # A worker holds its seat while it helps. One that comes too late finds it taken by the caller.
    _start_workers(helpers)
    seats = [threading.Lock() for _ in _workers[:helpers]]
    try:
        for seat in seats:
            _invitations.put((seat, copy_context(), work))
        work()
    finally:
        waiting.clear()
        for seat in seats:
            seat.acquire()
    if errors:
        raise errors[0]
    return results


def _start_workers(count: int) -> None:
    with suppress(RuntimeError):  # where no more threads can start, the caller does the work
        while len(_workers) < count:
            worker = threading.Thread(target=_serve, name=_WORKER_NAME, daemon=True)
            worker.start()
            _workers.append(worker)


def _serve() -> None:
    while True:
        _help(*_invitations.get())


def _help(seat: Any, context: Context, work: Callable[[], None]) -> None:
    if seat.acquire(blocking=False):
        context.run(work)
        seat.release()


def _forget_workers() -> None:
    global _invitations
    _invitations = SimpleQueue()
    _workers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)
