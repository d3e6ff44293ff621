"""A fair lock that lets people go before bulk work."""

import heapq
import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._taken = False
        self._tickets = itertools.count()
        self._waiting: list[tuple[bool, int, threading.Event]] = []

    @contextmanager
    def take(self, urgent: bool) -> Iterator[None]:
        granted = None
        with self._guard:
            if self._taken:
                granted = threading.Event()
                heapq.heappush(self._waiting, (not urgent, next(self._tickets), granted))
            self._taken = True
        if granted:
            granted.wait()
        try:
            yield
        finally:
            with self._guard:
                if self._waiting:
                    heapq.heappop(self._waiting)[2].set()
                else:
                    self._taken = False
