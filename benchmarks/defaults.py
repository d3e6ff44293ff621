"""Crawling and cleaning real pages, with text on, as by default.

    python -m benchmarks.defaults FILE...     gzipped JSON Lines, each line with an `html`

The peers store nothing. The CPU of all our processes is counted, until the last page is indexed.
"""

import argparse
import asyncio
import math
import time

import crawlberg
import trafilatura

from benchmarks import crawl
from benchmarks.crawl import Rate, compare, row
from benchmarks.crawl_web import DOCUMENTATION, REAL_PAGES_PER_SITE, read_real_pages


def with_crawlberg(address: str) -> Rate:
    own_server = crawlberg.SsrfPolicy(deny_private=False)
    config = crawlberg.CrawlConfig(
        max_depth=100, max_pages=100_000, stay_on_domain=True, rate_limit_ms=0, ssrf=own_server
    )
    cpu, started = time.process_time(), time.monotonic()
    result = asyncio.run(crawlberg.crawl(crawlberg.create_engine(config), address + "/"))
    pages = sum(page.status_code == 200 and page.markdown is not None for page in result.pages)
    return Rate(pages, time.process_time() - cpu, time.monotonic() - started)


def cleaning_over_http(proxy: str, pages: list[str]) -> None:
    with crawl.server(proxy, delay=0) as (client, process):
        for html in pages[:4]:  # which starts the workers
            client.clean_html(html)
        cpu, started = crawl.cpu_seconds(process), time.monotonic()
        for html in pages:
            client.clean_html(html)
        mine = Rate(len(pages), crawl.cpu_seconds(process) - cpu, time.monotonic() - started)
    cpu, started = time.process_time(), time.monotonic()
    for html in pages:
        trafilatura.extract(html)
    theirs = Rate(len(pages), time.process_time() - cpu, time.monotonic() - started)
    compare("cleanHtml; trafilatura", mine, theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    files = parser.parse_args().files
    pages = [page.decode() for page in read_real_pages(files)]
    sites = [f"http://real{n}.test/" for n in range(math.ceil(len(pages) / REAL_PAGES_PER_SITE))]
    row("Work; peer", "corpuscore", "Peer", "Ratio")
    row("---", "---", "---", "---")
    with crawl.made_up_web(*files) as proxy:
        mine = crawl.ours(proxy, sites, 1000, text=True, depth=1)
        # Not by the clock: ours also asks shorteners about these pages' links, at one a second.
        theirs = crawl.peer(proxy, [*sites, "--text"], 0)
        compare("real pages; Scrapy, trafilatura", mine, theirs, by_clock=False)
        if DOCUMENTATION["python"].exists():
            mine = crawl.ours(proxy, ["http://python.test/"], 100_000, text=True)
            compare("Python's documentation; crawlberg", mine, with_crawlberg(proxy))
        cleaning_over_http(proxy, pages)


if __name__ == "__main__":
    main()
