"""The made-up web that the memory structure is measured on, and a server to put it in."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import msgspec

from corpuscore.client import Client
from corpuscore.demo.proxy import serving
from corpuscore.demo.web import MadeUpWeb
from tests.support.servers import ServerProcess, write_config

PAGES_PER_CALL = 1000


def large_web(seed: int = 7, sites: int = 50_000) -> MadeUpWeb:
    return MadeUpWeb(sites=sites, articles=300, links_per_page=60, seed=seed)


@contextmanager
def playing(web: MadeUpWeb) -> Iterator[str]:
    """The URL of a proxy that plays the web, in a process of its own."""
    ours, theirs = multiprocessing.Pipe()
    player = multiprocessing.get_context("fork").Process(target=_play, args=(web, theirs))
    player.start()
    try:
        yield ours.recv()
    finally:
        player.kill()


def _play(web, pipe):
    with serving(web) as proxy:
        pipe.send(proxy)
        pipe.recv()


@contextmanager
def fresh_server() -> Iterator[ServerProcess]:
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(write_config(Path(folder))) as server,
    ):
        server.client.get_summary()
        yield server


def calls(pages: Iterator[tuple[str, list[str]]], size: int = PAGES_PER_CALL) -> Iterator[list]:
    """The parameters of one `addPages` after another."""
    while some := list(islice(pages, size)):
        yield [{"url": url, "links": links} for url, links in some]


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def encoded_call(client: Client, pages: list) -> Callable[[], object]:
    """An `addPages` whose JSON is already written."""
    params = msgspec.Raw(msgspec.json.encode([pages]))
    return lambda: client.call_for_json("addPages", params)
