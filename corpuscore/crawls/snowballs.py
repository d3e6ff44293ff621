"""Snowballing: crawl, take in what the corpus cites enough, and crawl that, round after round."""

import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Row, func, select

from corpuscore.config import Config
from corpuscore.crawls import table
from corpuscore.crawls.plan import make_plan, read_settings
from corpuscore.crawls.policies.platforms import Platforms
from corpuscore.crawls.reasons import Reason
from corpuscore.crawls.running.endings import end_crawls
from corpuscore.db import among, iso
from corpuscore.errors import Conflict, InvalidInput, LimitExceeded, NotFound, Unavailable
from corpuscore.memory import Memory, Reader, Writer
from corpuscore.memory.curation import IS_OF_UNDONE_ROUND
from corpuscore.memory.curation.history import write_step
from corpuscore.memory.curation.labels import name_or_count, set_status, set_tags
from corpuscore.memory.graph import Draft, load_records
from corpuscore.memory.queries.entities import WITH_COUNTS
from corpuscore.memory.schema.core import entities, entity_counts
from corpuscore.memory.schema.crawls import crawls, snowballs
from corpuscore.shapes.crawls import CrawlRequest, Snowball
from corpuscore.shapes.network import ALL_LINKS, LinkFilter

Cited = tuple[int, str]
"""An entity's id and LRU."""
ROUND_TAG = "snowball round"
_SPARE_FOR_PLATFORMS = 10_000
_FEWEST_PEEKS, _PEEKS_PER_PLACE = 200, 5
DEFAULT_RELEVANCE = 0.5
IS_RUNNING = snowballs.c.state == "running"
UNDONE = Reason("user", "A round of the snowball was undone.")

_OWN = crawls.c.snowball_id == snowballs.c.id
_IS_IDLE = IS_RUNNING & ~select(crawls.c.id).where(_OWN, table.IS_ACTIVE).exists()
_DERIVED: dict[str, ColumnElement[Any]] = {
    "pages": select(func.coalesce(func.sum(crawls.c.pages), 0)).where(_OWN).scalar_subquery(),
    **{name: iso(snowballs.c[name]) for name in ("started_at", "finished_at")},
}
_SHOWN = table.select_fields(Snowball, snowballs, _DERIVED).order_by(snowballs.c.id)


class Sources(NamedTuple):
    """What snowballs need of the packages above this one."""

    reading: Callable[[LinkFilter], AbstractContextManager[Reader]]
    screen: Callable[[list[int], str | None, int, Callable[[], bool]], dict[int, float]]
    """`Prospecting.screen`: peeks at entities, and gives their relevance."""


class Limits(msgspec.Struct, frozen=True):
    rounds: int
    min_citations: int
    max_entities: int
    total_pages: int | None
    links: LinkFilter = ALL_LINKS
    min_relevance: float | None = None
    topic: str | None = None


def read_snowballs(reader: Reader, *conditions: ColumnElement[bool]) -> list[Snowball]:
    return reader.objects(_SHOWN.where(*conditions), Snowball).decode()


def running_ids(reader: Reader) -> set[int]:
    return set(reader.column(select(snowballs.c.id).where(IS_RUNNING)))


def undone_ids(reader: Reader) -> list[int]:
    """Return the ids of the running snowballs of which a round has been undone."""
    has_one = select(crawls.c.id).where(_OWN, IS_OF_UNDONE_ROUND).exists()
    return reader.column(select(snowballs.c.id).where(IS_RUNNING, has_one))


def idle_ids(reader: Reader) -> list[int]:
    """Return the ids of the running snowballs that have no crawl under way."""
    return reader.column(select(snowballs.c.id).where(_IS_IDLE))


def uncrawled_members(reader: Reader) -> list[int]:
    """Return the IN entities being crawled, and those with no page whose crawl is yet to come.

    A crawl that was cancelled before its first page is no crawl.
    """
    crawled = select(crawls.c.entity_id).where(crawls.c.is_present)
    never = entities.c.id.not_in(crawled.where(table.IS_LATEST, crawls.c.state != "cancelled"))
    active = entities.c.id.in_(crawled.where(table.IS_ACTIVE))
    return reader.column(
        select(entities.c.id)
        .select_from(WITH_COUNTS)
        .where(entities.c.status == "IN", (never & (entity_counts.c.crawled_pages == 0)) | active)
    )


def begin(
    writer: Writer,
    config: Config,
    seeds: Sequence[int],
    limits: Limits,
    request: CrawlRequest,
    started_by: str | None,
) -> int:
    """Create a snowball, queue its seeds as round 0, and return its id."""
    if running_ids(writer):
        raise Conflict("A snowball is already under way in this corpus. Cancel it first.")
    if limits.total_pages is not None and limits.total_pages < len(seeds):
        raise InvalidInput(f"`total_pages` is less than the {len(seeds)} entities to start from.")
    make_plan(config, read_settings(writer, config), request)
    row = msgspec.structs.asdict(limits) | {
        "state": "running",
        "started_at": time.time(),
        "started_by": started_by,
        "request": msgspec.to_builtins(request),
        "links": limits.links if limits.links.described() else None,
    }
    snowball_id: int = writer.execute(snowballs.insert(), row).lastrowid
    snowball = writer.execute(select(snowballs).where(snowballs.c.id == snowball_id)).one()
    _crawl_round(writer, config, snowball, 0, seeds, limits.total_pages)
    return snowball_id


class Citations:
    """Finds the prospects of a snowball, in a thread if it may have to wait for text or peeks."""

    def __init__(self, sources: Sources, when_done: Callable[[], None]) -> None:
        self._sources, self._when_done = sources, when_done
        self._asked: tuple[object, Future[list[Cited]]] | None = None

    def of(self, reader: Reader, snowball: Row[Any]) -> list[Cited] | None:
        """Return the entities that are cited and relevant enough, or None until they are known."""
        if not snowball.links and snowball.min_relevance is None:
            return _cited(reader, snowball)
        if self._asked is None or self._asked[0] != (snowball.id, snowball.round):
            self._asked = (snowball.id, snowball.round), Future()
            threading.Thread(
                target=self._find, args=[snowball, self._asked[1]], daemon=True
            ).start()
        return self._asked[1].result() if self._asked[1].done() else None

    def _find(self, snowball: Row[Any], future: Future[list[Cited]]) -> None:
        try:
            with self._sources.reading(msgspec.convert(snowball.links or {}, LinkFilter)) as reader:
                cited = _cited(reader, snowball)
            if snowball.min_relevance is not None:
                cited = self._relevant(snowball, dict(cited))
            future.set_result(cited)
        except Exception as error:
            future.set_exception(error)
        self._when_done()

    def _relevant(self, snowball: Row[Any], lrus: dict[int, str]) -> list[Cited]:
        def is_running() -> bool:
            with self._sources.reading(ALL_LINKS) as reader:
                return snowball.id in running_ids(reader)

        peeks = max(_FEWEST_PEEKS, _PEEKS_PER_PLACE * (snowball.max_entities - snowball.entities))
        found = self._sources.screen(list(lrus), snowball.topic, peeks, is_running)
        return [
            (id_, lrus[id_]) for id_, chance in found.items() if chance >= snowball.min_relevance
        ]


def advance(
    memory: Memory, config: Config, suspended: Collection[int], citations: Citations
) -> None:
    """Start the next round of a snowball whose crawls have all ended, or end it."""
    due = select(snowballs).where(_IS_IDLE, snowballs.c.id.not_in(among(suspended)))
    with memory.reading() as reader:
        if not reader.execute(due).first():
            return
    with memory.writing(interactive=False) as writer:
        for snowball in writer.execute(due).all():
            try:
                _next_round(writer, config, snowball, citations)
            except (Unavailable, NotFound, LimitExceeded) as error:  # no browser, wave or room
                end_snowballs(writer, [snowball.id], "cancelled", str(error))


def end_snowballs(writer: Writer, ids: Iterable[int], state: str, reason: str | None) -> None:
    chosen = snowballs.update().where(IS_RUNNING, snowballs.c.id.in_(among(ids)))
    writer.execute(chosen.values(state=state, reason=reason, finished_at=time.time()))


def cancel(writer: Writer, ids: Collection[int], reason: Reason) -> list[int]:
    """End snowballs and their crawls. Return the ids of those crawls."""
    end_snowballs(writer, ids, "cancelled", reason.sentence)
    own = select(crawls.c.id).where(crawls.c.snowball_id.in_(among(ids)), table.IS_ACTIVE)
    end_crawls(writer, crawl_ids := writer.column(own), "cancelled", reason)
    return crawl_ids


def _next_round(writer: Writer, config: Config, snowball: Row[Any], citations: Citations) -> None:
    if snowball.id in undone_ids(writer):
        return end_snowballs(writer, [snowball.id], "cancelled", UNDONE.sentence)
    states = select(crawls.c.state).filter_by(snowball_id=snowball.id, round=snowball.round)
    if writer.column(states.distinct()) == ["cancelled"]:
        reason = f"Every crawl of round {snowball.round} was cancelled."
        return end_snowballs(writer, [snowball.id], "cancelled", reason)
    if snowball.round >= snowball.rounds:
        return end_snowballs(writer, [snowball.id], "finished", None)
    room, pages_left = snowball.max_entities - snowball.entities, None
    if snowball.total_pages is not None:
        spent = select(func.total(crawls.c.pages + crawls.c.errors))
        used = int(writer.value(spent.where(crawls.c.snowball_id == snowball.id)))
        pages_left = snowball.total_pages - used
        room = min(room, pages_left)
    if limit := snowball.started_by and config.crawl.max_crawls_per_token:
        room = min(room, limit)
    if room <= 0:
        reason = f"Stopped at the limit of {snowball.max_entities:,} new web entities."
        if snowball.entities < snowball.max_entities:
            reason = f"Stopped at the limit of {snowball.total_pages:,} pages in all."
        return end_snowballs(writer, [snowball.id], "finished", reason)
    if (cited := citations.of(writer, snowball)) is None:
        return None
    platforms = Platforms(read_settings(writer, config).platforms)
    # One that it took in, and that somebody has deleted or put back since, is not taken again.
    had = set(writer.column(select(crawls.c.lru).filter_by(snowball_id=snowball.id)))
    records = load_records(
        writer, (i for i, lru in cited if lru not in platforms and lru not in had)
    )
    chosen = [i for i, _ in cited if i in records and records[i].status == "DISCOVERED"][:room]
    if not chosen:
        enough = f"at least {snowball.min_citations} of those that are IN"
        if snowball.min_relevance is not None:
            enough += f", and was seen to have a relevance of {snowball.min_relevance:g} or more"
        reason = f"No further web entity is cited by {enough}."
        return end_snowballs(writer, [snowball.id], "finished", reason)
    progress = {"round": snowball.round + 1, "entities": snowball.entities + len(chosen)}
    writer.execute(snowballs.update().where(snowballs.c.id == snowball.id).values(progress))
    return _crawl_round(writer, config, snowball, snowball.round + 1, chosen, pages_left)


def _cited(reader: Reader, snowball: Row[Any]) -> list[Cited]:
    is_cited = entity_counts.c.cited_by_in >= snowball.min_citations
    return reader.rows(
        select(entities.c.id, entities.c.lru)
        .select_from(WITH_COUNTS)
        .where(entities.c.status == "DISCOVERED", is_cited)
        .order_by(entity_counts.c.cited_by_in.desc(), entities.c.lru)
        .limit(snowball.max_entities + _SPARE_FOR_PLATFORMS)
    )


def _crawl_round(
    writer: Writer,
    config: Config,
    snowball: Row[Any],
    number: int,
    entity_ids: Sequence[int],
    pages_left: int | None,
) -> None:
    if not entity_ids:
        return
    plan = make_plan(
        config, read_settings(writer, config), msgspec.convert(snowball.request, CrawlRequest)
    )
    if pages_left is not None:
        # An equal share for each round to come, or the first would leave nothing to the others.
        share = pages_left // (snowball.rounds - number + 1) // len(entity_ids)
        plan = msgspec.structs.replace(plan, max_pages=max(1, min(plan.max_pages, share)))
    step_id = _take_in(writer, snowball, number, entity_ids)
    active = table.active_by_entity(writer, entity_ids)
    marks = {"snowball_id": snowball.id, "round": number, "step_id": step_id}
    adopted = among(active[id_] for id_ in entity_ids if id_ in active)
    writer.execute(crawls.update().where(crawls.c.id.in_(adopted)).values(marks))
    new = [id_ for id_ in entity_ids if id_ not in active]
    table.add(writer, new, plan, started_by=snowball.started_by, **marks)


def _take_in(
    writer: Writer, snowball: Row[Any], number: int, entity_ids: Sequence[int]
) -> int | None:
    """Tag a round's entities and set the DISCOVERED ones IN, as one step. Return its id, if any."""
    draft = Draft(writer)
    draft.load(entity_ids)
    if untagged := [id_ for id_ in entity_ids if ROUND_TAG not in draft.get(id_).tags]:
        set_tags(draft, untagged, {ROUND_TAG: [str(number)]})
    set_status(draft, [id_ for id_ in entity_ids if draft.get(id_).status == "DISCOVERED"], "IN")
    done = "took in" if number else "started from"
    draft.summary = f"Snowball round {number} {done} {name_or_count(draft, entity_ids)}"
    return write_step(writer, draft, snowball.started_by, "snowball")
