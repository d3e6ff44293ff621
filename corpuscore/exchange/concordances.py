"""Concordance lines as a table."""

from collections.abc import Iterable, Iterator, Sequence

from corpuscore.exchange.sheets import Batch, Sheet, Url, columns_of
from corpuscore.exchange.writing import write_sheet
from corpuscore.shapes.search import ConcordanceLine

_COLUMNS = {"sentence": str, "word": str, "start": int, "end": int, "url": Url, "entity": Url}
_CONTEXT = {"left": str, "right": str}


def write_concordance(batches: Iterable[Sequence[ConcordanceLine]], format: str) -> Iterator[bytes]:
    """Spreadsheets also get the text on each side of the word, to sort by."""
    if format not in ("csv", "tsv"):
        return write_sheet(Sheet(_COLUMNS, (columns_of(b, _COLUMNS) for b in batches)), format)
    return write_sheet(Sheet(_COLUMNS | _CONTEXT, map(_with_sides, batches)), format)


def _with_sides(lines: Sequence[ConcordanceLine]) -> Batch:
    left = [line.sentence[: line.start].strip() for line in lines]
    right = [line.sentence[line.end :].strip() for line in lines]
    return [*columns_of(lines, _COLUMNS), left, right]
