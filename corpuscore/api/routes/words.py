"""Exporting counts of words. Each table is the answer of a method, called with the same filters."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, get_type_hints

import msgspec
from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.exporting import page_filter, read_format
from corpuscore.api.methods.keywords import get_keywords, get_word_list
from corpuscore.api.methods.search import get_collocates, get_frequencies
from corpuscore.api.registry import route
from corpuscore.api.transfers import query_flag, query_value, send_file
from corpuscore.errors import InvalidInput
from corpuscore.shapes.keywords import Keyword, Side, WordCount, WordList
from corpuscore.shapes.search import Collocate, EntityFrequency, PeriodFrequency, TagFrequency
from corpuscore.tables import TABLE_FORMATS, Sheet, batches_of, columns_of, write_sheet

_FREQUENCY_TABLES: dict[str, Any] = {
    "entities": EntityFrequency,
    "tags": TagFrequency,
    "periods": PeriodFrequency,
}


@route("GET", "/export/frequencies.{format}", "read")
async def export_frequencies(request: web.Request, call: Call) -> web.StreamResponse:
    """One `table` of `getFrequencies`: `entities`, `tags`, or with `by`, `periods`.

    Formats and filters are those of a concordance's export, here and in the next three.
    """
    asked = _arguments(request, get_frequencies, "word lemmas by table")
    table = request.query.get("table") or ("periods" if "by" in asked else "entities")
    if table not in _FREQUENCY_TABLES or (table == "periods" and "by" not in asked):
        raise InvalidInput("`table` is entities, tags, or together with `by`, periods.")

    def sheet() -> Sheet:
        return _sheet(getattr(get_frequencies(call, **asked), table), _FREQUENCY_TABLES[table])

    return await _send(request, call, f"frequencies-{table}", sheet)


@route("GET", "/export/collocates.{format}", "read")
async def export_collocates(request: web.Request, call: Call) -> web.StreamResponse:
    """The rows of `getCollocates`."""
    asked = _arguments(request, get_collocates, "word lemmas limit left right min_count max_pages")
    return await _send(
        request,
        call,
        "collocates",
        lambda: _sheet(get_collocates(call, **asked).collocates, Collocate),
    )


@route("GET", "/export/keywords.{format}", "read")
async def export_keywords(request: web.Request, call: Call) -> web.StreamResponse:
    """The rows of `getKeywords`. `group` and `against` are written in JSON."""
    asked = _arguments(request, get_keywords, "group against n limit min_entities lemmas")
    if "group" not in asked:
        raise InvalidInput('Give a `group`, like {"tags": {"kind": "press"}}.')
    if "duplicates" not in request.query:
        asked["only"] = msgspec.structs.replace(asked["only"], duplicates=False)
    return await _send(
        request, call, "keywords", lambda: _sheet(get_keywords(call, **asked), Keyword)
    )


@route("GET", "/export/words.{format}", "read")
async def export_word_list(request: web.Request, call: Call) -> web.StreamResponse:
    """The rows of `getWordList`, with three columns for each group."""
    asked = _arguments(request, get_word_list, "word n limit category min_entities lemmas")
    asked["words"] = asked["words"] or None
    return await _send(request, call, "words", lambda: _word_sheet(get_word_list(call, **asked)))


def _arguments(request: web.Request, function: Callable[..., Any], listed: str) -> dict[str, Any]:
    """Read the page filter and the listed parameters, as the method's function declares them."""
    only, query = page_filter(request, *listed.split())
    if query:
        raise InvalidInput("Choose web entities with `lru`, `status` or `tag` here, not `query`.")
    given: dict[str, Any] = {"only": only, "lemmas": query_flag(request, "lemmas")}
    shapes = get_type_hints(function, include_extras=True)
    for name in listed.split():
        if name == "word":
            given["words"] = request.query.getall("word", [])
        elif name in shapes and name not in given and request.query.get(name):
            is_side = name in ("group", "against")
            given[name] = (
                _side(request, name) if is_side else query_value(request, name, shapes[name])
            )
    return given


def _side(request: web.Request, name: str) -> Side:
    try:
        return msgspec.json.decode(request.query[name], type=Side)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"`{name}` is not a page filter in JSON: {str(error)[:300]}.") from None


def _sheet(records: Sequence[msgspec.Struct], shape: type[msgspec.Struct]) -> Sheet:
    columns: dict[str, type] = {
        field.name: next(kind for kind in (str, int, float) if field.type in (kind, kind | None))
        for field in msgspec.structs.fields(shape)
    }
    return Sheet(columns, [columns_of(records, columns)])


def _word_sheet(found: WordList) -> Sheet:
    measures: dict[str, type] = {"frequency": int, "per_million": float, "entities": int}
    columns = {"term": str} | measures
    columns |= {f"{v}: {name}": kind for v in found.group_words for name, kind in measures.items()}

    def row(each: WordCount) -> list[Any]:
        by_group = zip(
            *(each.groups.values(), each.group_per_million.values(), each.group_entities.values()),
            strict=True,
        )
        overall = each.term, each.frequency, each.per_million, each.entities
        return [*overall, *(cell for cells in by_group for cell in cells)]

    return Sheet(columns, batches_of(map(row, found.terms)))


async def _send(
    request: web.Request, call: Call, name: str, sheet: Callable[[], Sheet]
) -> web.StreamResponse:
    format = read_format(request, name, *TABLE_FORMATS)

    def chunks() -> Iterator[bytes]:
        yield from write_sheet(sheet(), format)

    return await send_file(request, call, f"{name}.{format}", chunks())
