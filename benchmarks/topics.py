"""A study of topics and trackers, end to end over HTTP: `python -m benchmarks.topics`.

Each made-up site has a home page of 200 links and 10 sections. Each page loads about 30 third
parties, drawn from a long tail that grows with the number of sites.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

from benchmarks.metering import HEADER, LEGEND, measure
from corpuscore.client import Client
from tests.support.exchange import warc_of
from tests.support.servers import ServerProcess, wait_until, write_config

SECTIONS = "sport politics business health technology culture world local education videos"
LINKS_PER_HOME_PAGE = 200
URLS_PER_CALL = 10_000


def word(chance: random.Random) -> str:
    return "".join(chance.choices(ascii_lowercase, k=7))


def article(chance: random.Random) -> str:
    headline = "-".join(word(chance) for _ in range(6))
    return f"/{chance.choice(SECTIONS.split())}/2024/05/{headline}"


def news_pages(sites: int) -> Iterator[tuple[str, str]]:
    chance, parties = random.Random(1), range(200 + 10 * sites)
    draw = partial(chance.choices, parties, cum_weights=[*accumulate(1 / (n + 1) for n in parties)])
    menu = "".join(f'<a href="/{name}/">{name}</a>' for name in SECTIONS.split())
    for site in range(sites):
        usual, paths = draw(k=35), [article(chance) for _ in range(LINKS_PER_HOME_PAGE - 10)]
        headlines = "".join(
            f'<a href="{path}">{path[-47:].replace("-", " ")}</a>' for path in paths
        )
        for path in ("", *(f"{name}/" for name in SECTIONS.split())):
            loaded = chance.sample(usual, 30) + draw(k=5)
            scripts = "".join(f'<script src="//cdn.party{n}.test/t.js"></script>' for n in loaded)
            body = f"<html><nav>{menu}</nav>{scripts}{'' if path else headlines}"
            yield f"https://paper{site}.test/{path}", body


def post(client: Client, route: str, lines: list[str]) -> None:
    with client.request("POST", route, "\n".join(lines).encode()) as answer:
        answer.json()


def run_study(client: Client) -> str:
    client.start_topic_study(method="html")
    wait_until(lambda: client.get_topic_study().state != "running", 600)
    return client.get_topic_study().state


def study(server: ServerProcess, sites: int) -> None:
    client, timed = server.client, partial(measure, server)
    client.import_file(warc_of(*news_pages(sites), gzip=False))
    print(f"{sites:,} sites:")
    timed("getStudiedSites, reading the home pages", client.get_studied_sites)
    timed("getStudiedSites again", client.get_studied_sites)
    timed("getSections", client.get_sections)
    timed("getSectionCutoffs", client.get_section_cutoffs)
    timed("getHomeLinks", partial(client.get_home_links, "paper0.test"))
    timed("compareTracking, reading all pages", lambda: client.compare_tracking().pairs)
    timed("compareTracking again", lambda: client.compare_tracking().pairs)
    timed("getTracking", client.get_tracking)
    timed("getTracking of every page", partial(client.get_tracking, every=True))
    for table in ("third-parties", "differences"):
        export = partial(client.export, "topics", os.devnull, format="csv", table=table)
        timed(f"export topics, {table}", export)
    timed("a study that has nothing to fetch", partial(run_study, client))
    timed("correctSection", partial(client.correct_section, "paper0.test/world/", "Sports"))
    timed("getSections after it", client.get_sections)


def lists(server: ServerProcess, size: int) -> None:
    client, timed, chance = server.client, partial(measure, server), random.Random(2)
    # Every URL is new, so that no cache answers for it.
    paths = (article(chance) if n % 2 else f"/world/{word(chance)}" for n in range(size))
    urls = [f"https://paper{n % 500}.test{path}" for n, path in enumerate(paths)]
    calls = [urls[at : at + URLS_PER_CALL] for at in range(0, size, URLS_PER_CALL)]
    timed(f"classifyUrls of {size:,}", lambda: [*map(client.classify_urls, calls)] and None)
    owners = ["domain,owner,category", *(f"party{n}.test,Firm {n},ad" for n in range(size))]
    timed(f"load {size:,} owners", partial(post, client, "/topics/owners", owners))
    timed("getPageTracking with them", partial(client.get_page_tracking, "paper0.test/sport/"))
    keywords = ["keyword,topic", *(f"{word(chance)},Topic {n % 50}" for n in range(size))]
    timed(f"load {size:,} keywords", partial(post, client, "/topics/dictionary", keywords))
    timed("correctSection with them", partial(client.correct_section, "paper0.test/x/", "Sports"))
    timed("getHomeLinks after it", partial(client.get_home_links, "paper0.test"))
    homes = [f"https://site{n}.test/" for n in range(size // 10)]
    timed(f"load {len(homes):,} home pages", partial(post, client, "/topics/homepages", homes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=LEGEND)
    parser.add_argument("--sites", type=int, default=1000, help="DiBETS studied 103")
    parser.add_argument("--urls", type=int, default=100_000, help="and keywords; 0 for none")
    options = parser.parse_args()
    print(HEADER)
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(write_config(Path(folder))) as server,
    ):
        study(server, options.sites)
        if options.urls:
            lists(server, options.urls)


if __name__ == "__main__":
    main()
