"""A pool of processes that survives the death of one, and that ends when the command does."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_in_workers(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int
) -> Generator[Result | None]:
    """Results in order, with None for a task whose process was killed."""
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    waiting = deque(tasks)
    is_suspect = False
    while waiting:
        # When a worker dies, for lack of memory say, the next task is tried alone to place blame.
        batch = [waiting[0]] if is_suspect else list(waiting)
        pool = ProcessPoolExecutor(min(jobs, len(batch)), initializer=_depend_on_the_parent)
        try:
            for result in pool.map(work, batch):
                waiting.popleft()
                yield result
            is_suspect = False
        except BrokenProcessPool:
            if is_suspect:
                waiting.popleft()
                yield None
            is_suspect = not is_suspect
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _depend_on_the_parent() -> None:
    """Leave Ctrl-C to it, and end when it does, even if it is killed outright."""
    import multiprocessing

    def wait_and_end() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=wait_and_end, daemon=True).start()
