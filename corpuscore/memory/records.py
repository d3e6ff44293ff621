"""The curated part of web entities: reading it, and writing the difference that a change makes."""

import time
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from sqlalchemy import select

from corpuscore.lru import default_name, twin_key, unspelled
from corpuscore.memory.schema.core import entities, entity_counts
from corpuscore.memory.tally import recount_citations
from corpuscore.memory.transaction import IDS, Transaction, among, as_objects, json_text
from corpuscore.shapes.entities import Status, Tags


class EntityRecord(msgspec.Struct, frozen=True, gc=False):
    """Its lists and tags are replaced, never changed in place."""

    id: int
    lru: str
    name: str
    status: Status
    prefixes: list[str]
    guessed_homepage: str
    created_at: float
    rule: str | None = None
    homepage: str | None = None
    start_pages: list[str] = []
    tags: Tags = {}
    notes: str = ""


FIELDS = EntityRecord.__struct_fields__
Records = Mapping[int, EntityRecord | None]
_RECORDS = as_objects(
    select(*(entities.c[name] for name in FIELDS)).where(entities.c.id.in_(select(IDS)))
)


def load_records(transaction: Transaction, ids: Iterable[int]) -> dict[int, EntityRecord]:
    found = transaction.listed(_RECORDS, EntityRecord, ids=json_text(list(ids)))
    return {record.id: record for record in found.decode()}


def changed_fields(old: EntityRecord, new: EntityRecord) -> dict[str, Any]:
    """The fields that differ, with their old values."""
    return {name: value for name in FIELDS if (value := getattr(old, name)) != getattr(new, name)}


def fold(text: str) -> str:
    """Text as searches compare it: without letter case or accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def save_records(writer: Transaction, before: Records, after: Records) -> None:
    """Write new and changed entities, and the prefixes and tags of all."""
    now = time.time()
    kept = [new for new in after.values() if new]
    writer.write_rows(
        "INSERT OR REPLACE INTO entities (id, status, search_text, twin_key, updated_at,"
        " created_at, lru, name, homepage, guessed_homepage, rule, prefixes, start_pages, tags,"
        " notes) VALUES {}",
        [_row(record, now) for record in kept],
    )
    created = [(record.id,) for record in kept if before[record.id] is None]
    writer.write_rows("INSERT INTO entity_counts (id) VALUES {}", created)
    recount_citations(
        writer, [(new.id, old.status, new.status) for new in kept if (old := before[new.id])]
    )
    old_prefixes, new_prefixes = _prefix_rows(before), _prefix_rows(after)
    released = json_text([prefix for prefix, _ in old_prefixes - new_prefixes])
    writer.sql("DELETE FROM prefixes WHERE lru IN (SELECT value FROM json_each(?))", released)
    writer.write_rows("INSERT INTO prefixes VALUES {}", sorted(new_prefixes - old_prefixes))
    old_tags, new_tags = _tag_rows(before), _tag_rows(after)
    writer.write_rows(
        "DELETE FROM tags WHERE (category, value, entity_id) IN (SELECT * FROM (VALUES {}))",
        sorted(old_tags - new_tags),
    )
    writer.write_rows("INSERT INTO tags VALUES {}", sorted(new_tags - old_tags))


def delete_records(writer: Transaction, ids: list[int]) -> None:
    for table in (entities, entity_counts) if ids else ():
        writer.execute(table.delete().where(table.c.id.in_(among(ids))))


def _row(record: EntityRecord, now: float) -> tuple[object, ...]:
    words = [record.name, default_name(record.lru)]
    # Nearly always, the prefixes are the four spellings of the main one.
    if len(record.prefixes) != 4 or unspelled(record.prefixes[-1]) != unspelled(record.lru):
        words += map(default_name, record.prefixes)
    for values in record.tags.values():
        words += values
    return (
        record.id,
        record.status,
        fold("\n".join(dict.fromkeys(words))),
        twin_key(record.lru),
        now,
        record.created_at,
        record.lru,
        record.name,
        record.homepage,
        record.guessed_homepage,
        record.rule,
        json_text(record.prefixes),
        json_text(record.start_pages) if record.start_pages else "[]",
        json_text(record.tags) if record.tags else "{}",
        record.notes,
    )


def _prefix_rows(records: Records) -> set[tuple[str, int]]:
    return {(prefix, r.id) for r in records.values() if r for prefix in r.prefixes}


def _tag_rows(records: Records) -> set[tuple[str, str, int]]:
    return {
        (category, value, record.id)
        for record in records.values()
        if record
        for category, values in record.tags.items()
        for value in values
    }
