"""Every API method, timed during a crawl of 200 web entities whose text is being cleaned.

All the while a bystander sets statuses, which shows whether a call holds other people up.
"""

import argparse
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from itertools import count
from pathlib import Path

import msgspec

from benchmarks.calls_script import Script
from benchmarks.made_up import calls, large_web, playing
from corpuscore.api.registry import all_methods
from corpuscore.client import Client
from tests.support.servers import ServerProcess, wait_until, write_config

CRAWLS = 200


class Bystander(threading.Thread):
    def __init__(self, client, lru):
        super().__init__(daemon=True)
        self.client, self.lru = client, lru
        self.calls = []  # when each started and ended
        self.stop = threading.Event()

    def run(self):
        for turn in count():
            started = time.perf_counter()
            self.client.set_status(self.lru, ("IN", "UNDECIDED")[turn % 2])
            self.calls.append((started, time.perf_counter()))
            if self.stop.wait(0.1):
                return

    def longest_wait(self, spans):
        waits = (
            end - start
            for start, end in self.calls
            if any(start < until and since < end for since, until in spans)
        )
        return max(waits, default=0)


class Stopwatch:
    def __init__(self, client):
        self.client = client
        self.spans = defaultdict(list)

    def __call__(self, case, /, *positional, **named):
        """A case is a method's name, and after a comma, what is special about the call."""
        assert not (positional and named)
        started = time.perf_counter()
        try:
            answer = self.client.call_for_json(case.partition(",")[0], positional or named)
        finally:
            self.spans[case].append((started, time.perf_counter()))
        # Decoding a large answer would keep the bystander's thread waiting.
        return msgspec.json.decode(answer) if len(answer) < 2 << 20 else None


def prepare(client, web, pages):
    """Fill the corpus unless it is full, take in what was fetched, and crawl the largest sites."""
    if not client.get_summary().crawled_pages:
        for batch in calls(web.crawled(pages)):
            client.add_pages(batch)
    if not client.count_web_entities("IN"):
        fetched = client.get_web_entities(sort="-crawled_pages", limit=pages // 100)
        client.set_statuses([entity.lru for entity in fetched], "IN")
        client.tag_web_entities([entity.lru for entity in fetched[::2]], {"kind": "news"})
    largest = sorted(map(web.site, range(10, 2000)), key=lambda site: -site.articles)[:CRAWLS]
    client.crawl([client.get_web_entity(site.home).lru for site in largest], depth=20)
    wait_until(lambda: client.get_text_status().cleaned > 2 * CRAWLS, 300)
    return largest


def fetched_so_far(client):
    return sum(crawl.pages for crawl in client.get_crawls())


def measure(server, web, options):
    client = server.client
    crawling = prepare(client, web, options.pages)
    print(client.get_summary())
    secret = client.create_token(f"bystander-{time.time_ns()}", write=["default"]).secret
    own = client.get_web_entity(web.site(9).home).lru
    bystander = Bystander(Client(server.url, token=secret), own)
    watch = Stopwatch(client)
    script = Script(watch, client, web, crawling, own)
    before, started = fetched_so_far(client), time.perf_counter()
    bystander.start()
    for _ in range(options.rounds):
        script.everyday()
    rate = (fetched_so_far(client) - before) / (time.perf_counter() - started)
    print(f"During the everyday calls, the crawls stored {rate:.0f} pages a second.")
    report("Everyday", everyday := list(watch.spans), watch, bystander)
    if not options.everyday:
        for _ in range(max(1, options.rounds // 10)):
            script.occasional()
        script.once()
    bystander.stop.set()
    bystander.join()
    for crawl in client.get_crawls("running"):
        client.cancel_crawl(crawl.id)
    if options.everyday:
        return
    report("Occasional", [case for case in watch.spans if case not in everyday], watch, bystander)
    timed = {case.partition(",")[0] for case in watch.spans}
    if untimed := sorted({method.name for method in all_methods()} - timed):
        raise SystemExit(f"Not timed: {', '.join(untimed)}")


def report(title, cases, watch, bystander):
    print(f"\n{title + ', in ms':62}{'median':>8}{'worst':>8}{'bystander':>11}")
    seconds = {case: [end - start for start, end in watch.spans[case]] for case in cases}
    for case in sorted(cases, key=lambda case: -statistics.median(seconds[case])):
        waited = bystander.longest_wait(watch.spans[case])
        figures = statistics.median(seconds[case]), max(seconds[case]), waited
        print("{:62}{:8.0f}{:8.0f}{:11.0f}".format(case, *(1000 * each for each in figures)))
    pooled = sorted(each for case in cases for each in seconds[case])
    median, p99 = (1000 * pooled[int(len(pooled) * share)] for share in (0.5, 0.99))
    print(f"All {len(pooled):,} calls: median {median:.0f} ms, 99th percentile {p99:.0f} ms.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200_000, help="of about 57 links each")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--everyday", action="store_true", help="time only the everyday calls")
    parser.add_argument("--keep", type=Path, help="a folder for the corpus, to use it again")
    options = parser.parse_args()
    web = large_web()
    with tempfile.TemporaryDirectory() as folder, playing(web) as proxy:
        config = write_config(
            options.keep or Path(folder),
            server={"token": "t"},
            crawl={"proxy": proxy, "delay": 1.0, "max_crawlers": CRAWLS + 10},
            text={"auto": True},
        )
        with ServerProcess(config, "t") as server:
            measure(server, web, options)


if __name__ == "__main__":
    main()
