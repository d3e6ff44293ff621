"""Reading who links to whom."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict
from sqlalchemy import Select, select

from corpuscore.db import (
    IDS,
    PACKED,
    Ints,
    among,
    as_arrays,
    as_json,
    count_each,
    distinct,
    group_starts,
    ints,
    joined,
    parse_ints,
)
from corpuscore.memory import Reader
from corpuscore.memory.graph import (
    CITING_ENTITIES,
    LinkBlock,
    is_owned_by,
    links_near,
    links_of,
    pages_owned_by,
)
from corpuscore.memory.pages.listing import read_pages
from corpuscore.memory.queries.entities import WITH_COUNTS, EntityFilter, columns, entity_id
from corpuscore.memory.schema.core import entities, entity_counts, entity_links
from corpuscore.shapes.encoded import Json, as_one_array, encode
from corpuscore.shapes.entities import Statuses, parse_statuses
from corpuscore.shapes.network import CitedPage, Link, Network, Node
from corpuscore.system.cancellation import check_cancelled

_EDGES_AT_ONCE, _NODES_AT_ONCE, _SOURCES_AT_ONCE = 10_000, 2000, 100
_EDGES_PER_QUERY = 500_000
_ALL = -1  # SQLite's word for no limit


def links_from(
    reader: Reader, entity_id: int, limit: int | None, status: Statuses | None = None
) -> Json[list[Link]]:
    chosen = "entity_links WHERE source = ?" + _having_status("target", status)
    return _links(reader, chosen, entity_id, limit)


def links_to(
    reader: Reader, entity_id: int, limit: int | None, status: Statuses | None = None
) -> Json[list[Link]]:
    chosen = f"{CITING_ENTITIES} AND target = ?" + _having_status("source", status)
    return _links(reader, chosen, entity_id, limit)


def _having_status(end: str, status: Statuses | None) -> str:
    if status is None:
        return ""
    listed = ", ".join(f"'{parsed}'" for parsed in parse_statuses(status))
    return f" AND (SELECT status FROM entities WHERE entities.id = {end}) IN ({listed})"


def _links(reader: Reader, chosen: str, entity_id: int, limit: int | None) -> Json[list[Link]]:
    _load_edges_of(reader, entity_id)
    rows = f"SELECT source, target, weight FROM {chosen} ORDER BY weight DESC, source, target"
    return _named_links(reader, rows + " LIMIT ?", entity_id, _ALL if limit is None else limit)


def _named_links(reader: Reader, rows: str, *parameters: object) -> Json[list[Link]]:
    text = reader.sql(
        "SELECT CAST(json_group_array(json_object('source', s.lru, 'target', t.lru,"
        f" 'target_name', t.name, 'source_name', s.name, 'weight', weight)) AS BLOB) FROM ({rows})"
        " CROSS JOIN entities AS s ON s.id = source CROSS JOIN entities AS t ON t.id = target",
        *parameters,
    ).scalar_one()
    return Json(text, list[Link])


def _load_edges_of(reader: Reader, entity_id: int) -> None:
    """If the reader has edges of its own, put one entity's in place of `entity_links`."""
    if (edges := reader.edges) is not None:
        reader.sql("DROP VIEW IF EXISTS temp.entity_links")
        reader.sql(
            "CREATE TEMP TABLE entity_links (source INTEGER, target INTEGER, weight INTEGER,"
            " PRIMARY KEY (source, target)) WITHOUT ROWID"
        )
        own = edges[(edges[:, :2] == entity_id).any(axis=1)]
        reader.write_rows("INSERT INTO temp.entity_links VALUES {}", own)


def edges_as_json(edges: Ints) -> Json[list[list[int]]]:
    """Encode edges a few at a time, so that other threads can take the GIL."""
    batches = (edges[at : at + _EDGES_AT_ONCE] for at in range(0, len(edges), _EDGES_AT_ONCE))
    return Json(as_one_array(encode(some.tolist()) for some in batches), list[list[int]])


def network_as_json(nodes: bytes, edges: list[bytes]) -> list[bytes]:
    return [b'{"nodes":', nodes, b',"edges":', *edges, b"}"]


def edge_blocks(
    reader: Reader, size: int = 20_000, weights: Sequence[str] = ("weight",)
) -> Iterator[Ints]:
    """Yield all edges in order and in batches, as rows of source, target and weight."""
    if reader.edges is not None:
        yield from (reader.edges[at : at + size] for at in range(0, len(reader.edges), size))
        return
    later = "(SELECT * FROM entity_links WHERE (source, target) > (?, ?) ORDER BY 1, 2 LIMIT ?)"
    last = [0, 0]
    while len(rows := _read_edges(reader, later, [*last, size], weights)):
        yield rows
        last = rows[-1, :2].tolist()


def _read_edges(
    reader: Reader, rows: str, parameters: Sequence[object], weights: Sequence[str] = ("weight",)
) -> Ints:
    gathered = ", ".join(f"group_concat({name})" for name in ("source", "target", *weights))
    columns = reader.sql(f"SELECT {gathered} FROM {rows}", *parameters).one()
    return np.array([*map(parse_ints, columns)], PACKED).T


def all_edges(reader: Reader) -> Ints:
    return np.concatenate([np.empty((0, 3), PACKED), *edge_blocks(reader)])


def edges_between(reader: Reader, sources: Ints, targets: Ints | None) -> Ints:
    """Return the edges from some entities to some others, or to any."""
    is_end = np.zeros((2, reader.counters.next_entity), bool)
    is_end[0, sources] = is_end[1, slice(None) if targets is None else targets] = True
    blocks = (
        edge_blocks(reader) if reader.edges is not None else _edges_from(reader, distinct(sources))
    )
    kept = (rows[is_end[0, rows[:, 0]] & is_end[1, rows[:, 1]]] for rows in blocks)
    return np.concatenate([np.empty((0, 3), PACKED), *kept])


def _edges_from(reader: Reader, sources: Ints) -> Iterator[Ints]:
    for at in range(0, len(sources), _SOURCES_AT_ONCE):
        check_cancelled()
        chosen = "entity_links WHERE source IN (SELECT value FROM json_each(?))"
        yield _read_edges(reader, chosen, [as_json(sources[at : at + _SOURCES_AT_ONCE])])


def as_links(reader: Reader, edges: Ints, limit: int | None) -> Json[list[Link]]:
    """Return the heaviest of some edges first, with the names of their ends."""
    heaviest = edges[np.lexsort((edges[:, 1], edges[:, 0], -edges[:, 2]))[:limit]]
    rows = (
        "SELECT json_extract(value, '$[0]') AS source, json_extract(value, '$[1]') AS target,"
        " json_extract(value, '$[2]') AS weight FROM json_each(?)"
    )
    return _named_links(reader, rows, edges_as_json(heaviest).text.decode())


def nodes_of(reader: Reader, ids: Ints) -> Iterator[Node]:
    """Yield these entities in the order given."""
    query = select(*columns(Node)).select_from(WITH_COUNTS)
    for at in range(0, len(ids), _NODES_AT_ONCE):
        some = ids[at : at + _NODES_AT_ONCE].tolist()
        found = reader.objects(query.where(entities.c.id.in_(among(some))), Node).decode()
        yield from map({node.id: node for node in found}.__getitem__, some)


class NetworkPart(NamedTuple):
    """Which of the entities that pass a filter are in a network, as `getNetwork` says.

    `around` is a prefix: only that entity and its neighbours are kept.
    """

    min_cited_by_in: int = 0
    limit: int | None = None
    around: str | None = None

    @property
    def needs_degrees(self) -> bool:
        return bool(self.min_cited_by_in) or self.limit is not None

    def ids(self, reader: Reader, chosen: EntityFilter) -> Ints:
        """Return the sorted ids of the network's entities."""
        least = self.min_cited_by_in
        cited = (entities.c.status != "DISCOVERED") | (entity_counts.c.cited_by_in >= least)
        query = chosen.ids()
        if self.needs_degrees:
            query = select(entities.c.id).select_from(WITH_COUNTS)
            query = query.where(cited, *chosen.conditions())
        centre = [] if self.around is None else [entity_id(reader, self.around)]
        if centre:
            query = query.where(entities.c.id.in_(among(_neighbours(reader, *centre))))
        if self.limit is not None:
            first = (entities.c.status != "IN", entity_counts.c.indegree.desc(), entities.c.id)
            query = query.order_by(*first).limit(self.limit)
        return np.sort(ints([*centre, *reader.column(query)]))


WHOLE = NetworkPart()


def _neighbours(reader: Reader, entity_id: int) -> list[int]:
    """Return the entities that one links to, or that link to it."""
    if (edges := reader.edges) is not None:
        ends = edges[(edges[:, :2] == entity_id).any(axis=1), :2]
        found: list[int] = ends[ends != entity_id].tolist()
    else:
        found = reader.sql_json(
            "SELECT json_group_array(id) FROM (SELECT target AS id FROM entity_links"
            f" WHERE source = ?1 UNION SELECT source FROM {CITING_ENTITIES} AND target = ?1)",
            entity_id,
        )
    return found


def network(reader: Reader, chosen: EntityFilter, part: NetworkPart = WHOLE) -> Json[Network]:
    if part == WHOLE and chosen == EntityFilter():
        return _network_of(reader, None)
    return _network_of(reader, among(part.ids(reader, chosen).tolist()))


def _network_of(reader: Reader, ids: Select[Any] | None) -> Json[Network]:
    nodes = select(*columns(Node)).select_from(WITH_COUNTS).order_by(entities.c.id)
    if ids is not None:
        nodes = nodes.where(entities.c.id.in_(ids))
    if (edges := reader.edges) is None:
        listed = as_one_array(_stored_edges_as_json(reader, ids))
    else:
        kept = slice(None) if ids is None else np.isin(edges[:, :2], reader.column(ids)).all(axis=1)
        listed = edges_as_json(edges[kept]).parts
    return Json(network_as_json(reader.objects(nodes, Node).text, listed), Network)


def _stored_edges_as_json(reader: Reader, ids: Select[Any] | None) -> Iterator[bytes]:
    """Yield arrays of the edges among these entities, or all. SQLite writes no text over 1 GB."""
    citing = select(*entity_counts.c["id", "outdegree"]).where(entity_counts.c.outdegree > 0)
    query = select(*entity_links.c["source", "target", "weight"])
    query = query.where(entity_links.c.source.in_(select(IDS)))
    if ids is not None:
        citing = citing.where(entity_counts.c.id.in_(ids))
        # Adding 0 stops SQLite from probing for every pair of ids.
        query = query.where((entity_links.c.target + 0).in_(ids))
    rows = reader.rows(citing.order_by(entity_counts.c.id))
    sources, degrees = np.array(rows, np.int64).reshape(-1, 2).T
    for some in np.split(sources, group_starts(degrees.cumsum() // _EDGES_PER_QUERY)[1:]):
        check_cancelled()
        yield reader.value(as_arrays(query), ids=as_json(some))


def page_links(reader: Reader, source: int, target: int, limit: int | None) -> Ints:
    """Return the hyperlinks behind one edge, as rows of source page, target page and place."""
    found = [np.empty((0, 3), np.int64)]
    for block in links_of(reader, pages_owned_by(reader, [source] if source != target else [])):
        found.append(_rows_of(block.keeping(reader.owners[block.targets] == target)))
        if limit is not None and sum(map(len, found)) >= limit:
            break
    return np.concatenate(found)[:limit]


def links_into(reader: Reader, entity_id: int) -> Ints:
    """Return the hyperlinks from other entities to one, like `page_links`."""
    is_own, found = is_owned_by(reader, [entity_id]), [np.empty((0, 3), np.int64)]
    for block in links_near(reader, [entity_id]):
        found.append(_rows_of(block.keeping(is_own[block.targets] & ~is_own[block.sources])))
    return np.concatenate(found)


def _rows_of(block: LinkBlock) -> Ints:
    places = 0 * block.targets if block.places is None else block.places
    return np.column_stack([block.sources, block.targets, places])


def most_cited_pages(reader: Reader, entity_id: int, limit: int | None) -> list[CitedPage]:
    """Return an entity's pages that other entities link to, most cited first."""
    page_ids, citations = (found[:limit].tolist() for found in cited_pages(reader, [entity_id]))
    pages = zip(read_pages(reader, page_ids), citations, strict=True)
    return [CitedPage(**asdict(page), citations=count) for page, count in pages]


def cited_pages(reader: Reader, entity_ids: list[int]) -> tuple[Ints, Ints]:
    """Return these entities' pages that others link to, and how often: by entity, most first."""
    owners, wanted, cited = reader.owners, is_owned_by(reader, entity_ids), []
    for block in links_near(reader, entity_ids):
        places = np.flatnonzero(wanted.take(block.targets))
        sources, targets = block.page_ids[block.pages_at(places)], block.targets[places]
        cited.append(targets[owners[sources] != owners[targets]])
    page_ids, citations = count_each(joined(cited))
    order = np.lexsort((-citations, owners[page_ids]))
    return page_ids[order], citations[order]
