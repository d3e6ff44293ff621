"""The limit on crawlers at work at once, shared fairly among corpora."""

import threading


class Places:
    def __init__(self, total: int) -> None:
        self._total = total
        self._lock = threading.Lock()
        self._held: dict[object, int] = {}
        self._wanting: set[object] = set()

    def ask(self, corpus: object, held: int, wanted: int) -> int:
        """Say how many crawlers a corpus has at work, and learn how many more it may start."""
        with self._lock:
            self._held.pop(corpus, None)
            self._wanting.discard(corpus)
            free = self._total - held - sum(self._held.values())
            if self._wanting:
                free = min(free, -(-self._total // (len(self._wanting) + 1)) - held)
            granted = max(0, min(wanted, free))
            if held + granted:
                self._held[corpus] = held + granted
            if granted < wanted:
                self._wanting.add(corpus)
            return granted
