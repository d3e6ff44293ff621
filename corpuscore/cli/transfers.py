"""Imports and exports with a progress bar, for the commands that need them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from corpuscore.cli.mirror import parse_tags
from corpuscore.cli.output import printable
from corpuscore.client import Client
from corpuscore.client.files import Progress
from corpuscore.shapes.exchange import ImportOptions, ImportPreview, ImportReport

PROBLEMS_SHOWN = 50
STANDARD_STREAM = Path("-")
Output = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="The file, whose extension sets the format; -.csv and the like for standard output.",
    ),
]
StatusFilter = Annotated[
    list[str] | None,
    typer.Option("--status", metavar="STATUS", help="Only these statuses; may be repeated."),
]
TagFilter = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="CATEGORY=VALUE", help="Only with this tag; may be repeated."),
]
_STAGES = {"upload": "Sending", "import": "Importing", "download": "Writing"}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import filesize, progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn())
    console = Console(stderr=True)
    with progress.Progress(
        "{task.description}", *columns, console=console, transient=True, redirect_stdout=False
    ) as bars:
        bar = bars.add_task("Starting", total=None)

        def show(stage: str, done: int, total: int | None) -> None:
            size = "" if stage == "import" else f" {filesize.decimal(done)}"
            bars.update(bar, description=_STAGES[stage] + size, completed=done, total=total)

        yield show


def source_of(path: Path) -> Path | IO[bytes]:
    return sys.stdin.buffer if path == STANDARD_STREAM else path


def import_with_progress(client: Client, path: Path, options: ImportOptions) -> ImportReport:
    """Bad rows and notes go to standard error."""
    with progress_bar() as progress:
        name = "standard input" if path == STANDARD_STREAM else None
        report = client.import_file(source_of(path), options, progress, name)
    print_remarks(report.name, report)
    return report


def print_remarks(name: str, found: ImportReport | ImportPreview) -> None:
    problems, unit = found.problems, "line" if found.kind == "table" else "item"
    lines = [
        f"{name}, {unit} {problem.line}{', left out' if problem.skipped else ''}: {problem.message}"
        for problem in problems[:PROBLEMS_SHOWN]
    ]
    if len(problems) > PROBLEMS_SHOWN:
        lines.append(f"... and {len(problems) - PROBLEMS_SHOWN:,} more: `import --json` lists all.")
    for line in (*lines, *found.notes):
        print(printable(line), file=sys.stderr)


def export_with_progress(
    client: Client,
    what: str,
    output: Path,
    status: list[str] | None = None,
    tag: list[str] | None = None,
    **parameters: Any,
) -> None:
    tags = parse_tags(tag or [])
    if output.with_suffix("") == STANDARD_STREAM or output == STANDARD_STREAM:
        client.export(what, sys.stdout.buffer, status, {**tags}, output.suffix, **parameters)
        return
    with progress_bar() as progress:
        size = client.export(what, output, status, {**tags}, progress=progress, **parameters)
    print_written(output, size)


def print_written(output: Path, size: int) -> None:
    from rich import filesize

    print(f"Wrote {printable(str(output))} ({filesize.decimal(size)}).", file=sys.stderr)
