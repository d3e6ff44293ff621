"""The routes that export the network, its measures, its groups and an appendix."""

from collections.abc import Iterator

import numpy as np
from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.exporting import export_chunks, read_filters, read_format, send_table
from corpuscore.api.methods.exchange import get_methods_record
from corpuscore.api.methods.groups import (
    PAIRS_BY_DEFAULT,
    get_cited_by_groups,
    get_co_citations,
    get_group_links,
)
from corpuscore.api.methods.search import count_hits
from corpuscore.api.registry import route
from corpuscore.api.transfers import query_flag, query_value, send_file
from corpuscore.db import Ints
from corpuscore.errors import InvalidInput, quoted
from corpuscore.exports import (
    ExportScope,
    groups,
    in_words,
    listings,
    write_gexf,
    write_graphml,
)
from corpuscore.exports.figures import MAX_DRAWN, Drawing, Look, draw, write_appendix, write_svg
from corpuscore.memory.queries.network import NetworkPart
from corpuscore.network import measure, positions
from corpuscore.network.groups import group_links
from corpuscore.shapes.crawls import Positive
from corpuscore.shapes.entities import Count
from corpuscore.shapes.network import Named, NetworkMeasures
from corpuscore.shapes.search import PageFilter
from corpuscore.shapes.text import TextRecord
from corpuscore.tables import TABLE_FORMATS, Sheet, write_sheet
from corpuscore.text.search import select_pages
from corpuscore.text.search.listing import text_records

_MANY_EDGES = 500_000
_GROUP_TABLES = {
    "links": ("category", "weighted"),
    "cited": ("category", "limit", "cited_status", "group"),
    "co-cited": ("limit", "cited_status", "min_cited_by", "lru"),
}


@route("GET", "/export/network.{format}", "read")
async def export_network(request: web.Request, call: Call) -> web.StreamResponse:
    """The network as `gexf`, `graphml` or `svg`, or in a table format its edges, for Gephi.

    The first three have the measures, `weighted` or not, and GEXF and SVG are drawn as in the UI,
    by `colour`, `size` and `about`. GEXF and GraphML are left bare with `measures=false`, which
    is the default past 10,000 web entities or 500,000 edges.
    """
    format = read_format(request, "network", "gexf", "graphml", "svg", *TABLE_FORMATS)
    if format in TABLE_FORMATS:
        return await send_table(request, call, "network", listings.edge_sheet, "snapshot")
    look = _look(request)

    def write(scope: ExportScope) -> Iterator[str]:
        if format == "svg":
            return write_svg(_drawing(request, call, scope, look))
        if "measures" in request.query:
            is_measured = query_flag(request, "measures")
        else:
            is_measured = (
                len(scope.ids) <= MAX_DRAWN and sum(map(len, scope.edges())) <= _MANY_EDGES
            )
        if format == "gexf":
            return write_gexf(scope, _drawing(request, call, scope, look) if is_measured else None)
        return write_graphml(scope, _measured(request, call, scope)[0] if is_measured else None)

    chunks = export_chunks(
        *(request, call, lambda scope: map(str.encode, write(scope))),
        *("snapshot", "measures", "weighted", *Look._fields),
        most=MAX_DRAWN if format == "svg" else None,
    )
    return await send_file(request, call, f"network.{format}", chunks)


@route("GET", "/export/measures.{format}", "read")
async def export_measures(request: web.Request, call: Call) -> web.StreamResponse:
    """The web entities with the measures of `getNetworkMeasures`, `weighted` or not, as a table."""

    def make(scope: ExportScope) -> Sheet:
        return listings.measure_sheet(scope, _measured(request, call, scope)[0])

    return await send_table(request, call, "measures", make, "snapshot", "weighted")


@route("GET", "/export/appendix.{format}", "read")
async def export_appendix(request: web.Request, call: Call) -> web.StreamResponse:
    """One `html` file for readers: the network, its entities and measures, and the methods record.

    It is drawn as the network's SVG is. `category` adds the links between its groups. Notes and
    the pages' text are left out, unless `notes` or `text` is true.
    """
    read_format(request, "appendix", "html")
    own = "weighted", "category", "notes", "text", *Look._fields
    (chosen, only), look = read_filters(request, *own, *NetworkPart._fields), _look(request)
    filters = chosen.status, chosen.query, chosen.tags

    def texts() -> Iterator[list[TextRecord]]:
        pages = only.of_pages(chosen.status, chosen.tags)
        with select_pages(call.corpus.texts, pages, chosen.query) as selection:
            yield from text_records(selection, "main")

    def write(scope: ExportScope) -> Iterator[bytes]:
        category, workers = request.query.get("category"), call.server.shared.workers
        found = group_links(workers, scope.reader, category, chosen, False) if category else None
        parts = write_appendix(
            *(scope, _drawing(request, call, scope, look)),
            *(get_methods_record(call, *filters, only=only), found),
            *(query_flag(request, "notes"), texts() if query_flag(request, "text") else None),
        )
        return map(str.encode, filter(None, parts))

    chunks = export_chunks(request, call, write, *own, most=MAX_DRAWN)
    return await send_file(request, call, "appendix.html", chunks)


@route("GET", "/export/groups.{format}", "read")
async def export_groups(request: web.Request, call: Call) -> web.StreamResponse:
    """A comparison of groups as a table, with the parameters of its method.

    `table` is `links` (`getGroupLinks`, the default), `cited` (`getCitedByGroups`) or `co-cited`
    (`getCoCitations`).
    """
    format, query = read_format(request, "groups", *TABLE_FORMATS), request.query
    if (table := query.get("table", "links")) not in _GROUP_TABLES:
        raise InvalidInput(f"There is no table {quoted(table)}. Use {', '.join(_GROUP_TABLES)}.")
    chosen, only = read_filters(request, "table", *_GROUP_TABLES[table])
    if table != "co-cited" and not query.get("category"):
        raise InvalidInput("Name the tag `category` whose groups are compared.")
    filters = chosen.status, chosen.query, chosen.tags
    limit = query_value(request, "limit", Count)
    category, cited = query.get("category", ""), query.getall("cited_status", None)

    def sheet() -> Sheet:
        if table == "links":
            weighted = query_flag(request, "weighted")
            return groups.group_link_sheet(
                get_group_links(call, category, *filters, weighted, only)
            )
        if table == "cited":
            found = get_cited_by_groups(
                call, category, *filters, limit, cited, query.get("group"), only
            )
            return groups.cited_sheet(found)
        most = PAIRS_BY_DEFAULT if limit is None else limit
        least = query_value(request, "min_cited_by", Positive) or 2
        pairs = get_co_citations(call, *filters, most, cited, least, query.get("lru"), only)
        return groups.co_citation_sheet(pairs)

    def chunks() -> Iterator[bytes]:
        yield from write_sheet(listings.with_filter(sheet(), in_words(only.described())), format)

    return await send_file(request, call, f"groups-{table}.{format}", chunks())


def _look(request: web.Request) -> Look:
    return Look(**{name: v for name in Look._fields if (v := request.query.get(name))}).checked()


def _measured(request: web.Request, call: Call, scope: ExportScope) -> tuple[NetworkMeasures, Ints]:
    """Return the measures of the scope's network, and its edges."""
    nodes = [Named(each.id, each.lru, each.name) for some in scope.entities() for each in some]
    edges = np.concatenate([np.empty((0, 3), np.int64), *scope.edges()])
    return measure(call.server.shared.workers, nodes, edges, query_flag(request, "weighted")), edges


def _drawing(request: web.Request, call: Call, scope: ExportScope, look: Look) -> Drawing:
    hits = []
    if look.colour == "search" and look.about:
        pages = PageFilter(wave=request.query.get("wave"), partial=query_flag(request, "partial"))
        hits = count_hits(call, look.about, only=pages)
    measures, edges = _measured(request, call, scope)
    places = positions(call.server.shared.workers, scope.ids, edges)
    return draw(scope, edges, measures, places, look, {each.id: each.hits for each in hits})
