"""Turning queued crawls into runs: new ones from their start pages, others where they stopped."""

from collections.abc import Sequence
from functools import cache, partial

import msgspec
from sqlalchemy import select

from corpuscore.crawls import table
from corpuscore.crawls.plan import Plan, read_settings
from corpuscore.crawls.policies import sitemaps
from corpuscore.crawls.policies.cookies import CookieFile, GivenCookies
from corpuscore.crawls.policies.start_pages import as_crawled_before
from corpuscore.crawls.reasons import ENTITY_GONE
from corpuscore.crawls.running import endings, frontier
from corpuscore.crawls.running.offered import OfferedPages
from corpuscore.crawls.running.run import CrawlCounts, Run
from corpuscore.db import among, ints
from corpuscore.fetching import Fetcher
from corpuscore.lru import parse_lru
from corpuscore.memory import Memory, Reader, Writer
from corpuscore.memory.curation import start_pages, typed_hosts
from corpuscore.memory.graph import ensure_pages, load_records
from corpuscore.memory.schema.core import entity_counts
from corpuscore.memory.schema.crawls import crawls
from corpuscore.shapes.fetching import FetchOptions


def corpus_options(reader: Reader, fetcher: Fetcher, date: str | None = None) -> FetchOptions:
    """Return the corpus's fetch options: at its own archive date, at another, or live for ""."""
    settings = read_settings(reader, fetcher.config)
    date = settings.archive_date if date is None else date
    return fetcher.options(
        [f"{host}:{port}" for host, port in typed_hosts(reader)],
        user_agent=settings.user_agent,
        delay=settings.delay,
        obey_robots=settings.obey_robots,
        archive=settings.archive if date else "",
        archive_date=date or "",
        archive_days=settings.archive_days,
        documents=settings.documents,
    )


class Opener:
    def __init__(self, memory: Memory, fetcher: Fetcher, cookies: CookieFile) -> None:
        self._memory, self._fetcher, self._cookies = memory, fetcher, cookies
        self._offered = OfferedPages()

    def open(self, crawl_ids: Sequence[int]) -> list[Run]:
        """Start or resume crawls, and return their runs. Cancel those whose entity is gone."""
        # Choosing start pages may scan every link, so it is done without holding up writers.
        with self._memory.reading() as reader:
            options = corpus_options(reader, self._fetcher)
            runs = self._load(reader, crawl_ids)
            records = load_records(reader, [run.entity_id for run in runs])
            gone = [run for run in runs if run.entity_id not in records]
            runs = [run for run in runs if run.entity_id in records]
            fresh = [run for run in runs if not run.counts.entries]
            usual = start_pages(
                reader, [records[r.entity_id] for r in fresh if not r.plan.start_urls]
            )
            starts = {
                run: [parse_lru(url) for url in run.plan.start_urls]
                if run.plan.start_urls
                else as_crawled_before(reader, usual[run.entity_id])
                for run in fresh
            }
            crawled = select(entity_counts.c.id).where(
                entity_counts.c.id.in_(among(records)), entity_counts.c.crawled_pages > 0
            )
            with_pages = set(reader.column(crawled))
            for run in runs:
                run.had_pages = run.entity_id in with_pages
                if run.counts.entries:
                    frontier.restore_run(reader, run)
        with self._memory.indexing() as writer:
            endings.end_crawls(writer, [run.id for run in gone], "cancelled", ENTITY_GONE)
            _enqueue_start_pages(writer, starts)
            for run in runs:
                if run not in starts:  # boundaries may have moved while it was stopped
                    frontier.take_back_pages(writer, run)
            table.set_state(writer, [run.id for run in runs], "running")
            table.save_progress(writer, runs)
            table.record_politeness(
                writer, [run.id for run in runs], options.delay, options.obey_robots
            )
        return runs

    def _load(self, reader: Reader, ids: Sequence[int]) -> list[Run]:
        counted = (crawls.c[name] for name in CrawlCounts.__struct_fields__)
        query = select(*crawls.c["id", "entity_id", "plan", "seconds", "is_present"], *counted)
        options_at = cache(partial(corpus_options, reader, self._fetcher))
        runs = []
        for id_, entity_id, stored, seconds, is_present, *counts in reader.rows(
            query.where(crawls.c.id.in_(among(ids)))
        ):
            plan = msgspec.convert(stored, Plan)
            options = msgspec.structs.replace(
                options_at(plan.wave_date),
                user_agent=plan.user_agent,
                render=plan.render,
                documents=plan.documents,
                screenshots=plan.screenshots and bool(is_present),
                # Only a study names its pages, and it compares the cookies that each one sets.
                as_new_visitor=bool(plan.start_urls),
            )
            cookies = GivenCookies(self._cookies.of(id_) if plan.has_cookies else {})
            session = self._fetcher.session(options, is_crawl=True)
            session.given_cookies = cookies or None
            state = (plan, CrawlCounts(*counts), seconds, session, cookies, self._offered)
            runs.append(Run(id_, entity_id, *state, bool(is_present)))
        return runs


def _enqueue_start_pages(writer: Writer, starts: dict[Run, list[str]]) -> None:
    lrus = [lru for own in starts.values() for lru in own]
    ids = dict(zip(lrus, ensure_pages(writer, lrus), strict=True))
    offers = []
    for run, own in starts.items():
        if run.plan.sitemaps:
            sitemaps.look_for(writer, run, own)
        offers += frontier.offers(run, writer.owners, ints(ids[lru] for lru in own), 0)
    frontier.enqueue_pages(writer, offers)
