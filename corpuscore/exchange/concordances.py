"""Concordance lines as a table."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple

from corpuscore.exchange.sheets import Sheet, Url
from corpuscore.exchange.writing import write_sheet
from corpuscore.shapes.search import ConcordanceLine

_COLUMNS = {"sentence": str, "word": str, "start": int, "end": int, "url": Url, "entity": Url}
_CONTEXT = {"left": str, "right": str}


def write_concordance(batches: Iterable[Sequence[ConcordanceLine]], format: str) -> Iterator[bytes]:
    """Spreadsheets also get the text on each side of the word, to sort by."""
    if format not in ("csv", "tsv"):
        return write_sheet(Sheet(_COLUMNS, ([*map(astuple, batch)] for batch in batches)), format)
    rows = ([(*astuple(line), *_sides(line)) for line in batch] for batch in batches)
    return write_sheet(Sheet(_COLUMNS | _CONTEXT, rows), format)


def _sides(line: ConcordanceLine) -> tuple[str, str]:
    return line.sentence[: line.start].strip(), line.sentence[line.end :].strip()
