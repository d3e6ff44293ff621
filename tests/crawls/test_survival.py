"""Crawls of a real server process: killed, stopped, and short of disk."""

import random
import resource
import time
from collections import Counter

import psutil
import pytest

from corpuscore.errors import StorageError
from tests.support.crawling import crawl, start, wait
from tests.support.servers import wait_until
from tests.support.web import Reply, html, redirect

SITES = [f"http://survivor{n}.test" for n in range(3)]
PAGES_PER_SITE = 130
DEPTH = 5
# For each site, the requests of half a second: the batch being gathered and the one being stored.
IN_FLIGHT = 3 * 25


@pytest.fixture
def sites(web):
    generator = random.Random(4)
    urls = [f"{site}/{n or ''}" for site in SITES for n in range(PAGES_PER_SITE)]
    for url in urls:
        own = [other for other in urls if other.startswith(url[:17])]
        links = generator.sample(own, 4) + generator.sample(urls, 2)
        if url[-1] == "7":
            web.add(url, redirect(links[0]))
        else:
            text = generator.randbytes(4000).hex()
            web.add(url, Reply(body=html(*links, text=text), delay=0.02))
    return SITES


def start_all(client):
    return [start(client, site, depth=DEPTH) for site in SITES]


def outcome(client):
    wait(client)
    fields = ("url", "crawled", "http_status", "depth", "redirects_to", "error")
    return {
        "pages": [[p[name] for name in fields] for s in SITES for p in client.call("getPages", s)],
        "links": [client.call("getLinksTo", site) for site in SITES],
        "crawls": [(c["state"], c["reason"], c["pages"]) for c in client.call("getCrawls")],
        "discrepancies": client.call("checkCorpus"),
    }


@pytest.fixture
def undisturbed(web, sites, new_corpus, _outcomes={}):  # noqa: B006
    if not _outcomes:
        start_all(client := new_corpus())
        _outcomes.update(outcome(client))
        assert sum(page[1] for page in _outcomes["pages"]) > 250
        web.requests.clear()
    return _outcomes


def are_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


def test_killing_workers_and_the_server_changes_nothing(web, undisturbed, serve_process):
    server = serve_process(crawl={"proxy": web.proxy})
    generator, seen = random.Random(1), []
    start_all(server.client)
    for victim in ["worker", "server", "worker", "server"]:
        moment = len(web.fetched()) + generator.randint(10, 50)
        wait_until(lambda moment=moment: len(web.fetched()) >= moment)
        time.sleep(generator.random() * 0.05)
        assert server.client.call("monitorCrawl")
        children = psutil.Process(server.process.pid).children(recursive=True)
        seen.extend(children)
        if victim == "worker":
            next(child for child in children if child.cmdline()[-1:] == ["crawler"]).kill()
        else:
            server.kill()
            wait_until(lambda: are_gone(seen), seconds=20)
            server.start()
    assert outcome(server.client) == undisturbed
    repeats = sum(count - 1 for count in Counter(web.fetched()).values())
    assert repeats <= 2 * IN_FLIGHT + 2 * len(SITES)
    seen.extend(psutil.Process(server.process.pid).children(recursive=True))
    assert server.stop() == 0
    wait_until(lambda: are_gone(seen), seconds=20)
    assert "Traceback" not in server.log.read_text()


def test_a_clean_stop_loses_only_the_requests_under_way(web, undisturbed, serve_process):
    server = serve_process(crawl={"proxy": web.proxy})
    paused, *_ = start_all(server.client)
    wait_until(lambda: len(web.fetched()) > 60)
    server.client.call("pauseCrawl", paused)
    with server.client.request("GET", "/events"):
        assert server.stop() == 0
    server.start()
    wait_until(lambda: server.client.call("monitorCrawl") == 1)
    assert server.client.call("getCrawls")[0]["state"] == "paused"
    server.client.call("resumeCrawl", paused)
    assert outcome(server.client) == undisturbed
    assert len(web.fetched()) - len(set(web.fetched())) <= 2 * len(SITES)
    assert "Traceback" not in server.log.read_text()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_disk_that_fills_stops_crawls_and_harms_nothing(web, undisturbed, serve_process):
    server = serve_process(crawl={"proxy": web.proxy})
    client, limit = server.client, resource.RLIMIT_FSIZE
    ids = start_all(client)
    wait_until(lambda: len(web.fetched()) > 60)
    room = resource.prlimit(server.process.pid, limit, (20_000, resource.RLIM_INFINITY))
    wait(client)
    for stopped in client.call("getCrawls"):
        assert (stopped["state"], "disk is full" in stopped["reason"]) == ("failed", True)
    with pytest.raises(StorageError):
        client.call("resumeCrawl", ids[0])
    resource.prlimit(server.process.pid, limit, room)
    for crawl_id in ids:
        client.call("resumeCrawl", crawl_id)
    assert outcome(client) == undisturbed


def test_crawls_stop_before_the_disk_is_quite_full(corpus, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: (10**12, 10**12, 5 * 10**7))
    assert "only 50 MB are free" in crawl(corpus, "http://roomless.test/")["reason"]
    wait_until(lambda: corpus.call("getWebEntities")[0]["crawl_state"] == "failed")
