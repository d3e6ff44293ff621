"""The processes that clean pages, shared by all the corpora of a server."""

import importlib
import os
import threading
from concurrent.futures import Future
from typing import Any

from corpuscore.deadline import DeadlinePool, outcome
from corpuscore.errors import LimitExceeded, Unavailable

PAGE_SECONDS = 20
_TRAINING_SECONDS = 1800


class Cleaner:
    """Tasks are named, as `module.function`, so that the server never loads their libraries.

    Someone who waits for one page has processes of their own, and never queues behind a crawl.
    """

    def __init__(self) -> None:
        self.background_workers = min(max((os.cpu_count() or 1) // 2, 1), 4)
        self._prompt = DeadlinePool(2)
        self._background = DeadlinePool(self.background_workers, niceness=19)
        self._training_turn = threading.Lock()
        self._closed = threading.Event()

    def run(self, task: str, *arguments: Any) -> Any:
        return self.result(self._prompt.submit(PAGE_SECONDS, _call, task, *arguments))

    def start(self, seconds: float, task: str, *arguments: Any) -> "Future[Any]":
        return self._background.submit(seconds, _call, task, *arguments)

    def train(self, task: str, *arguments: Any) -> Any:
        """In a process of its own, whose memory is given back afterwards."""
        with self._training_turn:
            pool = DeadlinePool(1, niceness=5)
            try:
                return self.result(pool.submit(_TRAINING_SECONDS, _call, task, *arguments))
            except LimitExceeded:
                raise LimitExceeded("Training took over half an hour, or all the memory.") from None
            finally:
                pool.close()

    def result(self, future: "Future[Any]", stopping: threading.Event | None = None) -> Any:
        """Wait for a task, but not beyond a shutdown: a stopped pool never answers."""
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(0.1):
            if self._closed.is_set() or (stopping and stopping.is_set()):
                future.cancel()
                raise Unavailable("The corpus is closing.")
        return outcome(future)

    def close(self) -> None:
        self._closed.set()
        self._prompt.close()
        self._background.close()


def _call(task: str, *arguments: Any) -> Any:
    # The matrices are so small that more threads only burn the processor.
    for library in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ.setdefault(library, "1")
    module, _, function = task.rpartition(".")
    return getattr(importlib.import_module(f"corpuscore.text.{module}"), function)(*arguments)
