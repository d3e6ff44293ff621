"""Concordances as files."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.methods.search import selected
from corpuscore.api.registry import route
from corpuscore.api.transfers import query_flag, query_tags, refuse_other_parameters, send_file
from corpuscore.errors import InvalidInput
from corpuscore.exchange.concordances import write_concordance
from corpuscore.shapes.entities import Count
from corpuscore.shapes.search import LineOrder
from corpuscore.text.concordance.keywords import parse_words
from corpuscore.text.concordance.lines import concordance
from corpuscore.text.concordance.occurrences import Occurrences
from corpuscore.text.search.selection import PageFilter

_LINES_PER_CHUNK = 1000
_PARAMETERS = (
    *("word", "lemmas", "language", "limit", "partial", "seed", "sort"),
    *("lru", "status", "tag", "since", "until", "duplicates"),
)


@route("GET", "/export/concordance.{format}", "read")
async def export_concordance(request: web.Request, call: Call) -> web.StreamResponse:
    """The lines of `concordance` as `csv`, `tsv`, `jsonl`, `json` or `parquet`.

    `word`, `lru`, `status` and `tag=CATEGORY=VALUE` may be repeated. The other parameters are
    those of the method.
    """
    refuse_other_parameters(request, *_PARAMETERS)
    query, format = request.query, request.match_info["format"]
    words = parse_words(query.getall("word", []))
    only = PageFilter(
        query.getall("lru", None),
        query.getall("status", None),
        query_tags(request),
        query.get("language"),
        query.get("since"),
        query.get("until"),
        duplicates="duplicates" not in query or query_flag(request, "duplicates"),
    )
    limit, seed = _parameter(request, "limit", Count), _parameter(request, "seed", Count)
    order = _parameter(request, "sort", LineOrder)

    def chunks() -> Iterator[bytes]:
        with selected(call, only, query_flag(request, "partial")) as selection:
            found = Occurrences(selection, words, query_flag(request, "lemmas"))
            lines = iter(concordance(found, limit, seed, order))
            batches = iter(lambda: list(islice(lines, _LINES_PER_CHUNK)), [])
            yield from write_concordance(batches, format)

    return await send_file(request, call, f"concordance.{format}", chunks())


def _parameter(request: web.Request, name: str, shape: Any) -> Any:
    if name not in request.query:
        return None
    try:
        return msgspec.convert(request.query[name], shape, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"Bad parameter `{name}`: {str(error)[:300]}.") from None
