"""Whatever a site sends, it makes a record that the server can read, and rules that answer."""

import asyncio
import gzip
import os
import random
import time
from unittest.mock import patch

import pytest

from corpuscore.crawls.policies.traps import PatternCounts, same_page_key
from corpuscore.crawls.running.run import host_id
from corpuscore.fetching import robots
from corpuscore.lru import lru_to_url, url_to_lru
from corpuscore.shapes.fetching import FetchOptions, Record, Task, Want, decode_records, frame
from crawler.answers import Answer, FetchFailed
from crawler.archive import Archive
from crawler.records import make_record
from tests.support.mutation import mutated

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 500))
URL = "https://www.site.test/dir/a.html?x=1"
PAGE = (
    b'<title>T &amp; t</title><base href="//site.test/b/"><a href="../c?d=1&amp;e#f">'
    b"<meta http-equiv=refresh content=\"0; url='/n'\"><area href=http://u:p@[::1]:80/%7e>"
    b'<a href="https://www.google.com/url?q=http://b.test/x"><a href="//xn--bcher-kva.test.:443">'
)
SITEMAP = (
    b"<urlset><loc>http://a.test/?a=1&amp;b=&#233;</loc><loc><![CDATA[https://a.test/c]]></loc>"
)
ROBOTS = (
    b"User-agent: corpuscore\nCrawl-delay: 1.5\nDisallow: /a*b$\nAllow: http://a.test/%7e?x\n"
    b"Request-rate: 1/5s 0400-0845\nVisit-time: 0400-0845\nSitemap: http://a.test/s.xml\n"
)
COPY = "https://archive.test/web/20150630120000/" + URL
HEADERS = {
    "Location": COPY + "&y",
    "Content-Location": COPY,
    "Retry-After": "Tue, 30 Jun 2015 12:00:00 GMT",
    "Memento-Datetime": "Tue, 30 Jun 2015 12:00:00 +0100",
    "Link": f'<{URL}>; rel="original", <{COPY}>; rel="first memento"',
    "Set-Cookie": "a=b; Path=/",
}


def damaged_answer(chance, body):
    headers = [
        (name, mutated(value.encode(), chance).decode(errors="replace") if damage else value)
        for name, value in HEADERS.items()
        if (damage := chance.randrange(4)) < 3
    ]
    status, encoding = chance.choice((200, 200, 301, 503)), chance.choice(("utf-8", "cp1252"))
    headers.append(("Content-Type", f"text/html; charset={encoding}"))
    return Answer(status, headers, mutated(body, chance), 0)


def check(record):
    assert decode_records(frame([record])[4:]) == [record]
    for lru in filter(None, [*record.links, record.redirects_to, record.refreshes_to]):
        assert url_to_lru(lru_to_url(lru)) == lru
        assert same_page_key(lru) and host_id(lru) and PatternCounts(10).tier(lru, 0) == 0
    if record.location:
        assert url_to_lru(record.location) == record.redirects_to


def each_round(attempt):
    async def run():
        for seed in range(ROUNDS):
            try:
                await attempt(random.Random(seed))
            except Exception as error:
                error.add_note(f"seed {seed}")
                raise

    asyncio.run(run())


@pytest.mark.parametrize(
    ("want", "body"),
    [(Want.PAGE, PAGE), (Want.SITEMAP, SITEMAP), (Want.SITEMAP, gzip.compress(SITEMAP, mtime=0))],
    ids=["page", "sitemap", "gzip"],
)
def test_pages_redirects_and_sitemaps(want, body):
    async def attempt(chance):
        check(await make_record(Task(URL, want), damaged_answer(chance, body)))

    each_round(attempt)


def test_robots_txt():
    async def attempt(chance):
        rules = await robots.read(Record(status=200, body=mutated(ROBOTS, chance)), "agent/1")
        assert 0 <= rules.crawl_delay < float("inf")
        assert all(isinstance(url, str) for url in rules.sitemaps)
        await rules.refusal("http://a.test/a[%zz/b?c")

    each_round(attempt)


def test_an_archives_answers():
    async def attempt(chance):
        class Web:
            async def fetch(self, task, headers):
                return damaged_answer(chance, f'<a href="{COPY}">'.encode())

        date = "2015-06-30T00:00:00Z"
        options = FetchOptions("", 0, archive="https://archive.test/web/", archive_date=date)
        try:
            answer = await Archive(Web(), options).fetch(Task(URL))
        except FetchFailed:
            return
        check(await make_record(Task(URL), answer))

    each_round(attempt)


@pytest.mark.parametrize("form", ["%a, %d %b %Y %H:%M:%S -0000", "%a %b %d %H:%M:%S %Y"])
def test_a_retry_date_without_a_zone_is_in_utc_wherever_the_crawler_runs(form):
    headers = [("Retry-After", time.strftime(form, time.gmtime(time.time() + 7200)))]
    try:
        with patch.dict(os.environ, TZ="JST-9"):
            time.tzset()
            record = asyncio.run(make_record(Task(URL), Answer(503, headers, b"", 0)))
    finally:
        time.tzset()
    assert 7000 < record.retry_after <= 7200
