"""The time and memory that one request costs a server."""

import threading
import time
from collections.abc import Callable

import psutil

from tests.support.servers import ServerProcess

HEADER = f"{'':<52}{'seconds':>8}{'CPU':>8}{'+MB':>8}{'stall':>8}"
LEGEND = """CPU is the server's and its workers'. +MB is how far the server's resident size rose.
Stall is the longest that a small call, made ten times a second meanwhile, took; that
includes any wait for this client to decode a large answer."""


def measure(server: ServerProcess, label: str, work: Callable[[], object]) -> None:
    """Print a row. `work` gives a number of bytes, a list, or a few words."""
    process = psutil.Process(server.process.pid)
    peak = before = process.memory_info().rss
    stall, done = 0.0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    def probe() -> None:
        nonlocal stall
        while not done.wait(0.1):
            asked = time.perf_counter()
            server.client.monitor_crawl()
            stall = max(stall, time.perf_counter() - asked)

    threads = [threading.Thread(target=target) for target in (watch, probe)]
    started, cpu = time.perf_counter(), _cpu(process)
    for thread in threads:
        thread.start()
    try:
        result = work()
        seconds = time.perf_counter() - started
    finally:
        done.set()
        for thread in threads:
            thread.join()
    figures = (
        f"{seconds:>8.2f}{_cpu(process) - cpu:>8.2f}{(peak - before) / 1e6:>8.0f}{stall:>8.2f}"
    )
    print(f"{label:<52}{figures}  {_outcome(result)}", flush=True)


def _cpu(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True)))


def _outcome(result: object) -> str:
    if isinstance(result, list):
        return f"{len(result):,} rows"
    if isinstance(result, int):
        return f"{result / 1e6:,.1f} MB"
    return result if isinstance(result, str) else ""
