"""The made-up web that the memory structure is measured on, and a server to put it in."""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from corpuscore.client import Client
from corpuscore.demo.proxy import serving
from corpuscore.demo.web import MadeUpWeb
from corpuscore.memory import Memory
from corpuscore.memory.graph import all_links, set_places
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
def fresh_server(keep: Path | None = None) -> Iterator[ServerProcess]:
    """A server on an empty folder, or on the one to `keep`."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(write_config(keep or Path(folder))) as server,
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


def place_links(folder: Path) -> None:
    """Give each link of a closed corpus a made-up place, as cleaning its pages would."""
    with closing(Memory(folder)) as memory, memory.indexing() as writer:
        for block in all_links(writer):
            own = block._replace(targets=np.array([1, 2, 3, 3])[block.targets % 4]).split()
            set_places(writer, dict(zip(block.page_ids.tolist(), own, strict=True)))
