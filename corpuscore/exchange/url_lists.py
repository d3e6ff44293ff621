"""The URLs in a file, for those who want nothing else from it."""

from corpuscore.deadline import DeadlinePool
from corpuscore.errors import InvalidInput
from corpuscore.exchange.columns import find_layout
from corpuscore.exchange.entries import read_entries
from corpuscore.exchange.headers import EXPECTED_NAMES
from corpuscore.exchange.sheets import refuse_skipped
from corpuscore.exchange.tables import read_grid
from corpuscore.lru import lru_to_url
from corpuscore.shapes.exchange import ImportOptions

_URLS_ALONE = ImportOptions(name_column="", status_column="", tag_columns=[])


def read_urls(data: bytes, parsers: DeadlinePool | None = None) -> list[str]:
    """From any table that imports read; from an export of web entities, their home pages."""
    grid = read_grid(data, EXPECTED_NAMES, parsers=parsers)
    problems = list(grid.problems)
    entries = list(read_entries(find_layout(grid, _URLS_ALONE), False, problems))
    refuse_skipped(problems)
    urls = [
        lru_to_url(entry.page) if entry.page else entry.homepage or lru_to_url(prefix)
        for entry in entries
        if (prefix := entry.prefix or entry.page)
    ]
    if not urls:
        raise InvalidInput("The file has no URL.")
    return urls
