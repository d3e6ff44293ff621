"""The pages that one call looks at, in one consistent state of the texts and the entities."""

import copy
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from corpuscore.db import Ints, Transaction, ints, json_text, parse_ints
from corpuscore.errors import InvalidInput, quoted
from corpuscore.lru import lru_to_url
from corpuscore.memory import Reader
from corpuscore.memory.graph import lrus_of
from corpuscore.memory.pages import pages_with
from corpuscore.memory.queries import entities
from corpuscore.shapes.entities import Tags
from corpuscore.shapes.search import PageFilter
from corpuscore.system.cancellation import check_cancelled
from corpuscore.text.search.accents import accented_phrases
from corpuscore.text.search.query import Query, expression, parse_query
from corpuscore.text.store import Texts, day_number, language_number, positions_in
from corpuscore.text.words import as_running_text, parse_language

_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:T.*)?)?)?", re.ASCII)
_FIRST_BATCH, _LARGEST_BATCH = 16, 256
_WORDS_PER_BATCH = 200_000


class SelectedPage(NamedTuple):
    url: str
    entity: str
    entity_name: str
    language: str | None
    date: str | None
    title: str | None
    text: str
    """With a paragraph to a line: a sentence that a line break cut is whole."""
    entity_id: int
    tags: Tags


class Selection:
    """The pages that pass a filter. They are passed around as arrays of rows in `pages`."""

    def __init__(
        self, store: Texts, texts: Transaction, memory: Reader, only: PageFilter, query: str | None
    ) -> None:
        self.store, self.texts, self.memory = store, texts, memory
        # Texts first: memory then knows every page that has one.
        self.pages = store.catalog.pages(texts)
        self._is_left_out = np.zeros(len(self.pages.ids), bool)
        if only.wave is not None:
            self._is_left_out = ~np.isin(self.pages.ids, pages_with(memory, "body"))
        self._filter(only, query)
        if not only.duplicates:
            self._keep(self.without_copies(self._passing(np.arange(len(self.pages.ids)))))

    def _filter(self, only: PageFilter, query: str | None) -> None:
        self.language = parse_language(only.language)
        self._days = _period(only.since, only.until)
        self._entities = _entity_ids(self.memory, only, query)
        if only.matching is not None:
            self._keep(self.rows_matching(parse_query(only.matching)))

    def _keep(self, rows: Ints) -> None:
        self._is_left_out = np.ones(len(self.pages.ids), bool)
        self._is_left_out[rows] = False

    def rows_passing(self, other: PageFilter) -> Ints:
        """Return the selected rows that pass another filter too, whatever it says of copies."""
        rows, narrower = self.all_rows, copy.copy(self)
        narrower._filter(other, None)
        return narrower._passing(rows)

    def without_copies(self, rows: Ints) -> Ints:
        """Keep one of each set of copies among sorted rows: the original if it is there."""
        listed = self.texts.sql(
            "SELECT group_concat(page_id), group_concat(original_id) FROM fingerprints"
            " WHERE original_id IS NOT NULL"
        ).one()
        copies, originals = (np.searchsorted(self.pages.ids, parse_ints(ids)) for ids in listed)
        original_of = np.arange(len(self.pages.ids))
        original_of[copies] = originals
        is_kept = np.zeros(len(self.pages.ids), bool)
        is_kept[rows] = True
        copies = np.sort(copies[is_kept[copies]])
        sets, firsts = np.unique(original_of[copies], return_index=True)
        is_kept[np.delete(copies, firsts[~is_kept[sets]])] = False
        return np.flatnonzero(is_kept)

    @property
    def languages(self) -> list[str]:
        """The languages that the pages may be in, the commonest first."""
        return [self.language] if self.language else list(self.pages.by_language)

    @cached_property
    def all_rows(self) -> Ints:
        return self._passing(np.arange(len(self.pages.ids)))

    def rows_matching(self, query: Query) -> Ints:
        return self.matching(expression(query, partial(accented_phrases, self.texts)))

    def matching(self, expression: str) -> Ints:
        """Return the selected rows that an FTS5 expression matches, in order of page id."""
        return self._passing(self.all_matching(expression))

    def all_matching(self, expression: str) -> Ints:
        """Like `matching`, with the rows that are not selected too."""
        query = "SELECT group_concat(rowid) FROM search_words WHERE search_words MATCH ?"
        page_ids = parse_ints(self.texts.sql(query, expression).scalar())
        return positions_in(self.pages.ids, page_ids)[0]

    def owners(self, rows: Ints) -> Ints:
        return self.memory.owners.take(self.pages.ids.take(rows))

    def entity_names(self, entity_ids: Sequence[int]) -> dict[int, tuple[str, str]]:
        """Return the LRU and the name of each entity, by id."""
        found = self.memory.sql_json(
            "SELECT json_group_array(json_array(id, lru, name)) FROM entities"
            " WHERE id IN (SELECT value FROM json_each(?))",
            json_text(entity_ids),
        )
        return {id_: (lru, name) for id_, lru, name in found}

    def entity_tags(self, entity_ids: Sequence[int]) -> dict[int, Tags]:
        # The table `tags` has no index by entity.
        found = self.memory.sql_json(
            "SELECT json_group_array(json_array(id, json(tags))) FROM entities"
            " WHERE id IN (SELECT value FROM json_each(?))",
            json_text(entity_ids),
        )
        return {
            id_: {name: sorted(values) for name, values in sorted(tags.items()) if values}
            for id_, tags in found
        }

    def tag_categories(self) -> list[str]:
        listed = "SELECT json_group_array(DISTINCT category) FROM tags"
        return sorted(self.memory.sql_json(listed))

    def read(self, rows: Ints) -> Iterator[SelectedPage]:
        return (page for batch in self.batches(rows) for page in self._read_batch(batch))

    def batches(self, rows: Ints) -> Iterator[Ints]:
        """Yield batches that start small, in case few are needed, and are capped in words."""
        done, size = 0, _FIRST_BATCH
        while done < len(rows):
            check_cancelled()
            words = np.cumsum(self.pages.words[rows[done : done + size]])
            taken = int(np.searchsorted(words[:-1], _WORDS_PER_BATCH)) + 1
            yield rows[done : done + taken]
            done, size = done + taken, min(size * 4, _LARGEST_BATCH)

    def _read_batch(self, rows: Ints) -> Iterator[SelectedPage]:
        page_ids, owners = self.pages.ids[rows].tolist(), self.owners(rows).tolist()
        texts = self.texts.sql_json(
            "SELECT json_group_object(CAST(page_id AS TEXT),"
            " json_array(language, date, title, main))"
            " FROM json_each(?) CROSS JOIN texts ON page_id = value",
            json_text(page_ids),
        )
        lrus, names = lrus_of(self.memory, page_ids), self.entity_names(owners)
        tags = self.entity_tags(owners)
        for page_id, owner in zip(page_ids, owners, strict=True):
            language, day, title, main = texts[str(page_id)]
            url, text = lru_to_url(lrus[page_id]), as_running_text(main)
            yield SelectedPage(url, *names[owner], language, day, title, text, owner, tags[owner])

    def _passing(self, rows: Ints) -> Ints:
        page_ids, owners = self.pages.ids[rows], self.memory.owners
        rows = rows[(page_ids < len(owners)) & (owners.take(page_ids, mode="clip") > 0)]
        if self._entities is not None:
            rows = rows[np.isin(self.owners(rows), self._entities)]
        if self.language:
            rows = rows[self.pages.languages[rows] == language_number(self.language)]
        if self._days:
            days = self.pages.days[rows]
            rows = rows[(days >= self._days[0]) & (days <= self._days[1])]
        return rows[~self._is_left_out[rows]]


@contextmanager
def select_pages(store: Texts, only: PageFilter, query: str | None = None) -> Iterator[Selection]:
    """Open a selection. `query` narrows the web entities, as it does in `getWebEntities`."""
    if only.matching is not None:
        parse_query(only.matching)  # a bad one is refused before the wait
    store = store.of_wave(only.wave)
    if not only.partial:
        store.wait()
    with store.database.reading() as texts, store.memory.reading(only.wave) as memory:
        yield Selection(store, texts, memory, only, query)


def _entity_ids(memory: Reader, only: PageFilter, query: str | None) -> Ints | None:
    named = None if only.lrus is None else ints(entities.entity_ids(memory, only.lrus))
    chosen = entities.EntityFilter(only.status, query, only.tags)
    if not chosen.conditions():
        return named
    passing = ints(memory.column(chosen.ids()))
    return passing if named is None else np.intersect1d(named, passing)


def _period(since: str | None, until: str | None) -> tuple[int, int] | None:
    """Return the first and last day number, both included. Undated pages are in no period."""
    if not since and not until:
        return None
    first, last = _day(since or "0001", "01"), _day(until or "9999", "99")
    if first > last:
        raise InvalidInput(f"The period ends ({until}) before it begins ({since}).")
    return first, last


def _day(text: str, missing: str) -> int:
    parts = _DATE.fullmatch(text.strip())
    try:
        if parts is None:
            raise ValueError
        date(*(int(part or 1) for part in parts.groups()))
    except ValueError:
        raise InvalidInput(
            f"{quoted(text)} is not a date. Write 2024, 2024-03 or 2024-03-31."
        ) from None
    return day_number("-".join((part or missing).zfill(2) for part in parts.groups()))
