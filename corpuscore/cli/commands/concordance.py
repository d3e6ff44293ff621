"""`corpuscore concordance`, from the corpus or from the web."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corpuscore.cli.app import AsJson, app, with_client
from corpuscore.cli.output import show
from corpuscore.cli.searching import (
    Duplicates,
    Entities,
    Language,
    Partial,
    Since,
    Status,
    Tag,
    Until,
    in_context,
    page_filter,
)
from corpuscore.client import Client
from corpuscore.errors import InvalidInput
from corpuscore.shapes.search import ConcordanceLine, LineOrder

if TYPE_CHECKING:
    from corpuscore.concordance import LoggingCrawler

_LINES_WRITTEN_AT_ONCE = 5000


class Order(StrEnum):
    left = "left"
    right = "right"
    word = "word"


@app.command()
@with_client()
def concordance(
    client: Client,
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(help="A word, and any other forms of it.")],
    limit: Annotated[int | None, typer.Option("--limit", "-n", min=0, help="Lines wanted.")] = None,
    lemmas: Annotated[bool, typer.Option("--lemmas", help="Find inflected forms too.")] = False,
    language: Language = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .tsv, .jsonl or .json file.")
    ] = None,
    as_json: AsJson = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Draw the lines at random.")] = None,
    sort: Annotated[Order | None, typer.Option(help="Sort the lines by their context.")] = None,
    entity: Entities = None,
    status: Status = None,
    tag: Tag = None,
    since: Since = None,
    until: Until = None,
    duplicates: Duplicates = True,
    partial: Partial = False,
    web: Annotated[bool, typer.Option("--web", help="Look on the web, not in the corpus.")] = False,
    searxng: Annotated[
        str | None, typer.Option(help="Web: the SearXNG instance to ask.", metavar="URL")
    ] = None,
    urls: Annotated[
        Path | None, typer.Option(help="Web: visit the URLs in this file.", metavar="FILE")
    ] = None,
    from_crawl: Annotated[
        bool, typer.Option("--from-crawl", help="Web: read pages as crawls bring them.")
    ] = False,
    job: Annotated[
        Path | None, typer.Option(help="Web: keep progress here, to go on later.", metavar="FILE")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Web: add the pages to the corpus.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Web: log no progress.")] = False,
) -> None:
    """Print the sentences that hold any of the words, from the corpus or from the web."""
    if not (web or searxng or urls or from_crawl):
        if job or add:
            raise InvalidInput("--job and --add go with --web.")
        only = page_filter(entity, status, tag, language, since, until, duplicates, partial)
        order: LineOrder | None = sort.value if sort else None
        lines = client.concordance(words, lemmas, limit=limit, seed=seed, sort=order, **only)
        starts = range(0, len(lines), _LINES_WRITTEN_AT_ONCE)
        _deliver((lines[at : at + _LINES_WRITTEN_AT_ONCE] for at in starts), output, as_json)
        return
    if seed is not None or sort or entity or status or tag or since or until or not duplicates:
        raise InvalidInput("Samples, sorting and filters other than --language are for the corpus.")
    from corpuscore.concordance import LoggingCrawler  # slow to import

    with LoggingCrawler(
        searxng,
        urls=_read_urls(urls) if urls else None,
        typed=False,  # as in an import, a file may have come from anyone
        from_crawl=from_crawl,
        language=language,
        lemmas=lemmas,
        job=job,
        # A running server paces each host together with its own crawls.
        client=client if add or from_crawl or not client.is_private else None,
        add=add,
        config=context.params["config"],
    ) as crawler:
        crawler.setup(allow_logging=not quiet)
        _deliver(_from_the_web(crawler, words, limit), output, as_json)
    if crawler.failure or (crawler.progress.errors and not crawler.progress.pages):
        raise crawler.failure or InvalidInput(f"No page could be read. {crawler.stop_reason}")


def _from_the_web(
    crawler: "LoggingCrawler", words: list[str], limit: int | None
) -> Iterator[list[ConcordanceLine]]:
    """A job's earlier lines come first and count, so that its output is always whole."""
    earlier = crawler.earlier_concordances(words)
    with closing(crawler.yield_concordances(words)) as found:
        try:
            for line in islice(chain(earlier, found), limit):
                yield [ConcordanceLine(**line)]
        except KeyboardInterrupt:
            print(f"Interrupted. {crawler.progress}", file=sys.stderr)


def _deliver(
    batches: Iterable[Sequence[ConcordanceLine]], output: Path | None, as_json: bool
) -> None:
    if output:
        _write(batches, output)
    elif as_json:
        show([line for batch in batches for line in batch], as_json)
    else:
        shown = 0
        for batch in batches:
            print("\n".join(map(in_context, batch)), flush=True)
            shown += len(batch)
        if not shown:
            print("No sentence was found.", file=sys.stderr)


def _write(batches: Iterable[Sequence[ConcordanceLine]], output: Path) -> None:
    from corpuscore.exchange.concordances import write_concordance

    chunks = write_concordance(batches, output.suffix.lower().removeprefix("."))
    first = next(chunks, b"")  # an early error leaves the file as it was
    try:
        with output.open("wb") as file:
            for chunk in chain([first], chunks):
                file.write(chunk)
                file.flush()
    except OSError as error:
        raise InvalidInput(f"Cannot write {output}: {error.strerror}.") from None
    print(f"Wrote {output}.", file=sys.stderr)


def _read_urls(path: Path) -> list[str]:
    """Any list or table will do. In each row a full URL counts, or else a bare address."""
    from corpuscore.exchange.addresses import addresses_in, has_address, is_explicit
    from corpuscore.exchange.tables import read_rows

    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    urls = []
    for row in read_rows(data, ["url", "link", "address"]):
        full = [url for cell in row for url in addresses_in(cell, True) if is_explicit(url)]
        urls += full or [cell for cell in row if "." in cell and has_address(cell)][:1]
    if not urls:
        raise InvalidInput(f"{path} has no URL.")
    return urls
