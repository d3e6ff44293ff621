"""Entities, pages, links, rules and history. Times are Unix seconds."""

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

metadata = MetaData()


def count_column(name: str, start: int = 0) -> Column[int]:
    return Column(name, Integer, nullable=False, server_default=text(str(start)))


# One row. Ids come from here, so that none is ever used twice.
counters = Table(
    "counters",
    metadata,
    count_column("next_page", 1),
    count_column("next_entity", 1),
    count_column("owners_version"),
    count_column("revision"),
    count_column("page_links"),
)

entities = Table(
    "entities",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("status", Text, nullable=False, index=True),
    Column("search_text", Text, nullable=False),
    Column("twin_key", Text, nullable=False),
    Column("updated_at", Float, nullable=False),
    Column("created_at", Float, nullable=False),
    Column("lru", Text, nullable=False),
    Column("name", Text(collation="NOCASE"), nullable=False),
    Column("homepage", Text),
    Column("guessed_homepage", Text, nullable=False),
    Column("rule", Text),  # the prefix of the rule that created it
    Column("prefixes", JSON, nullable=False),  # oldest first
    Column("start_pages", JSON, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("notes", Text, nullable=False),
)

# Apart from `entities`, because indexing changes these all the time and narrow rows are cheap.
entity_counts = Table(
    "entity_counts",
    metadata,
    Column("id", Integer, primary_key=True),
    count_column("pages"),
    count_column("crawled_pages"),
    count_column("indegree"),
    count_column("outdegree"),
    count_column("cited_by_in"),
    Column("first_seen", Integer),
    Column("last_seen", Integer),
)

# These two index the JSON columns of `entities`.
prefixes = Table(
    "prefixes",
    metadata,
    Column("lru", Text, primary_key=True),
    Column("entity_id", Integer, nullable=False),
    sqlite_with_rowid=False,
)
tags = Table(
    "tags",
    metadata,
    Column("category", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("entity_id", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

rules = Table(
    "rules",
    metadata,
    Column("prefix", Text, primary_key=True),
    Column("rule", JSON, nullable=False),
    sqlite_with_rowid=False,
)

# The index on `lru` is the page tree: a subtree is a range.
pages = Table(
    "pages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("lru", Text, nullable=False, unique=True),
)

# The entity id of each page id, as little-endian int32, a fixed number of pages to a row.
page_owners = Table(
    "page_owners",
    metadata,
    Column("chunk", Integer, primary_key=True),
    Column("owners", LargeBinary, nullable=False),
)

named_pages = Table("named_pages", metadata, Column("page_id", Integer, primary_key=True))

# Hosts that a user typed in a page's address, which a local server may fetch though private.
typed_addresses = Table(
    "typed_addresses",
    metadata,
    Column("host", Text, primary_key=True),
    Column("port", Integer, primary_key=True),
)

# The first four columns after the id describe the latest attempt, the rest the content held.
fetches = Table(
    "fetches",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("http_status", Integer),
    Column("error", Text),
    Column("fetched_at", Float),
    Column("depth", Integer),
    Column("crawled", Boolean, nullable=False),
    Column("content_status", Integer),
    Column("content_at", Float),
    Column("revision", Integer),  # grows each time any page's content is replaced
    Column("title", Text),
    Column("redirects_to", Integer),
    Column("body_id", Integer),
    Column("headers_id", Integer),
    Column("encoding", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    # The pages that await their text are counted from this index alone.
    Index("ix_fetches_revision", "revision", "crawled", "body_id"),
    Index("ix_fetches_redirects", "redirects_to", sqlite_where=text("redirects_to IS NOT NULL")),
)

# The distinct target page ids of each page that holds a 2xx fetch, as little-endian int32.
page_links = Table(
    "page_links",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("seen_at", Integer, nullable=False),
    Column("targets", LargeBinary, nullable=False),
)

# No index by target: keeping one scatters every batch of pages over the whole table, while
# one probe per citing entity finds an entity's backlinks soon enough.
entity_links = Table(
    "entity_links",
    metadata,
    Column("source", Integer, primary_key=True),
    Column("target", Integer, primary_key=True),
    Column("weight", Integer, nullable=False),
    sqlite_with_rowid=False,
)

steps = Table(
    "steps",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Float, nullable=False),
    Column("action", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("author", Text),
    Column("next_entity", Integer, nullable=False),  # entities from this id on are younger
    Column("undone_at", Float),
    Column("can_redo", Boolean, nullable=False, default=False, index=True),
)

# What reverses a step, or its undoing: compressed `Reversal`s, to be applied last one first.
step_reversals = Table(
    "step_reversals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("step_id", Integer, nullable=False, index=True),
    Column("reversal", LargeBinary, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("name", Text, primary_key=True),
    Column("created_at", Float, nullable=False),
    Column("entities", Integer, nullable=False),
    Column("links", Integer, nullable=False),
    Column("nodes", LargeBinary, nullable=False),  # compressed JSON
    Column("edges", LargeBinary, nullable=False),  # compressed int32 triples
)
