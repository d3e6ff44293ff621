"""Counting terms, which are runs of `n` words, in each web entity.

It reads the index's hashes of the words, and no text. NumPy and SQLite do the work without the
interpreter's lock, a batch at a time, so it runs in the caller's thread.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpuscore.db import (
    Ints,
    as_json,
    count_each,
    distinct,
    group_starts,
    joined,
    json_text,
    parse_ints,
)
from corpuscore.system.cancellation import check_cancelled
from corpuscore.text.search.selection import Selection
from corpuscore.text.store import language_number, sampling_key
from corpuscore.text.words import HASH, fold, hash_words, words_of, written_runs

# With more words than this, terms are shortlisted in a sample and then counted in all.
SAMPLE_WORDS = 2_000_000
_WORDS_PER_BATCH = 250_000
_MIX = 0x2545F4914F6CDD1D
_ENTITY_BITS = 24
_ABSENT, _SHARED = -1, -2


class Counts(NamedTuple):
    """How often each entity has each term, for those that it has."""

    terms: Ints
    entities: Ints
    counts: Ints


class KeyTable:
    """Finds the positions of many values among sorted keys, far faster than a binary search."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        self._mask = (1 << min((16 * len(keys)).bit_length(), 23)) - 1
        slots = keys & self._mask
        self._table = np.full(self._mask + 1, _ABSENT, np.int32)
        self._table[slots] = np.arange(len(keys))
        taken, claims = count_each(slots)
        self._table[taken[claims > 1]] = _SHARED

    def find(self, values: Ints) -> tuple[Ints, Ints]:
        """Return the positions of the values that are keys, and their positions in `keys`."""
        found = self._table.take(values & self._mask)
        places = np.flatnonzero(found != _ABSENT)
        found, values = found.take(places), values.take(places)
        shared = np.flatnonzero(found == _SHARED)
        found[shared] = np.searchsorted(self.keys, values.take(shared))
        equal = np.flatnonzero(self.keys.take(found, mode="clip") == values)
        return places.take(equal), found.take(equal)


class Terms:
    """The terms of a selection's pages. Each is known by a key, until it is spelled."""

    def __init__(self, selection: Selection, n: int, lemmas: bool) -> None:
        self.selection, self._n = selection, n
        self._lemmas = self._read_lemmas() if lemmas else None

    def count(self, rows: Ints, among: KeyTable | None = None) -> Iterator[Counts]:
        """Yield counts for some entities at a time. With `among`, terms are positions in it."""
        owners = self.selection.owners(rows)
        order = np.argsort(owners, kind="stable")
        rows, owners = rows[order], owners[order].astype(np.int64)
        waiting: list[tuple[Ints, Ints]] = []
        for start, end in self._batches(rows, group_starts(owners)):
            entities, local = np.unique(owners[start:end], return_inverse=True)
            terms, local, counts = self._count_batch(rows[start:end], local, among)
            waiting.append((terms << _ENTITY_BITS | entities[local], counts))
            if end == len(rows) or owners[end] != owners[end - 1]:
                yield _added_up(waiting)
                waiting = []

    def totals(self, rows: Ints, words: list[str]) -> list[int]:
        """Count folded words in all these rows at once, if terms are single words."""
        keys = self._keys(hash_words([word.encode() for word in words]).astype(np.int64))
        table = KeyTable(distinct(keys))
        sums = np.zeros(len(table.keys), np.int64)
        for terms, _, counts in self.count(rows, table):
            np.add.at(sums, terms, counts)
        totals: list[int] = sums[np.searchsorted(table.keys, keys)].tolist()
        return totals

    def spell(self, keys: Ints, *where: Ints) -> list[str]:
        """Return the terms in lower case, as they are first written in these rows."""
        table = KeyTable(np.sort(keys))
        spelled: dict[int, str] = {}
        is_missing = np.ones(len(keys), bool)
        for some in (rows[start:end] for rows in where for start, end in self._batches(rows)):
            if not is_missing.any():
                break
            hashes, sizes = self._read(some)
            places, found = table.find(self._keys(hashes))
            new = is_missing[found]
            found, firsts = np.unique(found[new], return_index=True)
            is_missing[found] = False
            places, ends = places[new][firsts], np.cumsum(sizes)
            pages = np.searchsorted(ends, places, side="right")
            words_before = np.append(0, np.cumsum(hashes != 0))
            numbers = words_before[places] - words_before[(ends - sizes)[pages]]
            spelled |= self._written(some[pages], numbers, table.keys[found])
        return [spelled[key] for key in keys.tolist()]

    def _count_batch(self, rows: Ints, local: Ints, among: KeyTable | None) -> Counts:
        hashes, sizes = self._read(rows)
        keys, holders, width = self._keys(hashes), np.repeat(local, sizes), int(local[-1]) + 1
        if among is None:
            is_term = hashes[: len(keys)] != 0
            for offset in range(1, self._n):
                is_term &= hashes[offset : offset + len(keys)] != 0
            places = np.flatnonzero(is_term)
            terms = keys.take(places)
        else:
            places, terms = among.find(keys)
        pairs = terms.astype(np.int64) * width + holders.take(places)
        if among is not None and len(among.keys) * width < 4 * len(pairs):  # quicker than sorting
            dense = np.bincount(pairs)
            pairs = np.flatnonzero(dense)
            counts: Ints = dense[pairs]
        else:
            pairs, counts = count_each(pairs)
        return Counts(pairs // width, pairs % width, counts)

    def _keys(self, hashes: Ints) -> Ints:
        """Return the key of the run that begins at each word."""
        size = max(len(hashes) - self._n + 1, 0)
        keys = hashes[:size] * _MIX
        for offset in range(1, self._n):
            keys ^= keys >> 32
            keys += hashes[offset : offset + size]
            keys *= _MIX
        keys >>= _ENTITY_BITS
        return keys

    def _read(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return the hashes of these pages, end to end, and how many each has."""
        check_cancelled()
        pages = self.selection.pages
        blob, lengths = self.selection.texts.sql(
            "SELECT CAST(group_concat(hashes, '') AS BLOB), group_concat(ifnull(length(hashes), 0))"
            " FROM json_each(?) LEFT JOIN search_hashes ON page_id = value",
            as_json(pages.ids[rows]),
        ).one()
        hashes = np.frombuffer(blob or b"", HASH).astype(np.int64)
        sizes = parse_ints(lengths) // HASH.itemsize
        if self._lemmas:
            forms, lemmas = self._lemmas
            places, found = forms.find(hashes | np.repeat(_tags(pages.languages[rows]), sizes))
            hashes[places] = lemmas.take(found)
        return hashes, sizes

    def _batches(self, rows: Ints, cuts: Ints | None = None) -> Iterator[tuple[int, int]]:
        """Yield ranges of rows of a bounded size, which end at one of the `cuts` if they can."""
        ends, start = np.cumsum(self.selection.pages.words[rows] + 1, dtype=np.int64), 0
        while start < len(rows):
            end = int(np.searchsorted(ends, ends[start] + _WORDS_PER_BATCH))
            if cuts is not None and end < len(rows):
                cut = int(cuts[np.searchsorted(cuts, end, side="right") - 1])
                end = cut if cut > start else end
            yield start, end
            start = end

    def _read_lemmas(self) -> tuple[KeyTable, Ints]:
        """Return the hashes of inflected forms, tagged with their language, and their lemmas'."""
        store, forms, lemmas = self.selection.store, [], []
        store.lemmas.update(self.selection.languages)
        with store.database.reading() as texts:
            for language in self.selection.languages:
                listed = texts.sql(
                    "SELECT group_concat(form, char(10)), group_concat(base, char(10))"
                    " FROM search_forms WHERE language = ?",
                    language,
                ).one()
                if listed[0]:
                    own, bases = (hash_words(each.encode().split(b"\n")) for each in listed)
                    forms.append(own.astype(np.int64) | _tags(np.array(language_number(language))))
                    lemmas.append(bases.astype(np.int64))
        keys, firsts = np.unique(joined(forms), return_index=True)
        return KeyTable(keys), joined(lemmas)[firsts]

    def _written(self, rows: Ints, numbers: Ints, keys: Ints) -> dict[int, str]:
        """Read the term that begins at each word number of each row."""
        wanted: dict[int, dict[int, int]] = defaultdict(dict)
        for row, number, key in zip(rows.tolist(), numbers.tolist(), keys.tolist(), strict=True):
            wanted[row][number] = key
        terms: dict[int, str] = {}
        pages = self.selection.read(np.array(list(wanted), np.int64))
        for page, own in zip(pages, wanted.values(), strict=True):
            runs = written_runs(page.text, own, self._n)
            if self._lemmas and page.language:
                runs = dict(
                    zip(runs, self._as_lemmas([*runs.values()], page.language), strict=True)
                )
            terms |= {own[number]: run for number, run in runs.items()}
        return terms

    def _as_lemmas(self, runs: list[str], language: str) -> list[str]:
        with self.selection.store.database.reading() as texts:
            lemmas = texts.sql_json(
                "SELECT json_group_object(value, (SELECT ifnull(written, base) FROM search_forms"
                " WHERE form = value AND language = ? AND language != '' ORDER BY base))"
                " FROM json_each(?)",
                *(language, json_text([fold(word) for run in runs for word in words_of(run)])),
            )
        changed = ([lemmas[fold(word)] or word for word in words_of(run)] for run in runs)
        return [
            run if words == words_of(run) else " ".join(words)
            for run, words in zip(runs, changed, strict=True)
        ]


def sample(selection: Selection, rows: Ints, is_even: bool) -> Ints:
    """Return a repeatable sample of the rows. An even one has as much of each entity as may be."""
    words = selection.pages.words
    if words[rows].sum(dtype=np.int64) <= SAMPLE_WORDS:
        return rows
    rows = rows[np.argsort(sampling_key(selection.pages.ids[rows].astype(np.int64)))]
    if is_even:
        order = np.argsort(owners := selection.owners(rows), kind="stable")
        before = np.cumsum(words[rows[order]], dtype=np.int64) - words[rows[order]]
        starts = group_starts(owners[order])
        in_own = np.empty_like(before)
        in_own[order] = before - np.repeat(before[starts], np.diff(starts, append=len(rows)))
        rows = rows[np.argsort(in_own, kind="stable")]
    return np.sort(
        rows[: np.searchsorted(np.cumsum(words[rows], dtype=np.int64), SAMPLE_WORDS) + 1]
    )


def gathered(parts: Iterator[Counts]) -> Counts:
    listed = list(parts)
    return Counts(*(joined(part[column] for part in listed) for column in range(3)))


def _tags(languages: Ints) -> Ints:
    return languages.astype(np.int64) << 32


def _added_up(parts: list[tuple[Ints, Ints]]) -> Counts:
    pairs, counts = parts[0]
    if len(parts) > 1:
        pairs, places = np.unique(joined(part[0] for part in parts), return_inverse=True)
        counts = np.bincount(places, joined(part[1] for part in parts)).astype(np.int64)
    return Counts(pairs >> _ENTITY_BITS, pairs & (1 << _ENTITY_BITS) - 1, counts)
