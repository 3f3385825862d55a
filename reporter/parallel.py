"""Working on several cores.

Fitting and drawing are mostly small array and text operations, at which threads would only take
turns. So the work goes to forked processes, which start with everything imported and loaded.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

PR_SET_PDEATHSIG = 1  # from Linux's headers: the signal to get when the parent dies
COLLECT_AFTER = 100_000  # new objects. A PDF makes millions, and keeps most of them to the end.
MOST_CORES = 4  # Each holds the draws of a fit, so more would need too much memory.
Result = TypeVar("Result")
Task = Callable[[], object]


def _cores() -> int:
    # A process that is not forked would spend longer on imports than it could save.
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), MOST_CORES)


def _work_in_child(task: Task, pipe: Connection) -> None:
    # The child shares the tracker's lock, so it must not outlive a parent that is killed.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # Ctrl-C and the scheduler's SIGTERM reach every process, and only the parent should answer.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    gc.set_threshold(COLLECT_AFTER)
    with suppress(Exception):  # The parent gets no result, and so does the task itself.
        pipe.send(task())


@contextmanager
def meanwhile(task: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start `task` on another core if there is one, and give a function that waits for its result.

    A task that fails or is killed there is run again here, where any error has its own traceback.
    """
    if _cores() == 1:
        yield task
        return
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe(duplex=False)
    child = forking.Process(target=_work_in_child, args=(task, theirs))
    gc.freeze()  # Or each collection would walk, and so copy, all that both processes hold.
    with warnings.catch_warnings():
        # The threads that Python warns of are the samplers' idle pools, which a child never uses.
        warnings.filterwarnings("ignore", ".* is multi-threaded", DeprecationWarning)
        child.start()
    theirs.close()

    def result() -> Result:
        try:
            return ours.recv()
        except (EOFError, OSError):
            return task()

    try:
        yield result
    finally:
        child.kill()
        child.join()
        ours.close()
        gc.unfreeze()


def share_out(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """The tasks' results, in order. Each core takes the next task as it comes free.

    The first is always done in this process, so its result alone need not be one that pickles.
    """
    children = min(_cores(), len(tasks)) - 1
    if children < 1:
        return [task() for task in tasks]
    taken = multiprocessing.get_context("fork").Value("i", 0)

    def take() -> int:
        """The number of the next task, or the count of tasks when none is left."""
        with taken.get_lock():
            taken.value += 1
            return min(taken.value, len(tasks))

    def work() -> dict[int, Result]:
        return {number: tasks[number]() for number in iter(take, len(tasks))}

    with ExitStack() as stack:
        others = [stack.enter_context(meanwhile(work)) for _ in range(children)]
        done = {0: tasks[0]()} | work()
        for finish in others:
            done |= finish()
    # What a failed child had taken is done here, where its error can be raised.
    return [done[number] if number in done else task() for number, task in enumerate(tasks)]
