"""What waves cost on disk for a real site, and what waves and places cost in time for many links.

With two folders, they are two versions of one site, and the comparison of their waves is printed.
"""

import argparse
import random
import sqlite3
import threading
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

from benchmarks.made_up import calls, encoded_call, fresh_server, large_web, place_links, timed
from corpuscore.client import Client
from tests.support.crawling import wait
from tests.support.web import Reply, Web


def size_of(server):
    """The bytes that the corpus takes once it is closed."""
    server.client.get_text_status(wait=True)
    server.stop()
    size = sum(path.stat().st_size for path in (server.directory / "default").rglob("*"))
    server.start()
    return size


def on_disk(first, second):
    with Web() as web, fresh_server() as server:
        site, shown = web.serve(), {"folder": first, "edit": b""}

        def read(request):
            path = shown["folder"] / (request.path.lstrip("/") or "index.html")
            if path.suffix != ".html" or not path.is_file():
                return Reply(404)
            return Reply(body=path.read_bytes().replace(b"</p>", shown["edit"] + b"</p>", 1))

        def run(name, **change):
            shown.update(change)
            server.client.start_wave(name, depth=20, max_pages=100_000)
            wait(server.client)
            return size_of(server)

        web.route(site + "/", read)
        server.client.declare_web_entity(site + "/")
        server.client.call("setCrawlSettings", {"delay": 0})
        sizes = [run("first"), run("same"), run("edited", edit=b" This sentence is new.")]
        print(f"{server.client.get_waves()[0].pages:,} pages take {sizes[0] / 1e6:.1f} MB.")
        print(f"A wave in which nothing changed adds {sizes[1] / sizes[0] - 1:.1%}.")
        print(f"One in which every page changed a little adds {sizes[2] / sizes[1] - 1:.1%}.")
        if second:
            run("second", folder=second, edit=b"")
            seconds = [timed(server.client.compare_waves, "first", "second") for _ in range(2)]
            found = server.client.compare_waves("first", "second")
            print(f"Compared in {seconds[0]:.1f} s, then {seconds[1]:.2f} s: {found.totals}")
            return found
        return None


def in_time(pages):
    with fresh_server() as server:
        for batch in calls(islice(large_web().crawled(pages), pages)):
            encoded_call(server.client, batch)()
        server.stop()
        # Crawling that many pages would take an hour, and leave the same rows.
        with closing(sqlite3.connect(server.directory / "default/corpus.sqlite")) as file, file:
            file.executescript(
                """INSERT INTO waves (name, state, starts_at, started_at, request, waiting)
                VALUES ('all', 'finished', 0, 0, '{}', '[]');
                INSERT INTO crawls (entity_id, state, lru, name, held, revision, seconds,
                created_at, plan, wave_id) VALUES (1, 'finished', '', '', 0, 1, 0, 0, '{}', 1);
                UPDATE sightings SET seen_by = 1"""
            )
        place_links(server.directory / "default")
        server.start()
        client, other = server.client, Client(server.url)
        lrus, waits = [e.lru for e in client.get_web_entities(limit=100)], []
        summary, top = (
            client.get_summary(),
            client.get_web_entities(sort="-indegree", limit=1)[0].lru,
        )
        client.get_text_status(wait=True)
        print(f"{summary.page_links:,} links, {summary.entity_links:,} edges:")
        for name, call in {
            "the present network": lambda: client.call_for_json("getNetwork", {}),
            "the same by place": lambda: client.call_for_json("getNetwork", {"place": "template"}),
            "one entity's links by place": lambda: client.get_links_to(lrus[0], place="content"),
            "backlinks of the most cited by place": lambda: client.get_backlinks(
                top, place="content"
            ),
            "entities by indegree by place": lambda: client.get_web_entities(
                sort="-indegree", limit=100, place="content"
            ),
            "the same again": lambda: client.get_web_entities(
                sort="-indegree", limit=100, place="content"
            ),
            "the wave's network": lambda: client.call_for_json("getNetwork", {"wave": "all"}),
            "its 5,000 most cited": lambda: client.get_network(limit=5000, wave="all"),
            "one entity's links in it": lambda: client.get_links_to(lrus[0], wave="all"),
            "comparing it with itself": lambda: client.compare_waves("all", "all", limit=100),
        }.items():
            started, waits = time.perf_counter(), []
            (thread := threading.Thread(target=call)).start()
            while thread.is_alive():
                waits.append(timed(other.get_links_to, random.choice(lrus), 10))
                thread.join(0.02)
            took = time.perf_counter() - started
            print(f"  {name}: {took:.2f} s; another call waited up to {max(waits) * 1e3:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of HTML, with an index.html")
    parser.add_argument("--pages", type=int, default=200_000, help="0 leaves the timing out")
    options = parser.parse_args()
    if options.folders:
        on_disk(options.folders[0], options.folders[1] if options.folders[1:] else None)
    if options.pages:
        in_time(options.pages)


if __name__ == "__main__":
    main()
