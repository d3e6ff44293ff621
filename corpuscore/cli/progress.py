"""The progress bar, which only a terminal is shown."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from corpuscore.cli.output import printable

POLL_SECONDS = 0.25
Bar = Callable[[str, int, int | None], None]
"""Called with a description, how much is done, and the total if that is known."""


@contextmanager
def progress_bar() -> Iterator[Bar]:
    if not sys.stderr.isatty():
        yield lambda description, done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bars:
        bar = bars.add_task("Starting", total=None)
        yield lambda description, done, total: bars.update(
            bar, description=printable(description), completed=done, total=total
        )
