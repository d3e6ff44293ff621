"""A short way to create many web entities on hosts that the corpus has never met.

No page moves and no rule has anything to add there, so most of what a draft works out is known.
"""

import time
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from corpuscore.lru import default_name, head_of, lru_to_url, spellings
from corpuscore.memory.arrays import ints
from corpuscore.memory.moves import IN_SUBTREE
from corpuscore.memory.records import EntityRecord, RecordChanges
from corpuscore.memory.reversal import Reversal, save_reversal
from corpuscore.memory.structure import Writer
from corpuscore.memory.tally import Tally
from corpuscore.memory.transaction import json_text

_WWW = "h:www|"


class Site(NamedTuple):
    """The rules must want no prefix longer than this one for any of the pages."""

    prefix: str
    pages: list[str]
    fields: dict[str, Any]  # of its record


def found_sites(writer: Writer, sites: Sequence[Site], step_id: int) -> list[int]:
    """Create each entity, IN by default, with its pages as named ones. Gives their ids.

    A site that needs a draft is left alone, and gets 0. Runs inside `Memory.indexing()`.
    """
    spelled = [spellings(site.prefix) for site in sites]
    untouched = _untouched(writer, sites, spelled)
    ids, now = [], time.time()
    records: dict[int, EntityRecord] = {}
    owners: dict[str, int] = {}
    for (prefix, pages, fields), prefixes, is_new in zip(sites, spelled, untouched, strict=True):
        ids.append(entity_id := writer.counters.next_entity + len(records) if is_new else 0)
        if is_new:
            home = lru_to_url(max(filter(pages[0].startswith, prefixes), key=len))
            given = {"name": fields.get("name") or default_name(prefix), "status": "IN", **fields}
            records[entity_id] = EntityRecord(
                entity_id, prefix, prefixes=prefixes, guessed_homepage=home, created_at=now, **given
            )
            owners.update(dict.fromkeys(pages, entity_id))
    if records:
        _write(writer, records, owners, step_id)
    return ids


def _untouched(writer: Writer, sites: Sequence[Site], spelled: list[list[str]]) -> list[bool]:
    """Whether each is a whole host, with no page, prefix or other site at or under it."""
    roots = [
        [p for p in prefixes if not p.endswith(_WWW) or p[: -len(_WWW)] not in prefixes]
        for prefixes in spelled
    ]
    listed = sorted(root for some in roots for root in some)
    met = set(
        writer.sql_json(
            "SELECT json_group_array(value) FROM json_each(?) WHERE"
            f" EXISTS (SELECT 1 FROM prefixes WHERE {IN_SUBTREE})"
            f" OR EXISTS (SELECT 1 FROM pages WHERE {IN_SUBTREE})",
            json_text(listed),
        )
    )
    met.update(root for root, after in pairwise(listed) if after.startswith(root))
    return [
        head_of(site.prefix) == site.prefix and met.isdisjoint(some)
        for site, some in zip(sites, roots, strict=True)
    ]


def _write(
    writer: Writer, records: dict[int, EntityRecord], owners: dict[str, int], step_id: int
) -> None:
    first = writer.counters.next_page
    page_ids = list(range(first, first + len(owners)))
    changes = partial(RecordChanges, dict.fromkeys(records), records)
    writer.insert_pages(list(owners), changes).write(writer)
    writer.counters.next_entity += len(records)
    writer.sql("INSERT INTO named_pages SELECT value FROM json_each(?)", json_text(page_ids))
    writer.set_owners(ints(page_ids), ints(owners.values()), moving=False)
    tally = Tally()
    tally.count("pages", ints(owners.values()), 1)
    tally.write(writer)
    reversal = Reversal(dict.fromkeys(records), added_pages=page_ids, named_pages=page_ids)
    save_reversal(writer, step_id, reversal)
    writer.memory.drop_caches(pages=False)
