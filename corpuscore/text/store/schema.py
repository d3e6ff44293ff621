"""The tables of `text.sqlite`. Page and entity ids are those of the memory structure."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from corpuscore.db import Schema, Transaction, add_missing
from corpuscore.text.records import code_version
from corpuscore.text.words import MARK, RULES

metadata = MetaData()

# One row: the last change of content that has been seen, and the model in use, if not the shipped.
progress = Table(
    "progress",
    metadata,
    Column("revision", Integer, nullable=False),
    Column("model_id", Integer),
    Column("code", Text),  # the version of the code that the texts are made by
)

# Each page that holds a body. Narrow, so that queueing and counting never read any text.
sources = Table(
    "sources",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("entity_id", Integer, nullable=False, index=True),  # whose template applies to it
    Column("body_id", Integer, nullable=False),
    Column("encoding", Text),
    Column("pending", Boolean, nullable=False),
    Column("error", Text),
    Column("main_doubt", Float),
    Column("prose_doubt", Float),
    Index("ix_sources_pending", "entity_id", sqlite_where=text("pending")),
    Index("ix_sources_failed", "page_id", sqlite_where=text("error IS NOT NULL")),
)

texts = Table(
    "texts",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("language", Text),
    Column("date", Text),
    Column("title", Text),
    Column("main", Text, nullable=False),
    Column("prose", Text),  # null when it is the same as `main`
    Column("author", Text),
    Column("modified", Text),
    Column("date_source", Text),
)

# Of main texts that are not empty. `original_id` is set on a duplicate, and never names one.
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("digest", Integer, nullable=False, index=True),
    Column("original_id", Integer),
    Column("sketch", LargeBinary),
    Index("ix_fingerprints_original", "original_id", sqlite_where=text("original_id IS NOT NULL")),
)

# Finds the originals that a sketch may be near to.
bands = Table(
    "bands",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("page_id", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

templates = Table(
    "templates",
    metadata,
    Column("entity_id", Integer, primary_key=True),
    Column("pages", Integer, nullable=False),  # how many it was learned from
    Column("template", JSON),
)

# Whether two bodies of a page give different main texts, once a comparison has needed to know.
text_changes = Table(
    "text_changes",
    metadata,
    Column("before", Integer, primary_key=True),
    Column("after", Integer, primary_key=True),
    Column("differs", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# An annotation keeps the body it was made on, so it outlives a recrawl.
annotations = Table(
    "annotations",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("mode", Text, primary_key=True),
    Column("annotator", Text, primary_key=True),
    Column("body_id", Integer, nullable=False),
    Column("encoding", Text),
    Column("tags", JSON, nullable=False),  # one for each block
    Column("updated_at", Float, nullable=False),
    Column("blocks", JSON),  # their texts, by which the tags follow a cleaner that cuts them anew
    Column("code", Text),  # the version of the code that cut them
)

models = Table(
    "models",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("trained_at", Float, nullable=False),
    Column("scores", JSON, nullable=False),
    Column("weights", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

# Each text's length, language and day, as the numbers that `store.catalog` keeps in memory.
search_pages = Table(
    "search_pages",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("revision", Integer, nullable=False, index=True),
    Column("words", Integer, nullable=False),
    Column("language", Integer, nullable=False),
    Column("day", Integer, nullable=False),
)

# Each text as `IndexEntry.hashes`, from which words and runs of words are counted in bulk.
search_hashes = Table(
    "search_hashes",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("hashes", LargeBinary, nullable=False),
)

# The revision of `search_pages` up to which each language's words are in `search_forms`.
search_lemma_progress = Table(
    "search_lemma_progress",
    metadata,
    Column("language", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
)

# Lemmas and their forms. One that no page has any more finds nothing, so only a sweep removes it.
search_forms = Table(
    "search_forms",
    metadata,
    Column("base", Text, primary_key=True),
    Column("language", Text, primary_key=True),
    Column("form", Text, primary_key=True),
    Column("written", Text),  # the lemma's spelling, if folding has changed it
    Index("ix_search_forms_form", "form", sqlite_where=text("language != ''")),
    sqlite_with_rowid=False,
)

# One row: the rules by which the indexed words were cut and folded.
search_rules = Table("search_rules", metadata, Column("rules", Text, nullable=False))

# Words are cut and folded in Python. FTS5 only splits at spaces, and keeps no copy of the text.
_OPTIONS = f"""content='', columnsize=0, tokenize="ascii tokenchars '{MARK}'" """
_VIRTUAL_TABLES = {
    "search_words": f"fts5(title, body, {_OPTIONS})",
    "search_counts": f"fts5(counts, detail=none, {_OPTIONS})",
    "search_terms": "fts5vocab(search_counts, row)",
    "search_totals": "fts5vocab(search_words, col)",
    "search_places": "fts5vocab(search_words, instance)",
}


def _add_virtual_tables(writer: Transaction) -> None:
    for name, definition in _VIRTUAL_TABLES.items():
        writer.sql(f"CREATE VIRTUAL TABLE IF NOT EXISTS {name} USING {definition}")
    # With the default of 1 MB, one batch of long pages is written as many segments and merged.
    for name in ("search_words", "search_counts"):
        writer.sql(f"INSERT INTO {name} ({name}, rank) VALUES ('hashsize', {16 << 20})")


def _populate(writer: Transaction) -> None:
    _add_virtual_tables(writer)
    writer.execute(progress.insert().values(revision=0, code=code_version()))
    writer.execute(search_rules.insert().values(rules=RULES))


def _to_format_2(writer: Transaction) -> None:
    add_missing(writer, metadata)
    _add_virtual_tables(writer)
    writer.sql("DROP TABLE IF EXISTS search_term_pages")


SCHEMA = Schema(metadata, int.from_bytes(b"ccTx"), [_to_format_2], _populate, page_size=8192)
