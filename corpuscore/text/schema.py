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

from corpuscore.memory.database import Schema
from corpuscore.memory.transaction import Transaction

metadata = MetaData()

# One row: the last change of content that has been seen, and the model in use, if not the shipped.
progress = Table(
    "progress",
    metadata,
    Column("revision", Integer, nullable=False),
    Column("model_id", Integer),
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
    Column("language", Text),
    Column("date", Text),
    Column("words", Integer),  # of the main text
    Column("main_doubt", Float),
    Column("prose_doubt", Float),
    Index("ix_sources_pending", "entity_id", sqlite_where=text("pending")),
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


def _populate(writer: Transaction) -> None:
    writer.execute(progress.insert().values(revision=0))


SCHEMA = Schema(metadata, int.from_bytes(b"ccTx"), populate=_populate, page_size=8192)
