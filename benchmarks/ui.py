"""How soon each view of the UI shows its content: `python -m benchmarks.ui`.

Times run from the change of address to the frame after the first useful content, and on until
every answer is in. A small crawl is added to the corpus, so that no view is empty.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path
from urllib.parse import quote

from corpuscore.client import Client
from corpuscore.demo.proxy import serving
from corpuscore.demo.web import MadeUpWeb
from corpuscore.shapes.entities import NewPage
from tests.support.browser import LAPTOP, launched
from tests.support.servers import ServerProcess, wait_until, write_config

CRAWLED = MadeUpWeb(sites=20, seed=99, in_context=True, changing=True)
ROW, CARD = ".table-row:not(:has(.placeholder))", ".card"
START = "#/"
SETTLED = ".network-stage:has(canvas):not(:has(.network-progress))"
SHOW = """async ([address, selector]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const until = async isThere => {
        while (!isThere()) {
            const failure = document.querySelector("main [role=alert]");
            if (failure) throw new Error(`${address}: ${failure.innerText}`);
            if (performance.now() - start > 60000) throw new Error(`${address} never showed.`);
            await frame();
        }
    };
    const start = performance.now(), earlier = document.querySelector("h1");
    location.hash = address;
    await until(() => !earlier?.isConnected && document.querySelector(selector));
    // Reading a pixel waits for WebGL to finish drawing.
    for (const canvas of document.querySelectorAll("canvas.sigma-edges, canvas.sigma-nodes")) {
        const gl = canvas.getContext("webgl2");
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    }
    await frame();
    await frame();
    const first = performance.now() - start;
    await until(() => !document.querySelector(".working"));
    return [first, performance.now() - start];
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
    """The first `nodes` sites are crawled. They cite one another, and between them all the rest."""
    web, core = MadeUpWeb(sites=entities), MadeUpWeb(sites=nodes, links_per_page=32)
    pages = []
    for site in map(core.site, range(nodes)):
        rest = [web.site(number).home for number in range(site.number, entities, nodes)]
        pages.append(NewPage(site.home, core.links(site, 0) + rest))
    client.add_pages(pages)


def add_a_crawl(client: Client) -> str:
    """Gives the address of a page that has text."""
    homes = [CRAWLED.site(number).home for number in range(CRAWLED.sites)]
    client.create_snapshot("before the benchmark")
    lrus = [client.declare_web_entity(home).lru for home in homes]
    client.set_statuses(lrus, "IN")
    for at, side in enumerate(("left", "right")):
        client.tag_web_entities(lrus[at::2], {"Side": side})
    client.set_codebook("Side")
    client.start_coding("pilot", "Side", ["a", "b"], lrus)
    for coder in "ab":
        client.answer_coding("pilot", dict.fromkeys(lrus, "left") | {lrus[0]: "right"}, coder)
    client.close_coding("pilot")
    for name in ("first", "second"):
        client.start_wave(name, lrus, depth=1, max_pages=25)
    wait_until(lambda: not client.monitor_crawl(), 300)
    if not client.get_text_status(wait=True).cleaned:
        raise SystemExit(f"The crawl brought no text: {client.get_crawls()[-1].reason}")
    return client.search("the").hits[0].url


def views(client: Client, page_with_text: str) -> dict[str, tuple[str, str]]:
    """Each view's address in the corpus, and what marks its first useful content."""
    [cited] = client.get_web_entities(sort="-indegree", limit=1)
    [large] = client.get_web_entities("IN", sort="-crawled_pages", limit=1)
    crawl = client.get_crawls()[-1]
    entity = f"entities/{large.id}?tab="
    url = quote(page_with_text)
    return {
        "list of corpora": (START, ".corpus-list"),
        "overview": ("", ".stats"),
        "add sites": ("add", "textarea"),
        "crawl": ("crawl", ROW),
        "  a crawl's report": (f"crawl?crawl={crawl.id}", ".panel .facts"),
        "prospect, by relevance": ("prospect?sort=relevance", ROW),
        "  by citations": ("prospect?sort=cited", ROW),
        "entities": ("entities", ROW),
        "entities, by name": ("entities?sort=name", ROW),
        "entities, searched": (f"entities?q={quote(cited.name[:5])}", ROW),
        "largest entity": (entity + "about", "textarea"),
        "  its folders": (entity + "folders", ".folder"),
        "  its pages": (entity + "pages", ROW),
        "  its crawls": (entity + "crawls", ".facts, .state:not(.loading)"),
        "most cited entity's links": (f"entities/{cited.id}?tab=links", ROW),
        "  its most cited pages": (f"entities/{cited.id}?tab=pages&pages=cited", ROW),
        "coding": ("coding", CARD),
        "  blind codings": ("coding?tab=codings", CARD),
        "  a coding's results": ("coding?name=pilot", ".stats"),
        "rules": ("rules", ROW),
        "network, first drawn": ("network", "canvas"),
        "  its measures": ("network?show=table", ROW),
        "  links in the text": ("network?links=text", "canvas"),
        "  a neighbourhood": (f"network?around={quote(large.lru)}", "canvas"),
        "  drawn in a wave": ("network?wave=second", "canvas"),
        "  between two waves": ("network?wave=second&against=first", "canvas"),
        "groups": ("groups?category=Side", ".heat-map"),
        "  whom they cite": ("groups?category=Side&tab=cited", ROW),
        "  cited together": ("groups?tab=co-cited", ROW),
        "waves, compared": ("waves", ROW),
        "search": ("search?q=the", ".search-hits"),
        "  a hit, opened": (f"search?q=the&open={url}", ".found-text"),
        "  searched in a wave": ("search?q=the&wave=first", ".search-hits"),
        "concordance": ("concordance?q=the", ROW),
        "  frequencies": ("concordance?q=the&tab=frequencies", ROW),
        "  collocates": ("concordance?q=the&tab=collocates", ROW),
        "keywords": ("keywords?group=Side%0Aleft", ROW),
        "  word list": ("keywords?tab=words&category=Side", ROW),
        "text": ("text", ".stats"),
        "  one page": (f"text?url={url}", "[data-block]"),
        "  its versions": (f"text?tab=versions&url={url}", ".version, .notice"),
        "  annotators": ("text?tab=annotators", ".stats, .state:not(.loading)"),
        "  models": ("text?tab=models", CARD),
        "topics": ("topics", ROW),
        "  cut-offs": ("topics?tab=cutoffs", ".topics-histogram"),
        "  dictionary": ("topics?tab=dictionary", CARD),
        "trackers": ("trackers", ".tabs"),
        "  pages": ("trackers?tab=pages", ROW),
        "history": ("history", ROW),
        "  of one entity": (f"history?entity={large.id}", ROW),
        "  snapshots compared": ("history?tab=snapshots", ROW),
        "exports": ("exports", CARD),
        "settings": ("settings", CARD),
        "  of the corpus": ("settings?tab=corpus", CARD),
        "  of the server": ("settings?tab=server", ".lines"),
        "  of the browser": ("settings?tab=browser", CARD),
    }


def measure(page, wanted: dict[str, tuple[str, str]], runs: int) -> None:
    calls = []
    page.on("requestfinished", lambda call: call.url.endswith("/rpc") and calls.append(call))

    def show(view: str, selector: str) -> list[float]:
        page.evaluate(SHOW, ["#/default/nowhere", ".state .icon"])
        page.wait_for_timeout(100)
        calls.clear()
        return page.evaluate(SHOW, [view if view == START else f"#/default/{view}", selector])

    def report(name: str, firsts: list[float], rest: str = "") -> None:
        print(f"{name:28}{statistics.median(firsts):8.0f}{max(firsts):8.0f}{rest}", flush=True)

    page.evaluate(SHOW, ["#/default/", "nav"])
    menu = page.locator("nav [role=group] a").evaluate_all("links => links.map(a => a.hash)")
    if untimed := set(menu) - {f"#/default/{view.split('?')[0]}" for view, _ in wanted.values()}:
        raise SystemExit(f"Add these views to the benchmark: {sorted(untimed)}")

    print(f"{'ms':28}{'median':>8}{'worst':>8}{'all in':>8}{'calls':>7}  slowest call")
    for name, (view, selector) in wanted.items():
        firsts, wholes = zip(*(show(view, selector) for _ in range(runs)), strict=True)
        took = [(call.timing["responseEnd"], call.post_data_json["method"]) for call in calls]
        slowest = "  {1} {0:.0f}".format(*max(took)) if took else ""
        report(name, firsts, f"{statistics.median(wholes):8.0f}{len(calls):7}{slowest}")
        if view == "entities":
            jumps = [page.evaluate(JUMP, share) for share in (0.9, 0.3, 0.7, 0.5, 0.1)]
            report("  a jump far down", jumps)
            report("  a frame while scrolling", page.evaluate(SCROLL))
        if view == "network":
            report("  layout settled", show(view, SETTLED)[:1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=10_000)
    parser.add_argument("--nodes", type=int, default=1000, help="how many to set IN, if none is")
    parser.add_argument(
        "--storage",
        type=Path,
        help="use a copy of this storage directory's corpus `default`, with no server on it",
    )
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serving(CRAWLED) as proxy:
        config = write_config(Path(folder), crawl={"proxy": proxy})
        if options.storage:
            corpus = next(options.storage.glob("**/default"), None)
            if not corpus:
                parser.error(f"{options.storage} holds no corpus named `default`.")
            shutil.copytree(corpus, Path(folder, "corpora", "default"))
        with ServerProcess(config) as server, launched() as browser:
            client = server.client
            if not options.storage:
                fill(client, options.entities, options.nodes)
            if not client.count_web_entities("IN"):
                crawled = client.get_web_entities(sort="-crawled_pages", limit=options.nodes)
                client.set_statuses([entity.lru for entity in crawled], "IN")
            wanted = views(client, add_a_crawl(client))
            summary = client.get_summary()
            print(
                f"{summary.entities:,} entities, {summary.by_status['IN']:,} of them IN;"
                f" {summary.page_links:,} hyperlinks; {client.get_text_status().cleaned:,} texts."
            )
            print(f"Chromium {browser.version}, WebGL in software.")
            page = browser.new_page(viewport=LAPTOP)
            page.goto(server.url)
            measure(page, wanted, options.runs)


if __name__ == "__main__":
    main()
