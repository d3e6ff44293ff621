"""Crawling, beside a stock Scrapy spider that stores nothing.

    python -m benchmarks.crawl [--size 1.0]

A real server stores and indexes everything, with `text.auto` off. The CPU of all its processes
is counted, that of starting further workers too. Neither side's own start-up is.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil
import urllib3

from benchmarks.crawl_web import DOCUMENTATION
from corpuscore.client import Client
from corpuscore.system.directory_lock import read_holder

PAGES_PER_SITE = 200
POLITE_SITES = 200


class Rate(NamedTuple):
    pages: int
    cpu_seconds: float
    seconds: float


@contextmanager
def made_up_web(*real_pages: str) -> Iterator[str]:
    command = [sys.executable, "-m", "benchmarks.crawl_web", str(PAGES_PER_SITE), *real_pages]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        yield f"http://127.0.0.1:{int(process.stdout.readline())}"


def requests_since_last_asked(proxy: str) -> Any:
    return urllib3.request("GET", proxy + "/report").json()


@contextmanager
def server(
    proxy: str, delay: float, per_host: int = 1, text: bool = False
) -> Iterator[tuple[Client, psutil.Process]]:
    """A server that has crawled before."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(
            f'[server]\nport = 0\n[text]\nauto = {str(text).lower()}\n[crawl]\nproxy = "{proxy}"\n'
            f"delay = {delay}\nper_host = {per_host}\ndepth = 100\n"
        )
        command = [sys.executable, "-m", "corpuscore", "serve", "--config", str(config)]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                while not (holder := read_holder(Path(folder, "corpora"))):
                    assert process.poll() is None, "The server did not start."
                    time.sleep(0.05)
                with Client(holder.url) as client:
                    client.crawl(declare(client, ["http://warm.test/"]), depth=0)
                    wait(client)
                    while text and client.get_text_status().pending:
                        time.sleep(0.2)
                    requests_since_last_asked(proxy)
                    yield client, psutil.Process(process.pid)
            finally:
                process.terminate()


def declare(client: Client, urls: list[str]) -> list[str]:
    return [client.declare_web_entity(url).lru for url in urls]


def wait(client: Client) -> None:
    while client.monitor_crawl():
        time.sleep(0.1)


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(member.cpu_times()[:4]) for member in family(process))


def ours(proxy: str, urls: list[str], max_pages: int, text: bool = False, depth: int = 100) -> Rate:
    # Eight requests a host at once, as the peer makes by default.
    with server(proxy, delay=0, per_host=8, text=text) as (client, process):
        lrus = declare(client, urls)
        cpu, started = cpu_seconds(process), time.monotonic()
        client.crawl(lrus, max_pages=max_pages, depth=depth)
        wait(client)
        while text and client.get_text_status().pending:
            time.sleep(0.5)
        seconds, cpu = time.monotonic() - started, cpu_seconds(process) - cpu
        return Rate(sum(crawl.pages for crawl in client.get_crawls()[1:]), cpu, seconds)


def peer(proxy: str, urls: list[str], max_pages: int) -> Rate:
    command = [sys.executable, "-m", "benchmarks.crawl_peer", proxy, str(max_pages), *urls]
    return Rate(*json.loads(subprocess.check_output(command)))


def compare(name: str, mine: Rate, theirs: Rate, by_clock: bool = True) -> None:
    for unit, field in [("CPU second", "cpu_seconds"), ("second", "seconds")][: 1 + by_clock]:
        own, other = (rate.pages / getattr(rate, field) for rate in (mine, theirs))
        label = f"{name} ({mine.pages:,} pages), pages per {unit}"
        row(label, f"{own:.0f}", f"{other:.0f}", f"{own / other:.1f}x")


def polite(proxy: str, seconds: float) -> None:
    with server(proxy, delay=1.0) as (client, process):
        client.crawl(declare(client, [f"http://polite{n}.test/" for n in range(POLITE_SITES)]))
        started, memory = time.time(), 0
        while time.time() < started + seconds:
            with suppress(psutil.NoSuchProcess):
                memory = max(memory, sum(member.memory_info().rss for member in family(process)))
            time.sleep(0.5)
        stored = sum(crawl.pages for crawl in client.get_crawls()[1:])
        elapsed = time.time() - started
        report = requests_since_last_asked(proxy)
    steady = sum(started + seconds / 2 <= at < started + seconds for at in report["times"])
    name = f"{POLITE_SITES} entities, 1 s delay"
    row(f"{name}, pages stored per second from the call", f"{stored / elapsed:.0f}")
    row(f"{name}, pages per second in the second half", f"{steady / (seconds / 2):.0f}")
    row(f"{name}, peak memory of all processes", f"{memory / 1e6:.0f} MB")
    row(f"{name}, least gap between requests to a host", f"{report['gap']:.3f} s")


def first_request(proxy: str) -> None:
    waits = []
    with server(proxy, delay=0) as (client, _):
        for number in range(9):
            lrus, started = declare(client, [f"http://first{number}.test/"]), time.time()
            client.crawl(lrus, depth=0)
            wait(client)
            waits.append(requests_since_last_asked(proxy)["times"][0] - started)
    shown = f"{median(waits) * 1000:.0f}, {max(waits) * 1000:.0f} ms"
    row("from `crawl` to the first request, median and worst", shown)


def row(work: str, own: str, other: str = "", ratio: str = "") -> None:
    print(f"| {work:<70} | {own:>10} | {other:>6} | {ratio:>5} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1.0, help="scales pages and durations")
    size = parser.parse_args().size
    print(f"{os.cpu_count()} cores\n")
    row("Work", "corpuscore", "Scrapy", "Ratio")
    row("---", "---", "---", "---")
    with made_up_web() as proxy:
        sites = [f"http://site{n}.test/" for n in range(max(2, round(80 * size)))]
        # The peer gets fewer sites, so that it too meets links that it has already seen.
        theirs = peer(proxy, sites[: max(1, round(6 * size))], max_pages=0)
        compare("made-up sites", ours(proxy, sites, PAGES_PER_SITE), theirs)
        real = [f"http://{name}.test/" for name, path in DOCUMENTATION.items() if path.exists()]
        if real:
            pages = 100_000 if size >= 1 else max(20, round(700 * size))
            theirs = peer(proxy, real, pages * len(real))
            compare("Debian documentation", ours(proxy, real, pages), theirs)
        polite(proxy, max(10, 30 * size))
        first_request(proxy)


if __name__ == "__main__":
    main()
