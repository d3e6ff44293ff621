"""Imports and exports with a progress bar, for the commands that need them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from corpuscore.cli.local_files import STANDARD_STREAM, source_of
from corpuscore.cli.output import remark
from corpuscore.cli.progress import progress_bar
from corpuscore.client import Client
from corpuscore.client.files import Progress
from corpuscore.shapes.exchange import ImportOptions, ImportPreview, ImportReport

PROBLEMS_SHOWN = 50
_STAGES = {"upload": "Sending {}", "import": "Importing", "download": "Writing {}"}


@contextmanager
def transfer_bar() -> Iterator[Progress]:
    with progress_bar() as bar:
        yield lambda stage, done, total: bar(_STAGES[stage].format(decimal(done)), done, total)


def import_with_progress(client: Client, path: Path, options: ImportOptions) -> ImportReport:
    """Bad rows and notes go to standard error."""
    with transfer_bar() as progress:
        name = "standard input" if path == STANDARD_STREAM else None
        report = client.import_file(source_of(path), options, progress, name)
    print_remarks(report.name, report)
    return report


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
