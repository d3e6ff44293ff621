"""The search tables of `text.sqlite`, which change in the same transactions as the texts.

`search_words` says which pages match. `search_counts` says how often each page has each word:
ranking 100,000 pages from it takes a fifth of the time of FTS5's own `bm25`.
"""

import logging
from collections.abc import Sequence

from sqlalchemy import select

from corpuscore.memory.transaction import Transaction, json_text
from corpuscore.text.records import PageText
from corpuscore.text.saving import load_texts
from corpuscore.text.schema import texts
from corpuscore.text.search import entries
from corpuscore.text.search.catalog import GONE, Catalog, day_number, language_number
from corpuscore.text.search.entries import MARK, Entry
from corpuscore.text.search.words import RULES

logger = logging.getLogger(__name__)

_PAGES_PER_STEP = 500
# Words are cut and folded in Python. FTS5 only splits at spaces, and keeps no copy of the text.
_OPTIONS = f"""content='', columnsize=0, tokenize="ascii tokenchars '{MARK}'" """
_TABLES = (
    f"VIRTUAL TABLE IF NOT EXISTS search_words USING fts5(title, body, {_OPTIONS})",
    f"VIRTUAL TABLE IF NOT EXISTS search_counts USING fts5(counts, detail=none, {_OPTIONS})",
    "VIRTUAL TABLE IF NOT EXISTS search_terms USING fts5vocab(search_counts, row)",
    "VIRTUAL TABLE IF NOT EXISTS search_term_pages USING fts5vocab(search_counts, instance)",
    """TABLE IF NOT EXISTS search_pages (page_id INTEGER PRIMARY KEY, revision INTEGER NOT NULL,
        words INTEGER NOT NULL, language INTEGER NOT NULL, day INTEGER NOT NULL)""",
    "INDEX IF NOT EXISTS ix_search_pages_revision ON search_pages (revision)",
    # Forms are never removed: one that no page has any more finds nothing.
    """TABLE IF NOT EXISTS search_forms (base TEXT, language TEXT, form TEXT,
        PRIMARY KEY (base, language, form)) WITHOUT ROWID""",
    "INDEX IF NOT EXISTS ix_search_forms_form ON search_forms (form) WHERE language != ''",
    "TABLE IF NOT EXISTS search_rules (rules TEXT NOT NULL)",
)


class SearchIndex:
    """The `TextIndex` of one corpus."""

    prepare = staticmethod(entries.prepare)

    def __init__(self) -> None:
        self.catalog = Catalog()

    def create(self, writer: Transaction) -> None:
        for table in _TABLES:
            writer.sql(f"CREATE {table}")
        if writer.sql("SELECT rules FROM search_rules").scalar() != RULES:
            self._rebuild(writer)

    def update(
        self,
        writer: Transaction,
        removed: Sequence[PageText],
        added: Sequence[tuple[PageText, Entry]],
    ) -> None:
        # FTS5 writes a new segment whenever the ids go backwards.
        old = [(t.page_id, entries.tokenize(t)) for t in sorted(removed, key=lambda t: t.page_id)]
        new = sorted(added, key=lambda pair: pair[0].page_id)
        writer.write_rows(
            "INSERT INTO search_words (search_words, rowid, title, body) VALUES {}",
            [("delete", page_id, entry.title, entry.body) for page_id, entry in old],
        )
        writer.write_rows(
            "INSERT INTO search_counts (search_counts, rowid, counts) VALUES {}",
            [("delete", page_id, entry.counts) for page_id, entry in old],
        )
        writer.write_rows(
            "INSERT INTO search_words (rowid, title, body) VALUES {}",
            [(text.page_id, entry.title, entry.body) for text, entry in new],
        )
        writer.write_rows(
            "INSERT INTO search_counts (rowid, counts) VALUES {}",
            [(text.page_id, entry.counts) for text, entry in new],
        )
        writer.sql(
            "INSERT OR IGNORE INTO search_forms"
            " SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
            " json_extract(value, '$[2]') FROM json_each(?)",
            json_text(list({form for _, entry in new for form in entry.forms})),
        )
        revision = Catalog.revision(writer) + 1
        writer.write_rows(
            "INSERT OR REPLACE INTO search_pages VALUES {}",
            [(page_id, revision, GONE, 0, 0) for page_id, _ in old]
            + [
                (t.page_id, revision, entry.words, language_number(t.language), day_number(t.date))
                for t, entry in new
            ],
        )

    def _rebuild(self, writer: Transaction) -> None:
        for table in "search_words", "search_counts":
            writer.sql(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
        page_ids = writer.column(select(texts.c.page_id).order_by(texts.c.page_id))
        if page_ids:
            logger.warning("The rules for words have changed: indexing %d texts.", len(page_ids))
        for start in range(0, len(page_ids), _PAGES_PER_STEP):
            batch = load_texts(writer, page_ids[start : start + _PAGES_PER_STEP]).values()
            self.update(writer, [], [(text, entries.tokenize(text)) for text in batch])
        writer.sql("DELETE FROM search_rules")
        writer.sql("INSERT INTO search_rules VALUES (?)", RULES)
