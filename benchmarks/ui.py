"""How soon the UI shows long lists and a large network: `python -m benchmarks.ui`.

Each time runs from the change of address to the frame after the content is on the page.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from corpuscore.client import Client
from corpuscore.demo.web import MadeUpWeb
from corpuscore.shapes.entities import NewPage
from tests.support.browser import LAPTOP, launched
from tests.support.servers import ServerProcess, write_config

RUNS = 5
ROWS = ".table-row .entity-link"
SHOW = """async ([address, selector]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    location.hash = address;
    while (!document.querySelector(selector)) await frame();
    // Reading a pixel waits for WebGL to finish drawing.
    for (const canvas of document.querySelectorAll("canvas.sigma-edges, canvas.sigma-nodes")) {
        const gl = canvas.getContext("webgl2");
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    }
    await frame();
    await frame();
    return performance.now() - start;
}"""
JUMP = """async share => {
    const frame = () => new Promise(requestAnimationFrame);
    const table = document.querySelector(".table");
    const start = performance.now();
    table.scrollTop = table.scrollHeight * share;
    do { await frame(); await frame(); } while (table.querySelector(".placeholder"));
    return performance.now() - start;
}"""
SCROLL = """async () => {
    const table = document.querySelector(".table"), gaps = [];
    for (let before = await new Promise(requestAnimationFrame); gaps.length < 200; ) {
        table.scrollTop += 120;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - before);
        before = now;
    }
    return gaps;
}"""


def fill(client: Client, entities: int, nodes: int) -> None:
    """The first `nodes` sites are IN. They cite one another, and between them all the rest."""
    web, core = MadeUpWeb(sites=entities), MadeUpWeb(sites=nodes, links_per_page=32)
    pages = []
    for site in map(core.site, range(nodes)):
        rest = [web.site(number).home for number in range(site.number, entities, nodes)]
        pages.append(NewPage(site.home, core.links(site, 0) + rest))
    client.add_pages(pages)
    client.set_statuses([page.url for page in pages], "IN")


def measure(page, nodes: int) -> dict[str, list[float]]:
    def show(view: str, selector: str) -> float:
        page.evaluate(SHOW, ["#/default/exports", ".roomy"])
        page.wait_for_timeout(300)
        return page.evaluate(SHOW, [f"#/default/{view}", selector])

    lists = {
        "prospects": "prospect",
        "entities, searched": "entities?q=glacier",
        "entities, by name": "entities?sort=name",
        "entities, by indegree": "entities",
    }
    times = {name: [show(view, ROWS) for _ in range(RUNS)] for name, view in lists.items()}
    times["a jump far down that list"] = [
        page.evaluate(JUMP, share) for share in (0.9, 0.3, 0.7, 0.5, 0.1)
    ]
    times["a frame while scrolling it"] = page.evaluate(SCROLL)
    network = f"network of {nodes:,} nodes"
    times[f"{network}, first drawn"] = [show("network", "canvas") for _ in range(3)]
    settled = ".network-stage:has(canvas):not(:has(.network-progress))"
    times[f"{network}, layout settled"] = [show("network", settled)]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=100_000)
    parser.add_argument("--nodes", type=int, default=5000)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(write_config(Path(folder))) as server,
        launched() as browser,
    ):
        fill(server.client, options.entities, options.nodes)
        edges = len(server.client.get_network("IN").edges)
        print(f"{server.client.count_web_entities():,} entities; {edges:,} edges in the network.")
        print(f"Chromium {browser.version}, WebGL in software.")
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url)
        print(f"{'':44}{'median ms':>10}{'worst ms':>10}")
        for name, times in measure(page, options.nodes).items():
            print(f"{name:44}{statistics.median(times):10.0f}{max(times):10.0f}")


if __name__ == "__main__":
    main()
