"""What the commands that search text share: their filters, and how they show a word found."""

import shutil
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from rich.cells import cell_len, set_cell_size

from corpuscore.cli.mirror import parse_tags
from corpuscore.cli.output import printable
from corpuscore.shapes.search import ConcordanceLine

Entities = Annotated[list[str] | None, typer.Option(help="Only this web entity.", metavar="PREFIX")]
Status = Annotated[list[str] | None, typer.Option(help="Only web entities with this status.")]
Tag = Annotated[list[str] | None, typer.Option(help="Only this tag.", metavar="CATEGORY=VALUE")]
Language = Annotated[str | None, typer.Option(help="Only pages in this language.", metavar="CODE")]
Since = Annotated[str | None, typer.Option(help="Only pages from this date on.", metavar="DATE")]
Until = Annotated[str | None, typer.Option(help="Only pages up to this date.", metavar="DATE")]
Duplicates = Annotated[bool, typer.Option(help="Count pages that copy another.")]
Partial = Annotated[bool, typer.Option("--partial", help="Do not wait for pages to be cleaned.")]

_URL_WIDTH = 30


def page_filter(
    entity: list[str] | None,
    status: list[str] | None,
    tag: list[str] | None,
    language: str | None,
    since: str | None,
    until: str | None,
    duplicates: bool,
    partial: bool,
) -> dict[str, Any]:
    return {
        "lrus": entity or None,
        "status": status or None,
        "tags": parse_tags(tag) if tag else None,
        "language": language,
        "since": since,
        "until": until,
        "duplicates": duplicates,
        "partial": partial,
    }


def emphasised(text: str, marks: Sequence[tuple[int, int]]) -> str:
    shown = printable(text)
    for start, end in reversed(marks if sys.stdout.isatty() else []):
        shown = shown[:start] + typer.style(shown[start:end], bold=True) + shown[end:]
    return shown


def in_context(line: ConcordanceLine) -> str:
    """On a terminal, the word in the middle. In a pipe, the whole sentence, a tab and the URL."""
    sentence, url = printable(line.sentence), printable(line.url)
    if not sys.stdout.isatty():
        return f"{sentence}\t{url}"
    side = max((shutil.get_terminal_size().columns - _URL_WIDTH - 2) // 2, 20)
    left = set_cell_size(sentence[: line.start][::-1], side)[::-1]
    right = set_cell_size(sentence[line.start :], max(side, cell_len(line.word)))
    address = typer.style(url.partition("://")[2][:_URL_WIDTH], dim=True)
    return f"{left}{emphasised(right, [(0, len(line.word))])}  {address}"
