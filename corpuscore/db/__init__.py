"""SQLite in general: connections, transactions, migrations, and arrays of ids."""

from corpuscore.db.arrays import (
    LOW_HALF,
    PACKED,
    Ints,
    as_json,
    count_each,
    distinct,
    group_starts,
    ints,
    joined,
    pair_keys,
    parse_ints,
    unpack,
)
from corpuscore.db.database import (
    Database,
    Migration,
    OptionalDatabase,
    Schema,
    add_missing,
    mark_as_part_of,
)
from corpuscore.db.priority_lock import PriorityLock
from corpuscore.db.requirements import check_sqlite
from corpuscore.db.transaction import (
    IDS,
    Transaction,
    among,
    as_arrays,
    as_objects,
    iso,
    iso_time,
    json_text,
)

__all__ = [
    "IDS",
    "LOW_HALF",
    "PACKED",
    "Database",
    "Ints",
    "Migration",
    "OptionalDatabase",
    "PriorityLock",
    "Schema",
    "Transaction",
    "add_missing",
    "among",
    "as_arrays",
    "as_json",
    "as_objects",
    "check_sqlite",
    "count_each",
    "distinct",
    "group_starts",
    "ints",
    "iso",
    "iso_time",
    "joined",
    "json_text",
    "mark_as_part_of",
    "pair_keys",
    "parse_ints",
    "unpack",
]
