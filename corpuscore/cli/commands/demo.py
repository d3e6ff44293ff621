"""`corpuscore demo`."""

import tempfile

import typer

from corpuscore.cli.app import app
from corpuscore.cli.commands.serve import Port, serve_until_stopped
from corpuscore.client import Client
from corpuscore.config import Config, overridden
from corpuscore.shapes.entities import Declared

CORPUS = "made-up-web"
NOTICE = (
    "Demo: every site here is made up, and the real web is out of reach."
    " Nothing is kept when the demo stops."
)
# From every community, with one site that refuses crawlers and one that has moved.
_SEEDS = (5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 21)
_SPARE = (15, 18, 19)
# Slow enough to watch.
_DELAY = 0.2


@app.command("demo")
def demo(port: Port = None) -> None:
    """Try corpuscore offline, on a small made-up web. Nothing is kept."""
    from corpuscore.api.serving import running
    from corpuscore.demo.proxy import serving
    from corpuscore.demo.web import MadeUpWeb

    web = MadeUpWeb()
    with tempfile.TemporaryDirectory(prefix="corpuscore-demo-") as folder, serving(web) as proxy:
        config = overridden(Config(), "storage", directory=folder)
        config = overridden(config, "crawl", proxy=proxy, delay=_DELAY)
        with running(overridden(config, "server", port=0)) as url, Client(url, CORPUS) as client:
            client.create_corpus(CORPUS)
            client.declare_web_entities([Declared(web.site(number).home) for number in _SEEDS])
        typer.echo(
            f"{NOTICE}\nOpen the address below in a browser, choose {CORPUS}, and crawl its sites."
            f"\nMore sites to add: {' '.join(web.site(number).host for number in _SPARE)}"
        )
        serve_until_stopped(overridden(config, "server", port=port, notice=NOTICE))
