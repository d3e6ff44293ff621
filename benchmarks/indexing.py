"""Indexing and splitting, beside hyphe-traph on the same made-up web."""

import argparse
import statistics
import tempfile
from collections import Counter

import psutil
from traph import Traph

from benchmarks.made_up import calls, fresh_server, large_web, timed
from corpuscore.lru import parse_prefix, spellings, url_to_lru

# The registered domain, where every suffix has one label.
DOMAIN_RULE = rb"(s:[a-z]+\|(t:[0-9]+\|)?h:[^|]+\|h:[^|]+\|)"


def measure_ours(pages, folder):
    with fresh_server() as server:
        client, process = server.client, psutil.Process(server.process.pid)
        batches = list(calls(iter(pages)))
        cpu = sum(process.cpu_times()[:2])
        indexing = sum(timed(client.call, "addPages", batch) for batch in batches)
        cpu = sum(process.cpu_times()[:2]) - cpu
        links = []

        def split():
            lru = client.declare_web_entity(folder).lru
            links.extend([client.get_backlinks(lru), client.get_links_to(lru)])

        return indexing, cpu, timed(split), [len(side) for side in links]


def measure_traph(pages, folder):
    # Hyphe's crawler sends each link of a page once, as an LRU.
    ready = [
        (url_to_lru(url).encode(), [url_to_lru(link).encode() for link in dict.fromkeys(links)])
        for url, links in pages
    ]
    batches = [dict(ready[start : start + 1000]) for start in range(0, len(ready), 1000)]
    with tempfile.TemporaryDirectory() as directory:
        traph = Traph(directory, True, "utf-8", False, DOMAIN_RULE, {})
        indexing = sum(timed(traph.index_batch_crawl, batch) for batch in batches)
        degrees = []

        def split():
            report = traph.create_webentity([prefix.encode() for prefix in spellings(folder)])
            (new,), graph = report.created_webentities, traph.get_webentities_links()
            degrees.append(sum(new in targets for targets in graph.values()))
            degrees.append(sum(isinstance(target, int) for target in graph[new]))

        splitting = timed(split)
        traph.close()
    return indexing, splitting, degrees


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--sites", type=int, default=50_000, help="that the web has")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--runs", type=int, default=3, help="of corpuscore; the median counts")
    options = parser.parse_args()
    pages = list(large_web(options.seed, options.sites).crawled(options.pages))
    hosts = Counter(host for _, links in pages for host in {link.split("/")[2] for link in links})
    folder = parse_prefix(hosts.most_common(1)[0][0] + "/politics")

    runs = [measure_ours(pages, folder) for _ in range(options.runs)]
    indexing, cpu, splitting = (statistics.median(run[n] for run in runs) for n in range(3))
    peer_indexing, peer_splitting, peer_degrees = measure_traph(pages, folder)
    if runs[0][3] != peer_degrees:
        raise SystemExit(f"The two disagree on the split's degrees: {runs[0][3]}, {peer_degrees}")
    links = sum(len(set(links)) for _, links in pages)
    print(f"{len(pages):,} pages, {links:,} links, {len(hosts):,} sites")
    print(f"{'':34}{'corpuscore':>12}{'hyphe-traph':>13}{'ratio':>8}")
    for name, ours, peer in (
        ("indexing, s", indexing, peer_indexing),
        ("split, then links in and out, s", splitting, peer_splitting),
    ):
        print(f"{name:34}{ours:12.3f}{peer:13.3f}{peer / ours:8.1f}")
    print(f"The server used {cpu:.2f} s of CPU to index.")


if __name__ == "__main__":
    main()
