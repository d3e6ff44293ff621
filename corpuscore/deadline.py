"""Work on untrusted input, done in processes that can be killed when it takes too long."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing.connection import wait
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from corpuscore.errors import LimitExceeded

T = TypeVar("T")


class DeadlinePool:
    """Processes that start on first use, and never outlive the one that started them."""

    def __init__(self, workers: int = 1, niceness: int = 0) -> None:
        self._pool = ProcessPool(
            workers,
            initializer=_prepare_worker,
            initargs=[niceness],
            context=multiprocessing.get_context("spawn"),
        )

    def submit(self, seconds: float, function: Callable[..., T], *args: Any) -> "Future[T]":
        """Start a module-level function. Read its result with `outcome`."""
        return self._pool.schedule(function, list(args), timeout=seconds)

    def run(self, seconds: float, function: Callable[..., T], *args: Any) -> T:
        return outcome(self.submit(seconds, function, *args))

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def outcome(future: "Future[T]") -> T:
    """Wait for submitted work. A missed deadline or a crash raises `LimitExceeded`."""
    try:
        return future.result()
    except TimeoutError:
        raise LimitExceeded("The page took too long to parse.") from None
    except ProcessExpired:
        raise LimitExceeded("The page crashed the parser.") from None


def _prepare_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the pool is the parallelism
    if niceness and hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(0)
