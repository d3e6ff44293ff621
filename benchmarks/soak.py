"""Many crawls, many people curating, and kill -9 at random: is anything lost, does memory grow?

Meanwhile a researcher peeks, runs waves, discards crawls and erases sites, and checks each.
The server is killed only in the first half, so that the second shows how its memory goes, and
once more at the end.
"""

import argparse
import random
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.made_up import playing
from corpuscore.client import Client
from corpuscore.demo.pages import page_html
from corpuscore.demo.proxy import answer
from corpuscore.demo.web import SECTIONS, MadeUpWeb
from corpuscore.errors import Conflict, LimitExceeded, NotFound, Unavailable
from corpuscore.jobs import INTERRUPTED
from corpuscore.shapes.crawls import ACTIVE_STATES
from corpuscore.shapes.entities import STATUSES
from tests.support.servers import ServerProcess, run_cli, write_config

WEB = MadeUpWeb(sites=20_000, articles=3000, links_per_page=60)
SITES_A_STUDY = 3
PATIENCE_SECONDS = 300
PEEK_TRIES = 5  # a kill loses the peeks that are under way


class Retrying:
    """A client that makes a call again if a kill cuts it off, so each must be safe to repeat."""

    def __init__(self, server, token):
        self.server, self.token = server, token

    def __call__(self, call):
        # Only the pauses count: a search may rightly wait for the text from one kill to the next.
        pauses_left = 2 * PATIENCE_SECONDS
        while True:
            try:
                with Client(self.server.url, token=self.token) as client:
                    return call(client)
            except (Unavailable, LimitExceeded):  # a killed worker looks like a crashed parser
                if not (pauses_left := pauses_left - 1):
                    raise
                time.sleep(0.5)

    def __getattr__(self, method):
        return lambda *given, **named: self(lambda client: getattr(client, method)(*given, **named))


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(1)
    return result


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
        client = Retrying(self.server, self.token)
        tag = client.get_entity_details(self.home).tags.get("n", [None])[0]
        names = [child.name.split("/")[1] for child in client.get_children(self.home)]
        found = (tag, frozenset(self.home + name for name in names))
        matching = [states for states in possible if states[-1] == found]
        if not matching:
            raise AssertionError(f"{self.home} is {found}, not {possible[0][-1]}")
        self.states = matching[0]


class Researcher:
    """Studies a few new sites at a time: peeks, two waves, two discarded crawls and an erasure."""

    def __init__(self, server):
        self.server, self.client = server, Retrying(server, server.token)
        # The other crawls take sites from the first on. Some sites refuse, or have moved.
        self.sites = filter(is_crawlable, map(WEB.site, reversed(range(WEB.sites))))
        self.erased = []  # each site, with the waves that saw it and the URLs that it had
        self.erasure_answered = threading.Event()
        self.counts = Counter()

    def work(self, stop):
        while not stop.wait(5):
            sites = list(islice(self.sites, SITES_A_STUDY))
            for site in sites:
                self.peek(site)
            waves = [f"{sites[0].name} {when}" for when in ("before", "after")]
            for wave in waves:
                self.run_wave(wave, sites)
            self.compare(waves)
            self.discard(sites[0], waves)
            self.erase(sites[1], waves)
            assert self.fetched(sites[2]), f"{sites[2].home} lost its pages with its neighbours"
            self.verify(partial=True)

    def fetched(self, site, wave=None):
        return {page.url for page in self.client.get_pages(site.home, crawled=True, wave=wave)}

    def peek_of(self, site):
        (prospect,) = self.client.get_prospects(0, list(STATUSES), site.host, partial=True)
        return prospect.peek

    def peek(self, site):
        lru = self.client.get_web_entity(site.home).lru
        for _ in range(PEEK_TRIES):
            self.client.peek(lru)
            wait_for(f"a peek at {site.home}", lambda: not self.client.peek([]))
            if (peek := self.peek_of(site)) and not peek.error:
                break
            self.counts["peeks asked again"] += 1
        assert peek and site.name in (peek.title or ""), f"the peek at {site.home} is {peek}"
        assert not self.fetched(site), f"the peek at {site.home} stored a page"
        self.counts["peeks"] += 1

    def run_wave(self, name, sites):
        def find(client):
            return next((wave for wave in client.get_waves() if wave.name == name), None)

        homes = [site.home for site in sites]
        self.client(lambda client: find(client) or client.start_wave(name, homes, max_pages=5))
        wait_for(f"the wave {name}", lambda: self.client(find).finished_at)
        wave, held = self.client(find), [len(self.fetched(site, name)) for site in sites]
        assert (wave.state, wave.errors, wave.pages) == ("finished", 0, sum(held)), (wave, held)
        assert held == [5] * len(sites), (wave, held)
        self.counts["waves"] += 1

    def compare(self, waves):
        pages = self.client.compare_waves(*waves).pages
        assert not (pages.added or pages.removed or pages.changed), f"no page differs: {pages}"
        self.counts["comparisons"] += 1

    def discard(self, site, waves):
        """Discard the site's later crawl, which leaves what the earlier saw, and then that too."""
        crawls = {crawl.wave: crawl.id for crawl in self.client.get_crawl_details(lru=site.home)}
        for wave, left in ((waves[1], self.fetched(site, waves[0])), (waves[0], set())):
            self.client.discard_crawl(crawls[wave])
            found = self.fetched(site), self.fetched(site, wave)
            assert found == (left, set()), f"after discarding, {site.home} has {found}"
            self.counts["crawls discarded"] += 1

    def erase(self, site, waves):
        """Erase a site while it is being crawled, once search is known to find it."""
        self.client.crawl(site.home, depth=20)
        assert not self.client.add_pages([marked_page(site)]).refused
        assert self.client.search(marker(site)).total == 1, f"search misses {site.home}"
        assert self.client.search("the", wave=waves[0], lrus=[site.home]).total
        self.erased.append((site, waves, self.fetched(site)))
        first = self.client.erase_web_entity(site.home).id
        self.erasure_answered.set()

        def ended_jobs():
            jobs = [job for job in self.client.get_jobs(kind="erase") if job.id >= first]
            return all(job.state != "running" for job in jobs) and jobs

        jobs = wait_for(f"the erasure of {site.home}", ended_jobs)
        assert all(job.state == "finished" or job.reason == INTERRUPTED for job in jobs), jobs
        for wave in waves:
            hits = self.client.search("the", wave=wave, lrus=[site.home]).hits
            assert not hits, f"{site.home} is erased, and its wave has {hits}"
        assert self.client.add_pages([marked_page(site)]).refused == 1
        self.counts["erasures"] += 1
        self.counts["erasures cut off"] += jobs[-1].state != "finished"

    def verify(self, partial):
        """Check that nothing is left, or has come back, of any site erased so far."""
        client = self.client
        for site, waves, urls in self.erased:
            entity, crawls = client.get_entity_details(site.home), client.get_crawls(lru=site.home)
            assert (entity.erased, entity.status, entity.outdegree) == (True, "OUT", 0), entity
            left = {
                "pages": [url for wave in (None, *waves) for url in self.fetched(site, wave)],
                "texts": [url for url in urls if self.has_text(url)],
                "hits": client.search("the", lrus=[site.home], partial=partial).hits,
                "hits anywhere": client.search(marker(site), partial=partial).hits,
                "peek": self.peek_of(site),
                "crawls": [crawl for crawl in crawls if crawl.state in ACTIVE_STATES],
            }
            assert not any(left.values()), f"{site.home} is erased, and has {left}"

    def has_text(self, url):
        with suppress(NotFound):
            self.client.get_text(url)
            return True
        return False


def is_crawlable(site):
    robots = answer(WEB, site.home + "robots.txt")[2]
    return answer(WEB, site.home)[0] == 200 and "Disallow: /\n" not in robots


def marker(site):
    """A word that only the site's marked page has."""
    return f"marker{site.number}"


def marked_page(site):
    html = page_html(WEB, site, site.pages - 1).replace(".</p>\n", f" {marker(site)}.</p>\n")
    return {"url": site.home + "unlinked", "html": html}


def keep_crawling(client, sites, wanted):
    others = (crawl for crawl in client.get_crawl_details() if not crawl.wave)
    if (missing := wanted - sum(crawl.state in ACTIVE_STATES for crawl in others)) > 0:
        homes = [client.get_web_entity(WEB.site(next(sites)).home).lru for _ in range(missing)]
        client.crawl(homes, depth=20)


def pause_crawls(client):
    for crawl in client.get_crawl_details():
        if crawl.state == "running" and not crawl.wave:
            with suppress(Conflict):  # it has just ended
                client.pause_crawl(crawl.id)


def kill_something(server, rng, may_kill_server):
    workers = []
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):  # it has just ended, or was killed before
            if "resource_tracker" not in " ".join(child.cmdline()):
                workers.append(child)
    if may_kill_server and (rng.random() < 0.5 or not workers):
        server.kill()
        server.start()
        return "servers killed"
    with suppress(psutil.NoSuchProcess, IndexError):
        rng.choice(workers).kill()
        return "workers killed"
    return "kills that found no worker"


def megabytes(server):
    main = psutil.Process(server.process.pid)
    others = 0
    for child in main.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            others += child.memory_info().rss
    return main.memory_info().rss >> 20, others >> 20


def soak(server, options):
    rng, sites = random.Random(1), iter(range(WEB.sites))
    stop, counts = threading.Event(), Counter()
    keep_crawling(server.client, sites, options.crawls)
    curators = [Curator(server, number) for number in range(options.clients)]
    researcher, started = Researcher(server), time.monotonic()
    with ThreadPoolExecutor(len(curators) + 1) as pool:
        working = [pool.submit(each.work, stop) for each in (*curators, researcher)]
        try:
            for minute in range(1, options.minutes + 1):
                for _ in range(2):
                    # Erasures are short, so a kill comes early to fall within one.
                    researcher.erasure_answered.clear()
                    researcher.erasure_answered.wait(rng.uniform(5, 22))
                    counts[kill_something(server, rng, minute <= options.minutes / 2)] += 1
                    keep_crawling(server.client, sites, options.crawls)
                time.sleep(max(0, started + 60 * minute - time.monotonic()))
                size, (own, others) = server.client.get_summary(), megabytes(server)
                print(
                    f"minute {minute:2}: {size.crawled_pages:9,} pages fetched,"
                    f" server {own} MB, its workers {others} MB",
                    flush=True,
                )
                if any(future.done() for future in working):  # it has found a fault
                    break
        finally:
            stop.set()
            pause_crawls(server.client)  # on two cores they outrun the text, which checks wait for
    for future in working:
        future.result()
    server.kill()
    server.start()
    counts["servers killed"] += 1
    for curator in curators:
        curator.verify([curator.states])
        counts.update(curator.counts)
    researcher.verify(partial=False)
    counts.update(researcher.counts)
    print(", ".join(f"{count:,} {name}" for name, count in counts.items()) + ".")
    print("No write was lost, and nothing erased came back.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--crawls", type=int, default=200)
    parser.add_argument("--clients", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, playing(WEB) as proxy:
        crawl = {"proxy": proxy, "delay": 1.0, "max_crawlers": options.crawls + SITES_A_STUDY}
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
