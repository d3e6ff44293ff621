"""Worker processes for slow work and untrusted input. A task past its deadline is killed."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial
from multiprocessing.connection import wait
from typing import ParamSpec, TypeVar

from pebble import ProcessExpired, ProcessPool

from corpuscore.errors import CorpuscoreError, LimitExceeded, Unavailable
from corpuscore.system.cancellation import POLL_SECONDS, check_cancelled, wait_for_future

logger = logging.getLogger(__name__)
P = ParamSpec("P")
In = TypeVar("In")
T = TypeVar("T")

START_METHOD = "spawn"  # a fork would copy the locks that the server's threads hold
# A deadline is in seconds of processor time, so that a busy machine makes no page fail. A task
# that uses none is still killed, after this many times as long in wall-clock time.
_WALL_CLOCK_FACTOR, _BACKGROUND_WALL_CLOCK_FACTOR = 8, 60
_BACKGROUND_NICENESS = 10
# A task costs more than most pages do, so `map` sends several at once.
_ITEMS_PER_TASK, _BYTES_PER_TASK = 64, 4 << 20
_TOO_SLOW, _CRASHED = "The page took too long to parse.", "The page crashed the parser."


class DeadlinePool:
    """Processes that start on first use, and never outlive the one that started them.

    Functions must be defined at the top of a module. `background` processes have a low priority.
    """

    def __init__(self, processes: int = 1, background: bool = False) -> None:
        # Workers inherit this before they load NumPy. On such small matrices, threads only spin.
        for library in "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
            os.environ.setdefault(library, "1")
        self._processes, self._background = processes, background
        self._pool: ProcessPool | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    @property
    def size(self) -> int:
        """How many tasks it can work on at once."""
        return self._processes

    def run(self, seconds: float, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function in a worker, with `seconds` of processor time, and return its result."""
        return self.result(self.submit(seconds, function, *args, **kwargs))

    def submit(
        self, seconds: float, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> "Future[T]":
        """Start a function. Read what it returns with `result`."""
        return self.schedule(seconds, partial(_timed, seconds, partial(function, *args, **kwargs)))

    def result(self, future: "Future[T]") -> T:
        """Wait for a task. A missed deadline or a crash raises `LimitExceeded`."""
        while not wait_for_future(future, 0.2):
            self._expect_open()  # a stopped pool never answers
        try:
            return future.result()
        except (TimeoutError, ProcessExpired) as error:
            is_late = getattr(error, "exitcode", -signal.SIGPROF) == -signal.SIGPROF
            raise LimitExceeded(_TOO_SLOW if is_late else _CRASHED) from None
        except BrokenProcessPool:
            raise Unavailable("A worker process was killed. Try again.") from None

    def map(
        self,
        seconds: float,
        function: Callable[[In], T],
        items: Iterable[In],
        size_of: Callable[[In], int],
        tasks_at_once: int = 2,
        is_retry: bool = False,
    ) -> Iterator[tuple[In, T | CorpuscoreError]]:
        """Yield each item in order, with its result or its error. An item fails alone.

        Each has `seconds` of its own. Later items are worked on while the caller uses earlier ones.
        """

        def start(batch: list[In]) -> "tuple[list[In], Future[list[T | CorpuscoreError]]]":
            return batch, self.schedule(seconds, partial(_run_batch, seconds, function, batch))

        batches = _batches(items, size_of)
        started: deque[tuple[list[In], Future[list[T | CorpuscoreError]]]] = deque()
        try:
            while True:
                while len(started) < tasks_at_once and (batch := next(batches, None)):
                    started.append(start(batch))
                if not started:
                    return
                batch, future = started.popleft()
                try:
                    results = self.result(future)
                except LimitExceeded as error:
                    # Its process cannot say which item it was at, or whether another killed it.
                    if len(batch) > 1 or (str(error) == _CRASHED and not is_retry):
                        for item in batch:
                            yield from self.map(seconds, function, [item], size_of, is_retry=True)
                        continue
                    results = [error]
                yield from zip(batch, results, strict=True)
        finally:
            for _, future in started:
                future.cancel()

    def schedule(self, seconds: float, task: Callable[[], T]) -> "Future[T]":
        """Start a task that enforces its own deadline. Only a wall-clock timeout is added."""
        backstop = seconds * (
            _BACKGROUND_WALL_CLOCK_FACTOR if self._background else _WALL_CLOCK_FACTOR
        )
        with self._lock:
            self._expect_open()
            # Pebble gives up for good when an idle process dies, as for lack of memory.
            if self._pool is None or not self._pool.active:
                self._stop()
                self._pool = ProcessPool(
                    self._processes,
                    initializer=_prepare_worker,
                    initargs=[_BACKGROUND_NICENESS if self._background else 0],
                    context=multiprocessing.get_context(START_METHOD),
                )
            return self._pool.schedule(task, timeout=backstop)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._stop()

    def _expect_open(self) -> None:
        if self._is_closed:
            raise Unavailable("The server is stopping.")

    def _stop(self) -> None:
        if self._pool is not None:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()


class WorkerPool:
    """A server's pools, so that interactive work never queues behind background work."""

    def __init__(self, background: Callable[[int], DeadlinePool] | None = None) -> None:
        """`background` makes the background pool from a number of processes, as for a cluster."""
        half = min(max((os.cpu_count() or 1) // 2, 1), 4)
        self.interactive = DeadlinePool(max(half, 2))
        self.background = background(half) if background else DeadlinePool(half, background=True)
        self.networks = DeadlinePool(2, background=True)
        """For large networks, whose measures would keep the other pools busy for seconds."""
        self._run_alone_lock = threading.Lock()

    def for_backlog(self, is_awaited: bool) -> DeadlinePool:
        """Return the background pool, or on a small machine, the other if someone is waiting."""
        return self.interactive if is_awaited and self.background.size == 1 else self.background

    def run_alone(
        self, seconds: float, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run one long task at a time, in a process whose memory is given back afterwards."""
        while not self._run_alone_lock.acquire(timeout=POLL_SECONDS):
            check_cancelled()
        try:
            with closing(DeadlinePool()) as pool:
                return pool.run(seconds, function, *args, **kwargs)
        finally:
            self._run_alone_lock.release()

    def close(self) -> None:
        self.interactive.close()
        self.background.close()
        self.networks.close()


def _batches(items: Iterable[In], size_of: Callable[[In], int]) -> Iterator[list[In]]:
    batch: list[In] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == _ITEMS_PER_TASK or size >= _BYTES_PER_TASK:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _timed(seconds: float, task: Callable[[], T]) -> T:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process
    try:
        return task()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _run_batch(
    seconds: float, function: Callable[[In], T], items: list[In]
) -> list[T | CorpuscoreError]:
    results: list[T | CorpuscoreError] = []
    for item in items:
        try:
            results.append(_timed(seconds, partial(function, item)))
        except CorpuscoreError as error:
            results.append(error)
        except Exception:
            logger.exception("A page could not be read")
            results.append(CorpuscoreError("The page could not be read. See the server's log."))
    return results


def _prepare_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # a page makes thousands of lists and tuples, and hardly a cycle
    if niceness:
        os.nice(niceness)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(0)
