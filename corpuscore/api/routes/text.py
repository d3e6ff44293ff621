"""Exporting clean text and concordances."""

from collections.abc import Iterator
from itertools import islice

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.exporting import page_filter, read_format
from corpuscore.api.registry import route
from corpuscore.api.transfers import query_flag, query_value, send_file
from corpuscore.shapes.entities import Count
from corpuscore.shapes.search import LineOrder
from corpuscore.shapes.text import Mode
from corpuscore.tables import TABLE_FORMATS, Pipe, write_concordance
from corpuscore.text import formats
from corpuscore.text.concordance import Occurrences, parse_words
from corpuscore.text.concordance.lines import concordance
from corpuscore.text.search import select_pages
from corpuscore.text.search.listing import text_records

_LINES_PER_CHUNK = 1000


@route("GET", "/export/text.{format}", "read")
async def export_text(request: web.Request, call: Call) -> web.StreamResponse:
    """Clean text as `jsonl`, `zip` (plain files) or `vert`, once waiting pages are cleaned.

    It takes `mode`; `status`, `tag`, `query` and `lru` to choose web entities; and `language`,
    `since`, `until`, `duplicates`, `partial`, `matching` and `wave` as `search` does.
    """
    only = page_filter(request, "mode")
    mode: Mode = query_value(request, "mode", Mode) or "main"
    extension = read_format(request, "text", "jsonl", "zip", "vert")

    def chunks() -> Iterator[bytes]:
        with select_pages(call.corpus.texts, *only) as selection:
            batches = text_records(selection, mode, joins_sentences=extension == "vert")
            if extension == "jsonl":
                yield from formats.json_lines(batches)
            elif extension == "zip":
                yield from formats.plain_files(batches, pipe := Pipe(), pipe.drain)
            else:
                yield from (call.corpus.texts.run(formats.vertical, batch) for batch in batches)

    return await send_file(request, call, f"text.{extension}", chunks())


@route("GET", "/export/concordance.{format}", "read")
async def export_concordance(request: web.Request, call: Call) -> web.StreamResponse:
    """The lines of `concordance` as `csv`, `tsv`, `jsonl`, `json` or `parquet`.

    `word`, `lru`, `status` and `tag=CATEGORY=VALUE` may be repeated. The other parameters are
    those of the method.
    """
    only = page_filter(request, "word", "lemmas", "limit", "seed", "sort")
    format = read_format(request, "concordance", *TABLE_FORMATS)
    words = parse_words(request.query.getall("word", []))
    limit, seed = query_value(request, "limit", Count), query_value(request, "seed", Count)
    order = query_value(request, "sort", LineOrder)

    def chunks() -> Iterator[bytes]:
        with select_pages(call.corpus.texts, *only) as selection:
            found = Occurrences(selection, words, query_flag(request, "lemmas"))
            lines = iter(concordance(found, limit, seed, order))
            batches = iter(lambda: list(islice(lines, _LINES_PER_CHUNK)), [])
            yield from write_concordance(batches, format, selection.tag_categories())

    return await send_file(request, call, f"concordance.{format}", chunks())
