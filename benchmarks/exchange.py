"""Imports and exports, end to end over HTTP: `python -m benchmarks.exchange`.

Memory is how far the server's resident size rose above what it was when the transfer began.
"""

import argparse
import os
import random
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from corpuscore.demo.web import MadeUpWeb
from corpuscore.lru import url_to_lru
from corpuscore.memory import Memory
from corpuscore.memory.fetches import replace_links
from corpuscore.memory.indexing import ensure_pages
from tests.support.exchange import html, warc_of
from tests.support.servers import ServerProcess, write_config

LINKS_PER_PAGE = 60
PAGES_PER_SITE = 20


def measure(server: ServerProcess, label: str, work: Callable[[], object]) -> None:
    process = psutil.Process(server.process.pid)
    peak = before = process.memory_info().rss
    done = threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    (watcher := threading.Thread(target=watch)).start()
    started, cpu = time.perf_counter(), sum(process.cpu_times()[:4])
    try:
        result = work()
    finally:
        done.set()
        watcher.join()
    seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:4]) - cpu
    outcome = f"{result / 1e6:,.0f} MB" if isinstance(result, int) else result
    print(
        f"{label:<44}{seconds:>8.1f}{cpu:>8.1f}{(peak - before) / 1e6:>8.0f}  {outcome}", flush=True
    )


def url_list(rows: int, sites: int) -> bytes:
    chance = random.Random(1)
    endings = ("org", "com", "fr", "co.uk")
    hosts = [f"www.site{n}x{chance.getrandbits(16)}.{chance.choice(endings)}" for n in range(sites)]
    chance.shuffle(hosts)
    lines = (
        f"https://{hosts[n % sites]}/page/{n},Site {n % sites},k{n % 7}\n" for n in range(rows)
    )
    return ("url,name,kind\n" + "".join(lines)).encode()


def archive(pages: int) -> bytes:
    web, filler = MadeUpWeb(sites=pages, links_per_page=LINKS_PER_PAGE), "<p>Some text.</p>" * 2000
    return warc_of(*((url, html(*links) + filler) for url, links in web.crawled(pages)))


def fill(folder: Path, links: int) -> None:
    """Write links straight into a corpus, which takes a fraction of the time of sending them.

    A fifth of them leave their site, for pages drawn at random: the worst case for an export.
    """
    chance, pages = np.random.default_rng(1), links // 10
    memory = Memory(folder)
    for start in range(0, pages, 50_000):
        numbers = range(start, min(pages, start + 50_000))
        urls = (f"https://site{n // PAGES_PER_SITE}.test/2024/05/article-{n}" for n in numbers)
        with memory.indexing() as writer:
            ensure_pages(writer, list(map(url_to_lru, urls)))
    sources = np.linspace(1, pages, -(-links // LINKS_PER_PAGE), dtype=int)
    for some in np.array_split(sources, len(sources) // 10_000 + 1):
        near = (some[:, None] + np.arange(1, LINKS_PER_PAGE * 4 // 5 + 1)) % pages + 1
        far = chance.integers(1, pages + 1, (len(some), LINKS_PER_PAGE // 5))
        targets = map(np.unique, np.hstack([near, far]))
        with memory.indexing() as writer:
            replace_links(
                writer, {i: (1e9, t) for i, t in zip(some.tolist(), targets, strict=True)}
            )
    memory.close()


def imports(server: ServerProcess, urls: int, pages: int) -> None:
    for name, label, data in [
        ("few", f"import {urls:,} URLs of {urls // 10:,} sites", url_list(urls, urls // 10)),
        ("many", f"import {urls:,} URLs of {urls:,} sites", url_list(urls, urls)),
        ("many", "the same again", url_list(urls, urls)),
        ("warc", f"import a WARC of {pages:,} pages", archive(pages)),
    ]:
        if name not in [corpus.name for corpus in server.client.get_corpora()]:
            server.client.create_corpus(name)
        client = server.client.for_corpus(name)
        measure(server, label, lambda: client.import_file(data).summary.partition(": ")[2])  # noqa: B023


def exports(server: ServerProcess, formats: list[str]) -> None:
    client = server.client
    summary = client.get_summary()
    print(f"{summary.page_links:,} links, {summary.pages:,} pages, {summary.entity_links:,} edges:")
    for name in formats:
        what, format = name.split(".")
        measure(server, f"export {name}", partial(client.export, what, os.devnull, format=format))
    measure(server, "backup", partial(client.backup, os.devnull))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--urls", type=int, default=100_000, help="0 for no imports")
    parser.add_argument("--pages", type=int, default=2000, help="in the WARC")
    parser.add_argument("--links", type=int, default=10_000_000, help="0 for no exports")
    parser.add_argument(
        "--exports", nargs="+", default=["links.csv", "network.gexf", "entities.csv"]
    )
    options = parser.parse_args()
    print(f"{'':<44}{'seconds':>8}{'CPU':>8}{'+MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        if options.urls:
            with ServerProcess(write_config(Path(folder, "in"))) as server:
                imports(server, options.urls, options.pages)
        if options.links:
            fill(Path(folder, "out/corpora/default"), options.links)
            with ServerProcess(write_config(Path(folder, "out"))) as server:
                exports(server, options.exports)


if __name__ == "__main__":
    main()
