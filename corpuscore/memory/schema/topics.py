"""The user's topics and owners, and what was seen on pages. No cookie's value is kept here."""

from sqlalchemy import JSON, Column, Float, Integer, LargeBinary, Table, Text

from corpuscore.memory.schema.core import metadata

topic_settings = Table(
    "topic_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

topic_keywords = Table(
    "topic_keywords",
    metadata,
    Column("keyword", Text, primary_key=True),
    Column("topic", Text, nullable=False),
    Column("source", Text, nullable=False),
    sqlite_with_rowid=False,
)

topic_corrections = Table(
    "topic_corrections",
    metadata,
    Column("page_key", Text, primary_key=True),  # equal for all the spellings of a page
    Column("url", Text, nullable=False),
    Column("kind", Text),
    Column("topic", Text),
    Column("keyword", Text),  # what the dictionary learned from it
    sqlite_with_rowid=False,
)

third_party_owners = Table(
    "third_party_owners",
    metadata,
    Column("domain", Text, primary_key=True),
    Column("owner", Text),
    Column("category", Text, nullable=False),
    sqlite_with_rowid=False,
)

# What was read from a stored body, to be read again once the page has another.
page_scans = Table(
    "page_scans",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("scan", Text, primary_key=True),
    Column("body_id", Integer, nullable=False),
    Column("found", LargeBinary, nullable=False),  # JSON; null if the page could not be read
)

# The latest visit to each page in a browser.
page_visits = Table(
    "page_visits",
    metadata,
    Column("page_id", Integer, primary_key=True),
    Column("visited_at", Float, nullable=False),
    Column("error", Text),
    Column("hosts", JSON, nullable=False),
    Column("cookies", JSON, nullable=False),
)
