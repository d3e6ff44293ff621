"""Many crawls, many people curating, and kill -9 at random: is anything lost, does memory grow?

The server is killed only in the first half, so that the second shows how its memory goes.
"""

import argparse
import random
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.made_up import playing
from corpuscore.client import Client
from corpuscore.demo.web import SECTIONS, MadeUpWeb
from corpuscore.errors import Unavailable
from tests.support.servers import ServerProcess, run_cli, write_config

WEB = MadeUpWeb(sites=20_000, articles=3000, links_per_page=60)


class Curator:
    """Changes one site, and knows after each answer what that site must look like."""

    def __init__(self, server, number):
        self.server, self.rng = server, random.Random(number)
        self.home = WEB.site(number).home
        self.token = server.client.create_token(f"curator-{number}", write=["default"]).secret
        self.states = [(None, frozenset())]  # its tag and its folders, after each standing step
        self.counts = Counter()

    def work(self, stop):
        while not stop.wait(self.rng.expovariate(0.5)):
            attempted = self.states
            try:
                with Client(self.server.url, token=self.token) as client:
                    attempted, call = self.choose(client)
                    call()
                self.states = attempted
                self.counts["writes answered"] += 1
                self.verify([self.states])
            except Unavailable:
                self.counts["calls cut off"] += 1
                self.verify([self.states, attempted])

    def choose(self, client):
        tag, folders = self.states[-1]
        folder, draw = self.home + self.rng.choice(SECTIONS), self.rng.random()
        if draw < 0.15 and len(self.states) > 1:
            return self.states[:-1], client.undo
        if draw > 0.25:
            tag = str(self.rng.random())
            return [*self.states, (tag, folders)], lambda: client.set_tags(self.home, {"n": tag})
        states = [*self.states, (tag, folders ^ {folder})]
        if folder in folders:
            return states, lambda: client.delete_web_entity(folder)
        return states, lambda: client.declare_web_entity(folder)

    def verify(self, possible):
        while True:
            try:
                with Client(self.server.url, token=self.token) as client:
                    tag = client.get_entity_details(self.home).tags.get("n", [None])[0]
                    names = [child.name.split("/")[1] for child in client.get_children(self.home)]
                break
            except Unavailable:
                time.sleep(0.5)
        found = (tag, frozenset(self.home + name for name in names))
        matching = [states for states in possible if states[-1] == found]
        if not matching:
            raise AssertionError(f"{self.home} is {found}, not {possible[0][-1]}")
        self.states = matching[0]


def keep_crawling(client, sites, wanted):
    if (missing := wanted - client.monitor_crawl()) > 0:
        homes = [client.get_web_entity(WEB.site(next(sites)).home).lru for _ in range(missing)]
        client.crawl(homes, depth=20)


def kill_something(server, rng, may_kill_server):
    children = psutil.Process(server.process.pid).children()
    workers = [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]
    if may_kill_server and (rng.random() < 0.5 or not workers):
        server.kill()
        server.start()
        return "servers killed"
    with suppress(psutil.NoSuchProcess):
        rng.choice(workers).kill()
    return "workers killed"


def megabytes(server):
    main = psutil.Process(server.process.pid)
    others = 0
    for child in main.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            others += child.memory_info().rss
    return main.memory_info().rss >> 20, others >> 20


def soak(server, options):
    rng, sites, stop, counts = (
        random.Random(1),
        iter(range(WEB.sites)),
        threading.Event(),
        Counter(),
    )
    keep_crawling(server.client, sites, options.crawls)
    curators = [Curator(server, number) for number in range(options.clients)]
    started = time.monotonic()
    with ThreadPoolExecutor(len(curators)) as pool:
        working = [pool.submit(curator.work, stop) for curator in curators]
        try:
            for minute in range(1, options.minutes + 1):
                for _ in range(2):
                    time.sleep(rng.uniform(5, 22))
                    counts[kill_something(server, rng, minute <= options.minutes / 2)] += 1
                    keep_crawling(server.client, sites, options.crawls)
                time.sleep(max(0, started + 60 * minute - time.monotonic()))
                size, (own, others) = server.client.get_summary(), megabytes(server)
                print(
                    f"minute {minute:2}: {size.crawled_pages:9,} pages fetched,"
                    f" server {own} MB, its workers {others} MB",
                    flush=True,
                )
        finally:
            stop.set()
    for future, curator in zip(working, curators, strict=True):
        future.result()
        curator.verify([curator.states])
        counts += curator.counts
    print(", ".join(f"{count:,} {name}" for name, count in counts.items()) + "; no write lost.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--crawls", type=int, default=200)
    parser.add_argument("--clients", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, playing(WEB) as proxy:
        crawl = {"proxy": proxy, "delay": 1.0, "max_crawlers": options.crawls}
        config = write_config(Path(folder), server={"token": "t"}, crawl=crawl, text={"auto": True})
        with ServerProcess(config, "t") as server:
            try:
                soak(server, options)
            finally:
                faults = server.log.read_text().partition("Traceback")[2]
                print(f"The log has a fault:{faults[:4000]}" if faults else "The log has no fault.")
            check = run_cli("check", "--config", config)
    print(check.stdout + check.stderr, end="")
    raise SystemExit(check.returncode or bool(faults))


if __name__ == "__main__":
    main()
