"""The table of crawls: adding to it, changing states, and reading it for users."""

import sqlite3
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple
from sqlalchemy import ColumnElement, Select, Table, case, func, literal_column, select

from corpuscore.crawls.plan import Plan
from corpuscore.crawls.reasons import Reason
from corpuscore.crawls.running.run import Run
from corpuscore.db import IDS, among, iso, json_text
from corpuscore.errors import Conflict, quoted
from corpuscore.memory import Reader, Writer
from corpuscore.memory.curation.labels import promote_discovered
from corpuscore.memory.graph import load_records
from corpuscore.memory.schema.core import entities, erased
from corpuscore.memory.schema.crawls import crawls, waves
from corpuscore.shapes.crawls import ACTIVE_STATES, CrawlDetails, State

IS_ACTIVE = crawls.c.state.in_(ACTIVE_STATES)
_IS_RUNNABLE = IS_ACTIVE & ((crawls.c.state != "paused") | crawls.c.held)

_COUNT_ACTIVE = select(func.count()).where(IS_ACTIVE, crawls.c.id.not_in(select(IDS.c.value)))
_other = crawls.alias("other")
_NEXT_REVISION = select(func.coalesce(func.max(_other.c.revision), 0) + 1).scalar_subquery()
_LATEST = select(func.max(_other.c.id)).where(
    _other.c.entity_id == crawls.c.entity_id, _other.c.is_present == crawls.c.is_present
)
IS_LATEST = crawls.c.id == _LATEST.scalar_subquery()
IS_STOPPING = crawls.c.is_stopping == literal_column("1")  # as its index is written
_DERIVED: dict[str, ColumnElement[Any]] = {
    "lru": func.coalesce(entities.c.lru, crawls.c.lru),
    "name": func.coalesce(entities.c.name, crawls.c.name),
    "entity_status": entities.c.status,
    "queued": case((IS_ACTIVE, crawls.c.queued), else_=0),
    "pages_per_second": func.round(crawls.c.pages / func.max(crawls.c.seconds, 0.001), 2),
    "depth": func.json_extract(crawls.c.plan, "$.depth"),
    "max_pages": func.json_extract(crawls.c.plan, "$.max_pages"),
    "snowball": crawls.c.snowball_id,
    "can_resume": ((crawls.c.state == "paused") & ~crawls.c.held)
    | (
        (crawls.c.state == "failed")
        & IS_LATEST
        & entities.c.id.is_not(None)
        & entities.c.id.not_in(select(erased.c.entity_id))
    ),
    "wave": select(waves.c.name).where(waves.c.id == crawls.c.wave_id).scalar_subquery(),
    "can_discard": (crawls.c.can_discard == 1) & ~IS_ACTIVE,
    **{name: iso(crawls.c[name]) for name in ("created_at", "started_at", "finished_at")},
}


def select_fields(
    shape: type[msgspec.Struct], stored: Table, derived: dict[str, ColumnElement[Any]]
) -> Select[Any]:
    """Select each field of a shape: a derived value, or else the column of its name."""
    columns = dict(stored.c.items()) | derived
    return select(*(columns[name].label(name) for name in shape.__struct_fields__))


_SHOWN = select_fields(CrawlDetails, crawls, _DERIVED).select_from(
    crawls.outerjoin(entities, entities.c.id == crawls.c.entity_id)
)


def read_crawls(
    reader: Reader, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[CrawlDetails]:
    """Return matching crawls, oldest first. A limit keeps the latest."""
    query = _SHOWN.where(*conditions).order_by(crawls.c.id.desc()).limit(limit)
    return sorted(reader.objects(query, CrawlDetails).decode(), key=lambda crawl: crawl.id)


def active(reader: Reader) -> set[int]:
    return set(reader.column(select(crawls.c.id).where(IS_ACTIVE)))


def active_by_entity(reader: Reader, entity_ids: Iterable[int]) -> dict[int, int]:
    """Return the entities' active crawls, but for those at another date than the corpus's."""
    # Left to choose, SQLite would go through every active crawl for one entity's.
    is_active = (crawls.c.state + "").in_(ACTIVE_STATES)
    query = select(crawls.c.entity_id, crawls.c.id).where(crawls.c.is_present)
    return dict(reader.rows(query.where(is_active, crawls.c.entity_id.in_(among(entity_ids)))))


def count_active(reader: Reader, left_out: Iterable[int]) -> int:
    return int(reader.value(_COUNT_ACTIVE, ids=json_text(list(left_out))))


def runnable(reader: Reader) -> set[int]:
    """Return the ids of the active crawls that no user has paused."""
    return set(reader.column(select(crawls.c.id).where(_IS_RUNNABLE)))


def changes(reader: Reader, since: int) -> list[tuple[int, int, str, str | None, bool]]:
    """Return the id, revision, LRU and wave date of each changed crawl, and if it is runnable."""
    wave_date = func.json_extract(crawls.c.plan, "$.wave_date")
    query = select(*crawls.c["id", "revision", "lru"], wave_date, _IS_RUNNABLE)
    return sorted(map(tuple, reader.rows(query.where(crawls.c.revision > since))))


def latest_revision(reader: Reader) -> int:
    return int(reader.value(select(_NEXT_REVISION))) - 1


def refuse_erased(reader: Reader, entity_ids: Iterable[int]) -> None:
    for record in load_records(reader, reader.erased.intersection(entity_ids)).values():
        raise Conflict(f"{quoted(record.name)} is erased. Set it IN to crawl it again.")


def add(writer: Writer, entity_ids: Sequence[int], plan: Plan, **columns: object) -> list[int]:
    """Queue a crawl of each entity, which makes a DISCOVERED one IN unless not `is_present`."""
    if not entity_ids:
        return []
    refuse_erased(writer, entity_ids)
    records = load_records(writer, entity_ids)
    if columns.get("is_present", True):
        promote_discovered(writer, entity_ids)
    first = int(writer.value(select(func.coalesce(func.max(crawls.c.id), 0)))) + 1
    shared = {
        "state": "queued",
        "can_discard": True,
        "revision": latest_revision(writer) + 1,
        "created_at": time.time(),
        "plan": msgspec.to_builtins(plan),
        **columns,
    }
    rows = [
        {"id": id_, "entity_id": entity, "lru": records[entity].lru, "name": records[entity].name}
        | shared
        for id_, entity in enumerate(entity_ids, first)
    ]
    writer.execute(crawls.insert(), rows)
    return list(range(first, first + len(rows)))


def set_state(
    writer: Writer,
    ids: Iterable[int],
    state: State,
    reason: Reason | None = None,
    held: bool = False,
) -> None:
    now = time.time()
    values: dict[str, object] = {"state": state, "held": held}
    values["cause"], values["reason"], values["moved_to"] = reason or (None, None, None)
    values["finished_at"] = None if state in ACTIVE_STATES else now
    if state == "running":
        values["started_at"] = func.coalesce(crawls.c.started_at, now)
    # The scheduler may not know yet that a change to its entity has cancelled a crawl.
    chosen = crawls.c.id.in_(among(ids)) & ~IS_STOPPING
    writer.execute(crawls.update().where(chosen).values(revision=_NEXT_REVISION, **values))


def announce(writer: Writer, condition: ColumnElement[bool]) -> None:
    """Have these crawls pushed again to those who follow the events."""
    writer.execute(crawls.update().where(condition).values(revision=latest_revision(writer) + 1))


def stopping(reader: Reader) -> list[int]:
    return reader.column(select(crawls.c.id).where(IS_STOPPING))


def record_politeness(writer: Writer, ids: Iterable[int], delay: float, obeys_robots: bool) -> None:
    """Record in each plan the least delay used, and whether robots.txt was always obeyed."""
    earlier = func.json_extract(crawls.c.plan, "$.least_delay")
    obeyed = func.json_extract(crawls.c.plan, "$.obeyed_robots").is_not(0) & obeys_robots
    plan = func.json_set(
        crawls.c.plan,
        *("$.least_delay", func.min(func.coalesce(earlier, delay), delay)),
        *("$.obeyed_robots", func.json(case((obeyed, "true"), else_="false"))),
    )
    writer.execute(crawls.update().where(crawls.c.id.in_(among(ids))).values(plan=plan))


def _record_offline_time(writer: Writer, runs: Iterable[Run]) -> None:
    """Add to each plan the time for which its crawl has waited for the network."""
    for run in runs:
        if run.offline_seconds:
            writer.sql(
                "UPDATE crawls SET plan = json_set(plan, '$.offline_seconds',"
                " coalesce(json_extract(plan, '$.offline_seconds'), 0) + ?) WHERE id = ?",
                *(run.offline_seconds, run.id),
            )
            run.offline_seconds = 0


def save_progress(writer: Writer, runs: Collection[Run]) -> None:
    _record_offline_time(writer, runs)
    rows = [
        (run.id, max(0, min(run.queued, run.budget_left)), run.seconds, *astuple(run.counts))
        for run in runs
    ]
    writer.write_rows(
        "UPDATE crawls SET revision = (SELECT max(revision) + 1 FROM crawls), queued = column2,"
        " seconds = column3, pages = column4, errors = column5, unchanged = column6,"
        " redirects = column7, skipped = column8, skipped_links = column9, entries = column10"
        " FROM (VALUES {}) WHERE id = column1",
        rows,
    )


def has_unfinished_crawls(folder: Path) -> bool:
    """Return whether a corpus has work to resume. Much cheaper than opening it."""
    path = folder / "corpus.sqlite"
    query = (
        "SELECT EXISTS (SELECT 1 FROM crawls WHERE state IN ('queued', 'running') OR"
        " (state = 'paused' AND held)) OR EXISTS (SELECT 1 FROM snowballs WHERE state = 'running')"
    )
    since_format_2 = (
        " OR EXISTS (SELECT 1 FROM waves WHERE state NOT IN ('finished', 'cancelled'))"
        " OR EXISTS (SELECT 1 FROM erased WHERE NOT is_done)"
    )
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            return bool(database.execute(query + since_format_2 * (version > 1)).fetchone()[0])
    except sqlite3.Error:
        return False  # whoever opens it will learn what is wrong
