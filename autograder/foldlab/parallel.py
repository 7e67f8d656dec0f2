"""Running independent tasks on threads, on local processes or on a Dask cluster."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from foldlab.errors import FoldlabError

Task = TypeVar("Task")
Result = TypeVar("Result")
# An executor, and a function that says how many tasks it can run at once just now.
Workers = tuple[Executor, Callable[[], int]]

MAX_JOBS = 512
CONNECT_SECONDS = 15.0
TASKS_PER_WORKER = 2  # one running and one waiting, so that no worker idles


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    threads: bool = False,
) -> Generator[tuple[Task, Result], None, None]:
    """Yield `(task, function(task))` for every task, in the order that they finish.

    The work runs on `jobs` freshly spawned processes or, given the address of a Dask `scheduler`,
    on its workers. They need foldlab but share no files with us: the function, each task and each
    result are pickled. `tasks` is read only as workers come free. A task's exception is raised
    here, and ends the run. With `threads`, local work runs in this process instead.
    """
    if not 1 <= jobs <= MAX_JOBS:
        raise FoldlabError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
    local = _threads if threads else _processes
    waiting = iter(tasks)
    running: dict[Future[Result], Task] = {}
    with _cluster(scheduler) if scheduler else local(jobs) as (executor, capacity):
        while True:
            room = max(TASKS_PER_WORKER * capacity() - len(running), 0)
            for task in itertools.islice(waiting, room):
                running[executor.submit(function, task)] = task
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            # Successes first, so that a failure costs no work that has already finished.
            for future in sorted(done, key=lambda f: f.cancelled() or f.exception() is not None):
                yield running.pop(future), future.result()


class _DaemonThreads(Executor):
    """Unlike a `ThreadPoolExecutor`, it lets Python exit while a task is running."""

    def __init__(self, pool: ThreadPool) -> None:
        self._pool = pool

    def submit(self, function: Callable[..., Result], /, *args: Any, **kwds: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._pool.apply_async(function, args, kwds, future.set_result, future.set_exception)
        return future


@contextmanager
def _threads(jobs: int) -> Iterator[Workers]:
    with ThreadPool(jobs) as pool:
        yield _DaemonThreads(pool), lambda: jobs


@contextmanager
def _processes(jobs: int) -> Iterator[Workers]:
    # Spawned, because a fork inherits our secrets, and hangs once torch has started its threads.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    threads = max((os.cpu_count() or 1) // jobs, 1)
    pool = ProcessPoolExecutor(jobs, context, _prepare_worker, (lifeline, threads))
    try:
        yield pool, lambda: jobs
        pool.shutdown()
    except BrokenProcessPool as error:
        raise FoldlabError(
            "A worker process died, most likely for lack of memory. "
            "Run the command again with fewer jobs."
        ) from error
    finally:
        held.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()


def _prepare_worker(lifeline: Connection, threads: int) -> None:
    """Take a fair share of the cores, and exit as soon as the parent gives up or is killed."""
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent to act on.

    def exit_when_cut() -> None:
        multiprocessing.connection.wait([lifeline])
        os._exit(1)

    threading.Thread(target=exit_when_cut, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise FoldlabError(
            "A scheduler needs Dask, which is not installed. Install foldlab's `cluster` extra, "
            "or run: pip install distributed"
        ) from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FoldlabError(
            f"No Dask scheduler answered at {address}. Check that `dask scheduler` is running "
            "there, and give the address that it prints, such as tcp://HOST:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise FoldlabError(
                f"The scheduler at {address} has no workers. Start one with: dask worker {address}"
            ) from error
        try:
            yield client.get_executor(pure=False), lambda: max(sum(client.nthreads().values()), 1)
        except KilledWorker as error:
            raise FoldlabError(
                "One task killed several Dask workers in turn. Give them more memory."
            ) from error
        except Exception as error:
            # Dask reports a lost scheduler in many ways; a task's own error leaves us connected.
            if client.status == "running" and not isinstance(error, CommClosedError):
                raise
            raise FoldlabError(
                f"The connection to the scheduler at {address} was lost. "
                "Run the command again once it is back."
            ) from error
