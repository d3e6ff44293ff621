"""`corpuscore keywords`."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from corpuscore.cli.app import app
from corpuscore.cli.options import AsJson, option, parse_tags, with_client
from corpuscore.cli.output import print_json, print_table, remark
from corpuscore.cli.progress import export_with_progress
from corpuscore.cli.searching import explain_any_wait, with_page_filter
from corpuscore.client import Client
from corpuscore.errors import InvalidInput, quoted
from corpuscore.shapes.keywords import Side

_SIDE = 'CATEGORY=VALUE, or a page filter in JSON, like {"since": "2020"}.'
_HEADER = ["term", "effect", "p", "count", "entities", "top share", "other count", "other entities"]


@app.command("keywords")
@with_client
@with_page_filter
def keywords(
    client: Client,
    group: Annotated[str, typer.Argument(metavar="GROUP", help=_SIDE)],
    against: Annotated[str | None, option("GROUP", "The other side. By default, the rest.")] = None,
    n: Annotated[int, option("N", "Words in a term.", "--n", min=1)] = 1,
    limit: Annotated[int, option("N", "Show no more than this many.", "--limit", "-n", min=0)] = 30,
    min_entities: Annotated[
        int | None, option("N", "Only terms that this many of the group use. By default, 2.", min=1)
    ] = None,
    lemmas: Annotated[bool, typer.Option("--lemmas", help="Count forms together.")] = False,
    output: Annotated[
        Path | None, option("FILE", "A .csv, .tsv, .jsonl or .json file.", "--output", "-o")
    ] = None,
    as_json: AsJson = False,
    *,
    only: dict[str, Any],
) -> None:
    """List the terms that a group of web entities uses more than others."""
    sides = _side(group), _side(against) if against else None
    explain_any_wait(client, only)
    asked: dict[str, Any] = {"n": n, "limit": limit, "min_entities": min_entities, "lemmas": lemmas}
    if output:
        asked |= {"group": sides[0], "against": sides[1]}
        export_with_progress(client, "keywords", output, **(asked | only))
        return
    found = client.get_keywords(*sides, **(asked | only))
    if as_json:
        print_json(found)
        return
    rows = [
        [
            *(each.term, f"{each.effect_size:.2f}", f"{each.p_value:.2g}"),
            *(each.frequency, each.entities, f"{each.top_share:.0%}"),
            *(each.against_frequency, each.against_entities),
        ]
        for each in found
    ]
    print_table(_HEADER, rows)
    about = client.get_keyword_sides(*sides, **only)
    for name, size in ("Group", about.group), ("Against", about.against):
        remark(f"{name}: entities {size.entities:,}, pages {size.pages:,}, words {size.words:,}.")
    remark(f"{about.measure}. {about.treatment}")


def _side(text: str) -> Side:
    if not text.lstrip().startswith("{"):
        return Side(tags=parse_tags([text]))
    try:
        return msgspec.json.decode(text, type=Side)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{quoted(text)} is not a page filter: {error}.") from None
