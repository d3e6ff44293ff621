"""The generator that logs its progress and goes on after errors."""

import logging
import sys
import time
from collections.abc import Generator

from corpuscore.concordance.crawler import LASTING_ERRORS, ConcordanceCrawler
from corpuscore.concordance.progress_file import Line
from corpuscore.errors import CorpuscoreError
from corpuscore.shapes.results.showing import printable

logger = logging.getLogger("corpuscore.concordance")
logger.setLevel(logging.INFO)

_SECONDS_BETWEEN_REPORTS = 5


class LoggingCrawler(ConcordanceCrawler):
    """Like `ConcordanceCrawler`, but a page that fails is logged, counted and left behind.

    An error that would strike every page, such as a server that has gone, ends the run, and is
    kept as `failure`.
    """

    failure: CorpuscoreError | None = None

    def _run(self, words: list[str]) -> Generator[Line, None, None]:
        self.failure, self._reported_at = None, time.monotonic()
        self._log(logging.INFO, f"Looking for {', '.join(words)}.")
        try:
            yield from super()._run(words)
        except LASTING_ERRORS as error:
            self.progress.errors += 1
            self.failure, self.stop_reason = error, str(error)
        self._report()
        self._log(logging.INFO, f"Stopped: {self.stop_reason}")

    def _on_error(self, place: str, error: Exception) -> None:
        self.progress.errors += 1
        is_explained = isinstance(error, CorpuscoreError)
        self._log(logging.WARNING, str(error) if is_explained else f"Failed at {place}: {error!r}")

    def _on_page(self) -> None:
        if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._report()

    def _report(self) -> None:
        self._reported_at = time.monotonic()
        self._log(logging.INFO, f"So far: {self.progress}.")

    def _log(self, level: int, message: str) -> None:
        # Links come from the web, and must not reach a terminal as control codes.
        message = printable(message)
        if self.allow_logging and logger.hasHandlers():
            logger.log(level, "%s", message)
        elif self.allow_logging:
            print(message, file=sys.stderr)
