"""Waves: one crawl of each of some entities, live or at an archive date, kept under a name."""

import time
from collections.abc import Collection, Iterable
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Row, func, select

from corpuscore.config import Config
from corpuscore.crawls import table
from corpuscore.crawls.plan import make_plan, parse_archive_date, read_settings
from corpuscore.crawls.reasons import BY_USER
from corpuscore.db import among, iso, iso_time
from corpuscore.errors import Conflict, InvalidInput, Unavailable, counted, quoted
from corpuscore.memory import Memory, Reader, Writer
from corpuscore.memory.curation.labels import checked_text
from corpuscore.memory.graph import load_records
from corpuscore.memory.prefix_trie import owners_of_prefixes
from corpuscore.memory.schema.core import entities
from corpuscore.memory.schema.crawls import crawls, waves
from corpuscore.shapes.crawls import CrawlRequest
from corpuscore.shapes.waves import Wave

LIVE = "live"
IS_UNDER_WAY = waves.c.state.in_(("queued", "running"))
IS_UNFINISHED = IS_UNDER_WAY | (waves.c.state == "scheduled")
_SECONDS_A_DAY = 86_400
_OUTSIDE = ("OUT", "DISCOVERED")
_OWN = crawls.c.wave_id == waves.c.id


def _of_crawls(total: ColumnElement[Any]) -> ColumnElement[Any]:
    return select(func.coalesce(total, 0)).where(_OWN).scalar_subquery()


_DERIVED: dict[str, ColumnElement[Any]] = {
    "entities": _of_crawls(func.count()) + func.json_array_length(waves.c.waiting),
    "whole_entities": _of_crawls(func.count(crawls.c.coverage)),
    **{name: _of_crawls(func.sum(crawls.c[name])) for name in ("pages", "errors")},
    **{name: iso(waves.c[name]) for name in ("starts_at", "started_at", "finished_at")},
}
_SHOWN = table.select_fields(Wave, waves, _DERIVED).order_by(waves.c.id)


class WaveRequest(msgspec.Struct, frozen=True):
    """What a user asked for, which each repeat of the wave asks for again."""

    name: str
    lrus: list[str] | None
    """The entities' main prefixes, or None for all that are IN."""
    crawl: CrawlRequest
    outsiders: list[str] = []
    """Those of `lrus` that were OUT or DISCOVERED, and are wanted all the same."""


def read_waves(reader: Reader, *conditions: ColumnElement[bool]) -> list[Wave]:
    return reader.objects(_SHOWN.where(*conditions), Wave).decode()


def ids_of(reader: Reader, condition: ColumnElement[bool]) -> set[int]:
    return set(reader.column(select(waves.c.id).where(condition)))


def with_repeats(reader: Reader, wave_id: int) -> list[int]:
    """Return a wave's id, and those of the repeats that have followed from it."""
    found = [wave_id]
    while repeat := reader.value(select(waves.c.id).filter_by(repeat_of=found[-1])):
        found.append(repeat)
    return found


def members(reader: Reader) -> list[str]:
    return reader.column(select(entities.c.lru).filter_by(status="IN").order_by(entities.c.id))


def begin(
    writer: Writer,
    config: Config,
    request: WaveRequest,
    archive_date: str | None,
    every_days: float | None,
    started_by: str | None,
) -> int:
    """Queue a wave, and return its id."""
    if not (name := checked_text(request.name, "A wave's name", 200)):
        raise InvalidInput("A wave's name cannot be empty.")
    if ids_of(writer, waves.c.name == name):
        raise Conflict(f"A wave named {quoted(name)} exists.")
    settings = read_settings(writer, config)
    make_plan(config, settings, request.crawl)
    date = settings.archive_date
    if archive_date:
        date = None if archive_date.strip().lower() == LIVE else parse_archive_date(archive_date)
    if every_days and date:
        raise InvalidInput("A wave at an archive date would see the same pages at each repeat.")
    if not (waiting := members(writer) if request.lrus is None else request.lrus):
        raise InvalidInput("The wave has no web entity to crawl. Name some, or set some IN.")
    named = load_records(writer, owners_of_prefixes(writer, request.lrus or []).values())
    table.refuse_erased(writer, named)
    outsiders = [record.lru for record in named.values() if record.status in _OUTSIDE]
    row = {
        "name": name,
        "state": "queued",
        "archive_date": date,
        "every_days": every_days,
        "starts_at": time.time(),
        "started_by": started_by,
        "request": replace(request, name=name, outsiders=outsiders),
        "waiting": waiting,
    }
    return writer.execute(waves.insert(), row).lastrowid


def advance(memory: Memory, config: Config, suspended: Collection[int]) -> float | None:
    """Move waves along, one at a time. Return when the next scheduled one is due, if any is."""
    unfinished = select(waves).where(IS_UNFINISHED, waves.c.id.not_in(among(suspended)))
    in_turn = unfinished.order_by(waves.c.state != "running", waves.c.starts_at, waves.c.id)
    while True:
        with memory.reading() as reader:
            found = reader.execute(in_turn).all()
            wave = next(filter(_is_due, found), None)
            if wave is None or _must_wait(reader, wave):
                return min((each.starts_at for each in found if not _is_due(each)), default=None)
        with memory.writing(interactive=False) as writer:
            try:
                _step(writer, config, wave)
            except Unavailable as error:  # the corpus's settings ask for a missing browser
                end_waves(writer, [wave.id], "cancelled", str(error))


def end_waves(writer: Writer, ids: Iterable[int], state: str, reason: str | None) -> None:
    chosen = waves.update().where(IS_UNFINISHED, waves.c.id.in_(among(ids)))
    writer.execute(chosen.values(state=state, reason=reason, waiting=[], finished_at=time.time()))


def _is_due(wave: Row[Any]) -> bool:
    return bool(wave.state != "scheduled" or wave.starts_at <= time.time())


def _must_wait(reader: Reader, wave: Row[Any]) -> bool:
    """Return whether nothing can be done for a wave until some crawl ends."""
    if wave.state != "running":
        return False
    if wave.waiting:
        return len(_being_crawled(reader, wave.waiting)) == len(wave.waiting)
    own = select(crawls.c.id).where(crawls.c.wave_id == wave.id, table.IS_ACTIVE)
    return bool(reader.value(own.limit(1)))


def _being_crawled(reader: Reader, lrus: list[str]) -> list[str]:
    owners = owners_of_prefixes(reader, lrus)
    busy = set(reader.column(select(crawls.c.entity_id).where(table.IS_ACTIVE)))
    return [lru for lru in lrus if owners.get(lru) in busy]


def _step(writer: Writer, config: Config, wave: Row[Any]) -> None:
    """Start a wave, queue the crawls that it can, or finish it."""
    request, waiting = msgspec.convert(wave.request, WaveRequest), wave.waiting
    if wave.state == "running" and not waiting:
        return _finish(writer, wave, request)
    if wave.state == "scheduled" and request.lrus is None:
        waiting = members(writer)
    later, settings = _being_crawled(writer, waiting), read_settings(writer, config)
    owners = owners_of_prefixes(writer, list(set(waiting).difference(later)))
    done = writer.erased.union(writer.column(select(crawls.c.entity_id).filter_by(wave_id=wave.id)))
    done |= {
        record.id
        for record in load_records(writer, owners.values()).values()
        if record.status in _OUTSIDE and record.lru not in request.outsiders
    }
    table.add(
        writer,
        [id_ for id_ in dict.fromkeys(map(owners.get, waiting)) if id_ and id_ not in done],
        replace(make_plan(config, settings, request.crawl), wave_date=wave.archive_date or ""),
        started_by=wave.started_by,
        wave_id=wave.id,
        is_present=wave.archive_date == settings.archive_date,
    )
    reason = "It waits for earlier crawls of some of its web entities." if later else None
    progress = {"waiting": later, "reason": reason, "started_at": wave.started_at or time.time()}
    writer.execute(waves.update().filter_by(id=wave.id).values(state="running", **progress))
    return None


def _finish(writer: Writer, wave: Row[Any], request: WaveRequest) -> None:
    causes = writer.column(select(crawls.c.cause).filter_by(wave_id=wave.id, state="cancelled"))
    total = writer.value(select(func.count()).where(crawls.c.wave_id == wave.id))
    if causes and causes.count(BY_USER.cause) == total:
        return end_waves(writer, [wave.id], "cancelled", "All its crawls were cancelled.")
    reason = f"{counted(len(causes), 'crawl')} cancelled." if causes else None
    end_waves(writer, [wave.id], "finished", reason)
    return _schedule_next(writer, wave, request) if wave.every_days else None


def _schedule_next(writer: Writer, wave: Row[Any], request: WaveRequest) -> None:
    """Add the wave's repeat. Those that fell while it ran, or the server was off, are skipped."""
    period = wave.every_days * _SECONDS_A_DAY
    starts_at = wave.starts_at + period * (max(0, time.time() - wave.starts_at) // period + 1)
    dated = f"{request.name} {iso_time(starts_at)[:10]}"
    taken = set(writer.column(select(waves.c.name)))
    names = (dated if number == 1 else f"{dated} ({number})" for number in count(1))
    row = {
        "name": next(name for name in names if name not in taken),
        "state": "scheduled",
        "repeat_of": wave.id,
        "every_days": wave.every_days,
        "starts_at": starts_at,
        "started_by": wave.started_by,
        "request": request,
        "waiting": members(writer) if request.lrus is None else request.lrus,
    }
    writer.execute(waves.insert(), row)
