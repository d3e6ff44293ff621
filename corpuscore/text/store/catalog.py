"""Each indexed page's length, language and date, held in memory at 16 bytes a page."""

import threading
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corpuscore.db import Ints, Transaction, count_each, parse_ints

# As a number of words, it marks a page that has lost its text.
GONE = -1


def language_number(language: str | None) -> int:
    """Pack a language code into an integer; 0 for no language."""
    return int.from_bytes((language or "").encode()[:3])


def language_code(number: int) -> str:
    return number.to_bytes(3).lstrip(b"\0").decode()


def day_number(date: str | None) -> int:
    """Return 20240131 for 2024-01-31, and 0 for no date."""
    return int(date[:10].replace("-", "")) if date else 0


def positions_in(ordered: Ints, wanted: Ints) -> tuple[Ints, NDArray[np.bool_]]:
    """Return the positions of `wanted` values in a sorted array, and a mask of those found."""
    if not len(ordered):
        return np.empty(0, np.int64), np.zeros(len(wanted), bool)
    places = np.searchsorted(ordered, wanted.astype(ordered.dtype))
    present = ordered.take(places, mode="clip") == wanted
    return places[present], present


class IndexedPages:
    """Arrays in the order of `ids`. A page's place in them is called its row."""

    def __init__(self, revision: int, columns: Ints) -> None:
        self.revision, self.columns = revision, columns
        self.ids: Ints = columns[0]
        self.words: Ints = columns[1]
        self.languages: Ints = columns[2]
        self.days: Ints = columns[3]

    @cached_property
    def mean_words(self) -> float:
        return max(float(self.words.mean()), 1.0) if len(self.ids) else 1.0

    @cached_property
    def by_language(self) -> dict[str, int]:
        """The number of pages in each language, largest first."""
        numbers, pages = count_each(self.languages[self.languages > 0])
        ranked = sorted(zip(numbers.tolist(), pages.tolist(), strict=True), key=lambda n: -n[1])
        return {language_code(number): count for number, count in ranked}


class Catalog:
    """A cache of `search_pages`, refreshed by reading only the rows that have changed."""

    def __init__(self) -> None:
        self._latest = IndexedPages(0, np.empty((4, 0), np.int32))
        self._lock = threading.Lock()

    @staticmethod
    def revision(reader: Transaction) -> int:
        return reader.sql("SELECT max(revision) FROM search_pages").scalar() or 0

    def pages(self, reader: Transaction) -> IndexedPages:
        """Return the indexed pages. It must be a transaction's first query, to see the newest."""
        with self._lock:
            revision, known = self.revision(reader), self._latest
            if revision != known.revision:
                self._latest = IndexedPages(revision, _refreshed(reader, known))
            return self._latest


def _refreshed(reader: Transaction, known: IndexedPages) -> Ints:
    written = reader.sql(
        "SELECT group_concat(page_id), group_concat(words), group_concat(language),"
        " group_concat(day) FROM search_pages WHERE revision > ?",
        known.revision,
    ).one()
    changed = np.array([parse_ints(column) for column in written], np.int32)
    kept = np.delete(known.columns, positions_in(known.ids, changed[0])[0], axis=1)
    merged = np.concatenate([kept, changed[:, changed[1] != GONE]], axis=1)
    return merged.take(np.argsort(merged[0], kind="stable"), axis=1)
