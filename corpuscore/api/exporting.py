"""What the routes of exports share: their formats, their filters and the part that they read."""

from collections.abc import Callable, Iterator
from typing import Any

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.transfers import entity_filter, query_flag, query_value, send_file
from corpuscore.errors import InvalidInput, quoted
from corpuscore.exports import ExportScope, SnapshotScope, listings
from corpuscore.memory.queries.entities import EntityFilter
from corpuscore.memory.queries.network import WHOLE, NetworkPart
from corpuscore.network import reading_links
from corpuscore.shapes.entities import Count
from corpuscore.shapes.network import LinkFilter
from corpuscore.shapes.search import PageFilter
from corpuscore.tables import TABLE_FORMATS, Sheet, write_sheet


def read_format(request: web.Request, what: str, *known: str) -> str:
    if (format := request.match_info["format"].lower()) not in known:
        raise InvalidInput(
            f"`{what}` cannot be written as {quoted(format)}. Use {', '.join(known)}."
        )
    return format


def read_filters(request: web.Request, *others: str) -> tuple[EntityFilter, LinkFilter]:
    chosen, query = entity_filter(request, *LinkFilter.__struct_fields__, *others), request.query
    named = query.getall("place", None), query.get("matching") or None, query.get("wave")
    return chosen, LinkFilter(*named, query_flag(request, "partial"))


def page_filter(request: web.Request, *other_parameters: str) -> tuple[PageFilter, str | None]:
    """Return the page filter (its `lrus` are `lru=` here) and the `query` that chooses entities."""
    shared = "lru", "language", "since", "until", "duplicates", "partial", "matching", "wave"
    entities, query = entity_filter(request, *shared, *other_parameters), request.query
    given: dict[str, Any] = {
        name: query.get(name) for name in ("language", "since", "until", "matching", "wave")
    }
    given |= {
        name: query_flag(request, name) for name in ("duplicates", "partial") if name in query
    }
    only = PageFilter(query.getall("lru", None), entities.status, entities.tags, **given)
    return only, entities.query


def export_chunks(
    request: web.Request,
    call: Call,
    write: Callable[[ExportScope], Iterator[bytes]],
    *others: str,
    most: int | None = None,
) -> Iterator[bytes]:
    """Return the chunks of a file. `others` are its parameters besides the shared filter.

    `most` is its `limit` if none is given.
    """
    chosen, only = read_filters(request, *NetworkPart._fields, *others)
    least, limit = (query_value(request, name, Count) for name in ("min_cited_by_in", "limit"))
    part = NetworkPart(least or 0, limit, request.query.get("around") or None)
    if (snapshot := request.query.get("snapshot")) is not None:
        if only.described():
            raise InvalidInput("A snapshot keeps no pages, so it takes no place, matching or wave.")
        if part != WHOLE:
            raise InvalidInput("A snapshot takes no min_cited_by_in, limit or around.")

    def chunks() -> Iterator[bytes]:
        with reading_links(call.corpus.texts, only) as reader:
            if snapshot is not None:
                yield from write(SnapshotScope(reader, chosen, snapshot))
                return
            scope = ExportScope(reader, chosen, only, part)
            if most and limit is None and len(scope.ids) > most:
                scope = ExportScope(reader, chosen, only, part._replace(limit=most))
            yield from write(scope)

    return chunks()


async def send_table(
    request: web.Request, call: Call, what: str, make: Callable[[ExportScope], Sheet], *others: str
) -> web.StreamResponse:
    format = read_format(request, what, *TABLE_FORMATS)
    chunks = export_chunks(
        request,
        call,
        lambda scope: write_sheet(listings.with_filter(make(scope), scope.description), format),
        *others,
    )
    return await send_file(request, call, f"{what}.{format}", chunks)
