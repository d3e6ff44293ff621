"""Following jobs, crawls and transfers with a progress bar, which only a terminal is shown."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from corpuscore.cli.local_files import STANDARD_STREAM, is_standard_output, source_of
from corpuscore.cli.output import print_table, printable, remark
from corpuscore.client import Client, Progress
from corpuscore.errors import InvalidInput, NotFound, error_with_code, quoted
from corpuscore.shapes.crawls import ACTIVE_STATES, CrawlDetails
from corpuscore.shapes.exchange import ImportOptions, ImportPreview, ImportReport
from corpuscore.shapes.jobs import Job
from corpuscore.shapes.waves import Wave

POLL_SECONDS = 0.25
PROBLEMS_SHOWN = 50
_STUCK_SECONDS = 3
_STAGES = {"upload": "Sending {}", "import": "Importing", "download": "Writing {}"}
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


def watch_job(client: Client, job_id: int) -> Job:
    """Show a bar until a job has ended. Return it if it finished, or else raise its error."""
    with progress_bar() as bar:
        job = client.wait_for_job(
            job_id, lambda job: bar(_described(job), job.done, job.total or None)
        )
    if job.state != "finished":
        raise error_with_code(job.error_code, job.reason or "")
    return job


def _described(job: Job) -> str:
    count = f": {job.done:,} of {job.total:,}" if job.total else ""
    return job.reason or f"{job.step or job.name}{count}"


def latest_crawls(client: Client, lrus: list[str]) -> list[CrawlDetails]:
    """Return the latest crawl of each of these web entities."""
    latest = {crawl.lru: [crawl] for crawl in client.get_crawl_details()}
    # Only the server can read a prefix that is spelled otherwise.
    found = (latest.get(lru) or client.get_crawl_details(lru=lru, limit=1) for lru in lrus)
    return [*chain.from_iterable(found)]


def watch_crawls(
    client: Client, crawl_ids: set[int], snowball_id: int | None
) -> list[CrawlDetails]:
    """Show a bar until these crawls, and the snowball's, have ended."""
    try:
        return _poll_crawls(client, crawl_ids, snowball_id)
    except KeyboardInterrupt:
        remark(
            "Interrupted. The pages so far are kept: run this again, or `serve`, to go on."
            if client.is_private
            else "The crawls go on in the server: see `corpuscore crawls list`."
        )
        raise


def _poll_crawls(
    client: Client, crawl_ids: set[int], snowball_id: int | None
) -> list[CrawlDetails]:
    with progress_bar() as bar:
        while True:
            asked_at = time.monotonic()
            snowball = next((s for s in client.get_snowballs() if s.id == snowball_id), None)
            crawls = [
                crawl
                for crawl in client.get_crawl_details()
                if crawl.id in crawl_ids or (snowball and crawl.snowball == snowball.id)
            ]
            left = [c.state for c in crawls if c.state in ACTIVE_STATES]
            if not left and not (snowball and snowball.state == "running"):
                break
            if client.is_private and set(left) == {"paused"}:
                break  # nobody is there to resume them
            pages = sum(crawl.pages for crawl in crawls)
            text = f"{len(crawls) - len(left)} of {len(crawls)} web entities, {pages:,} pages"
            total = pages + sum(crawl.queued for crawl in crawls) + 1
            bar(f"Round {snowball.round}: {text}" if snowball else text, pages, total)
            time.sleep(max(POLL_SECONDS, 10 * (time.monotonic() - asked_at)))
    if snowball and snowball.reason:
        remark(snowball.reason)
    return crawls


def watch_wave(client: Client, name: str) -> tuple[Wave, list[CrawlDetails]]:
    """Show a bar until a wave has ended. Return it as it is then, with its crawls."""
    try:
        wave, crawls = _poll_wave(client, name)
    except KeyboardInterrupt:
        remark(
            "Interrupted. The pages so far are kept, and the wave goes on under `serve`."
            if client.is_private
            else "The wave goes on in the server: see `corpuscore waves list`."
        )
        raise
    if wave.reason:
        remark(wave.reason)
    if wave.state in ACTIVE_STATES:
        remark("The wave waits for paused crawls: see `corpuscore crawls list --state paused`.")
    if wave.every_days and client.is_private:
        remark("The wave repeats only while `corpuscore serve` runs.")
    return wave, crawls


def _poll_wave(client: Client, name: str) -> tuple[Wave, list[CrawlDetails]]:
    paused_since = None
    with progress_bar() as bar:
        while True:
            asked_at = time.monotonic()
            wave = next((each for each in client.get_waves() if each.name == name), None)
            if wave is None:
                raise NotFound(f"The wave {quoted(name)} has been deleted.")
            crawls = client.get_crawl_details()
            own = [crawl for crawl in crawls if crawl.wave == name]
            # Nobody is there to resume them. The delay lets a wave that is not held up move on.
            left = {crawl.state for crawl in crawls if crawl.state in ACTIVE_STATES}
            is_paused = client.is_private and left == {"paused"}
            paused_since = (paused_since or asked_at) if is_paused else None
            is_stuck = paused_since and asked_at - paused_since > _STUCK_SECONDS
            if is_stuck or wave.state not in ACTIVE_STATES:
                return wave, own
            ended = sum(crawl.state not in ACTIVE_STATES for crawl in own)
            text = f"{ended} of {wave.entities} web entities, {wave.pages:,} pages"
            bar(wave.reason or text, ended, wave.entities)
            time.sleep(max(POLL_SECONDS, 10 * (time.monotonic() - asked_at)))


def print_outcome(crawls: list[CrawlDetails]) -> None:
    print_table(
        ["web entity", "state", "pages", "errors"],
        [[crawl.name, crawl.state, crawl.pages, crawl.errors] for crawl in crawls],
    )
    if notes := [f"{crawl.name}: {crawl.reason}" for crawl in crawls if crawl.reason]:
        print("", *map(printable, notes), sep="\n")


def exit_code(crawls: list[CrawlDetails]) -> int:
    """Return 1 if there were crawls and none brought a page, or else 0."""
    return int(bool(crawls) and not any(crawl.pages or crawl.unchanged for crawl in crawls))


@contextmanager
def transfer_bar() -> Iterator[Progress]:
    with progress_bar() as bar:
        yield lambda stage, done, total: bar(_STAGES[stage].format(decimal(done)), done, total)


def import_with_progress(client: Client, path: Path, options: ImportOptions) -> ImportReport:
    """Import a file with a progress bar. Bad rows and notes go to standard error."""
    with transfer_bar() as progress:
        name = "standard input" if path == STANDARD_STREAM else None
        report = client.import_file(source_of(path), options, progress, name)
    print_remarks(report.name, report)
    return report


def export_with_progress(
    client: Client, what: str, output: Path, lrus: list[str] | None = None, **parameters: Any
) -> None:
    """Write an export to a file with a progress bar, or to standard output."""
    if not output.suffix:
        raise InvalidInput(f"An extension must give the format, as in {output}.csv.")
    parameters["lru"] = lrus  # as the routes call it
    if is_standard_output(output):
        client.export(what, sys.stdout.buffer, format=output.suffix, **parameters)
        return
    with transfer_bar() as progress:
        client.export(what, output, progress=progress, **parameters)
    print_written(output)


def print_remarks(name: str, found: ImportReport | ImportPreview) -> None:
    problems, unit = found.problems, "line" if found.kind == "table" else "item"
    for problem in problems[:PROBLEMS_SHOWN]:
        remark(f"{name}, {unit} {problem.line}{', left out' * problem.skipped}: {problem.message}")
    if len(problems) > PROBLEMS_SHOWN:
        remark(f"... and {len(problems) - PROBLEMS_SHOWN:,} more: `import --json` lists all.")
    for note in found.notes:
        remark(note)


def print_written(output: Path) -> None:
    size = output.stat().st_size
    remark(f"Wrote {output} ({decimal(size)})." if size else f"Wrote {output}.")
