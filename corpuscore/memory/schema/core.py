"""Entities, their rules and the links between them. Times are Unix seconds."""

from sqlalchemy import JSON, Column, Float, Integer, MetaData, Table, Text, text

from corpuscore.shapes.network import PLACES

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
    count_column("last_body"),  # shows whether bodies.sqlite is older than this file
)

# One row, about the files of the corpus. Each of the others holds `corpus_id`.
files = Table(
    "files",
    metadata,
    Column("corpus_id", Text, nullable=False),
    count_column("are_unmarked"),  # the upgrade from format 1 has yet to give them the id
    count_column("has_annotations"),  # then text.sqlite cannot be made again
    count_column("removals"),  # grows whenever sightings are removed
    count_column("swept"),  # how many of those have left no body or word in any file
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

# Entities under which nothing may be stored. Apart from `entities`, which an undo restores.
erased = Table(
    "erased",
    metadata,
    Column("entity_id", Integer, primary_key=True),
    count_column("is_done"),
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


# Hosts that a user typed in a page's address, which a local server may fetch though private.
typed_addresses = Table(
    "typed_addresses",
    metadata,
    Column("host", Text, primary_key=True),
    Column("port", Integer, primary_key=True),
)


# No index by target: keeping one scatters every batch of pages over the whole table, while
# one probe per citing entity finds an entity's backlinks soon enough.
entity_links = Table(
    "entity_links",
    metadata,
    Column("source", Integer, primary_key=True),
    Column("target", Integer, primary_key=True),
    Column("weight", Integer, nullable=False),
    *map(count_column, PLACES),  # how much of the weight is known to stand in each place
    sqlite_with_rowid=False,
)
