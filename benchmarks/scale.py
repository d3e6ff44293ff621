"""One large corpus: the rate of indexing as it grows, everyday calls meanwhile, a split, memory."""

import argparse
import json
import multiprocessing
import random
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from benchmarks.made_up import (
    PAGES_PER_CALL,
    calls,
    encoded_call,
    fresh_server,
    large_web,
    place_links,
    timed,
)
from corpuscore.client import Client


def fill(server, web, total):
    """Index the pages, and print the rate over the first and the last tenth."""
    client, seconds = server.client, []
    with ThreadPoolExecutor(1) as sender:  # the next call is made up while this one is answered
        for batch in calls(web.crawled(total)):
            call = encoded_call(client, batch)
            if seconds:
                seconds[-1].result()
            seconds.append(sender.submit(timed, call))
    seconds = [each.result() for each in seconds]
    tenth = max(1, len(seconds) // 10)
    first, last = (tenth * PAGES_PER_CALL / sum(s) for s in (seconds[:tenth], seconds[-tenth:]))
    print(f"Indexing took {sum(seconds):.0f} s, in {peak_megabytes(server.process.pid)} MB.")
    print(f"Pages a second: {first:.0f} at first, {last:.0f} at last ({last / first:.0%}).")
    server.stop()
    place_links(server.directory / "default")
    server.start()


def more_pages(web, count):
    """New pages of sites of any size, also for a corpus that has had some before."""
    rng = random.Random()
    for site in map(web.site, rng.choices(rng.sample(range(web.sites), 200), k=count)):
        yield f"{site.home}more/{rng.getrandbits(48):x}", web.links(site, rng.getrandbits(30))


def keep_adding(url, batches, stop, added):
    client = Client(url)
    for call in [encoded_call(client, batch) for batch in batches]:
        call()
        added.value += PAGES_PER_CALL
        if stop.is_set():
            return


def everyday_calls(client, web, crawled_sites):
    rng = random.Random(1)
    lrus = [e.lru for e in client.find_web_entities([web.site(n).home for n in crawled_sites])]
    return {
        "getWebEntity": lambda: client.get_web_entity(
            f"{web.site(rng.randrange(web.sites)).home}named/{rng.random()}"
        ),
        "setStatus": lambda: client.set_status(rng.choice(lrus), rng.choice(["IN", "OUT"])),
        "getLinksTo": lambda: client.get_links_to(rng.choice(lrus)),
        "getPages, 100": lambda: client.get_pages(rng.choice(lrus), 100),
        "getWebEntities by indegree, 100": lambda: client.get_web_entities(
            sort="-indegree", limit=100
        ),
    }


def while_adding(server, everyday, batches):
    context = multiprocessing.get_context("spawn")
    stop, added = context.Event(), context.Value("i", 0)
    adder = context.Process(target=keep_adding, args=(server.url, batches, stop, added))
    adder.start()
    while not added.value:
        time.sleep(0.01)
    times, started = defaultdict(list), time.perf_counter()
    while adder.is_alive() and len(times["setStatus"]) < 300:
        for name, call in everyday.items():
            times[name].append(timed(call))
    rate = (added.value - PAGES_PER_CALL) / (time.perf_counter() - started)
    stop.set()
    adder.join()
    print(f"While {rate:.0f} pages a second are added, {len(times['setStatus'])} calls of each:")
    for name, seconds in times.items():
        report(name, seconds)


def during(name, slow, quick):
    with ThreadPoolExecutor(1) as pool:
        running, seconds = pool.submit(timed, slow), []
        while not running.done() or not seconds:
            seconds.append(timed(quick))
    print(f"{name} took {running.result():.2f} s. Meanwhile:")
    report(f"setStatus ({len(seconds)} calls)", seconds)


def skim(client, method):
    """Read an answer and keep none of it, or this process would hold up its own other calls."""
    call = json.dumps({"jsonrpc": "2.0", "method": method, "id": 1}).encode()
    with client.request("POST", "/rpc", call, {"Content-Type": "application/json"}) as response:
        assert b'"result"' in response.read(100)
        print(f"{method} gives {sum(map(len, response.stream(1 << 20))) >> 20} MB.")


def report(name, seconds):
    ordered = sorted(seconds)
    figures = statistics.median(ordered), ordered[int(len(ordered) * 0.99)], ordered[-1]
    print("  {:34} median {:5.0f} ms, p99 {:5.0f} ms, max {:5.0f} ms".format(
        name, *(1000 * figure for figure in figures)
    ))  # fmt: skip


def peak_megabytes(pid):
    with open(f"/proc/{pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder for the corpus, to use it again")
    options = parser.parse_args()
    web = large_web(options.seed)
    with fresh_server(options.keep) as server:
        if not server.client.get_summary().crawled_pages:
            fill(server, web, options.pages)
        client = server.client
        print(client.get_summary())
        everyday = everyday_calls(client, web, range(options.pages // 200))
        while_adding(server, everyday, list(calls(more_pages(web, 40_000))))

        top = client.get_web_entities(sort="-indegree", limit=1)[0]
        folder = top.homepage + "politics"
        name = f"Splitting the most cited entity ({top.indegree:,} cite it)"
        during(name, lambda: client.declare_web_entity(folder), everyday["setStatus"])
        during("Joining it again", lambda: client.delete_web_entity(folder), everyday["setStatus"])
        print(f"The server's peak memory so far: {peak_megabytes(server.process.pid)} MB.")
        for method in ("getWebEntities", "getNetwork"):
            during(f"The whole of {method}", partial(skim, client, method), everyday["setStatus"])

        print(f"The server's peak memory with these: {peak_megabytes(server.process.pid)} MB.")

        server.stop()
        size = sum(path.stat().st_size for path in server.directory.rglob("*.sqlite"))
        opening = timed(lambda: (server.start(), server.client.get_pages(top.lru, 100)))
        memory = psutil.Process(server.process.pid).memory_info().rss >> 20
        print(f"On disk: {size >> 20} MB. From launch to an answer: {opening:.2f} s, {memory} MB.")


if __name__ == "__main__":
    main()
