"""Named copies of the entities and their network, and the differences between two times."""

import time
from typing import NamedTuple

import msgspec
import numpy as np
from sqlalchemy import func, select

from corpuscore.compression import compress, decompress
from corpuscore.db import PACKED, Ints, iso, unpack
from corpuscore.errors import Conflict, NotFound, quoted
from corpuscore.memory import Memory, Reader
from corpuscore.memory.curation.labels import checked_name
from corpuscore.memory.graph import search_text
from corpuscore.memory.queries import weight_changes
from corpuscore.memory.queries.entities import WITH_COUNTS, columns
from corpuscore.memory.queries.network import all_edges, edges_as_json, network_as_json
from corpuscore.memory.schema.core import entities
from corpuscore.memory.schema.history import snapshots
from corpuscore.shapes.encoded import Json
from corpuscore.shapes.entities import Statuses, parse_statuses
from corpuscore.shapes.network import (
    Comparison,
    Link,
    NodeChange,
    Snapshot,
    SnapshotNetwork,
    SnapshotNode,
)
from corpuscore.shapes.waves import LinkChange

_CURATED = "name", "status", "prefixes", "tags", "homepage", "start_pages", "notes"


class _State(NamedTuple):
    nodes: bytes  # JSON
    edges: Ints  # rows of source, target and weight


def create(memory: Memory, name: str) -> Snapshot:
    name = checked_name(name, "A snapshot's name", 200)
    with memory.reading() as reader:
        state = _state(reader, None)
        row = {
            "name": name,
            "created_at": time.time(),
            "entities": reader.value(select(func.count()).select_from(entities)),
            "links": len(state.edges),
            "nodes": compress(state.nodes),
            "edges": compress(state.edges.astype(PACKED).tobytes()),
        }
    with memory.writing() as writer:
        if not writer.execute(snapshots.insert().prefix_with("OR IGNORE"), row).rowcount:
            raise Conflict(f"A snapshot named {quoted(name)} exists.")
        return _named(writer, name)


def delete(memory: Memory, name: str) -> Snapshot:
    with memory.writing() as writer:
        snapshot = _named(writer, name)
        writer.execute(snapshots.delete().where(snapshots.c.name == name))
    return snapshot


def list_all(reader: Reader) -> list[Snapshot]:
    created_at = iso(snapshots.c.created_at).label("created_at")
    query = select(snapshots.c.name, created_at, snapshots.c.entities, snapshots.c.links)
    return reader.objects(query.order_by(snapshots.c.created_at), Snapshot).decode()


def network_of(reader: Reader, name: str) -> Json[SnapshotNetwork]:
    nodes, edges = _state(reader, name)
    return Json(network_as_json(nodes, edges_as_json(edges).parts), SnapshotNetwork)


def look_at(reader: Reader, name: str) -> dict[int, SnapshotNode]:
    """Make a reader's edges, and the tables that `EntityFilter` reads, those of a snapshot."""
    nodes, reader.edges = _nodes_and_edges(reader, name, None)
    reader.take_connection()
    reader.sql("CREATE TEMP TABLE entities (id INTEGER PRIMARY KEY, status, search_text)")
    reader.sql("CREATE TEMP TABLE tags (category, value, entity_id)")
    rows = [(n.id, n.status, search_text(n.name, n.prefixes, n.tags)) for n in nodes.values()]
    reader.write_rows("INSERT INTO temp.entities VALUES {}", rows)
    tags = [(c, v, n.id) for n in nodes.values() for c, values in n.tags.items() for v in values]
    reader.write_rows("INSERT INTO temp.tags VALUES {}", tags)
    return nodes


def compare(
    reader: Reader, before: str, after: str | None, status: Statuses | None, limit: int | None
) -> Comparison:
    (old, old_edges), (new, new_edges) = (
        _nodes_and_edges(reader, name, status) for name in (before, after)
    )
    gained = [node for id_, node in new.items() if id_ not in old]
    lost = [node for id_, node in old.items() if id_ not in new]
    changed = [
        NodeChange(old[id_], node) for id_, node in new.items() if _differ(old.get(id_), node)
    ]
    links = weight_changes(old_edges, new_edges)
    new_links, old_links = links[links[:, 2] == 0], links[links[:, 3] == 0]
    reweighed = links[links[:, 2:].all(axis=1)]
    totals = {
        "entities_gained": len(gained),
        "entities_lost": len(lost),
        "entities_changed": len(changed),
        "links_gained": len(new_links),
        "links_lost": len(old_links),
        "links_changed": len(reweighed),
    }
    shown = reweighed[:limit].tolist()
    return Comparison(
        gained[:limit],
        lost[:limit],
        changed[:limit],
        _links(new_links[:limit, [0, 1, 3]], new),
        _links(old_links[:limit, :3], old),
        totals,
        [LinkChange(new[start].lru, new[end].lru, *weights) for start, end, *weights in shown],
        {new[id_].lru: new[id_].name for row in shown for id_ in row[:2]},
    )


def _named(reader: Reader, name: str) -> Snapshot:
    for snapshot in list_all(reader):
        if snapshot.name == name:
            return snapshot
    raise NotFound(f"There is no snapshot named {quoted(name)}.")


def _state(reader: Reader, name: str | None) -> _State:
    """Return a snapshot's nodes and edges, or with no name, the present ones."""
    if name is None:
        query = select(*columns(SnapshotNode)).select_from(WITH_COUNTS).order_by(entities.c.id)
        return _State(reader.objects(query, SnapshotNode).text, all_edges(reader))
    kept = select(snapshots).where(snapshots.c.name == _named(reader, name).name)
    row = reader.execute(kept).one()
    return _State(decompress(row.nodes), unpack(decompress(row.edges)).reshape(-1, 3))


def _nodes_and_edges(
    reader: Reader, name: str | None, status: Statuses | None
) -> tuple[dict[int, SnapshotNode], Ints]:
    text, edges = _state(reader, name)
    # One at a time, so that other threads can take the GIL.
    decode = msgspec.json.Decoder(SnapshotNode).decode
    nodes = [decode(raw) for raw in msgspec.json.decode(text, type=list[msgspec.Raw])]
    if status is not None:
        wanted = parse_statuses(status)
        nodes = [node for node in nodes if node.status in wanted]
        edges = edges[np.isin(edges[:, :2], [node.id for node in nodes]).all(axis=1)]
    return {node.id: node for node in nodes}, edges


def _differ(old: SnapshotNode | None, new: SnapshotNode) -> bool:
    """Return whether an entity was curated otherwise, in the fields that both times recorded."""
    pairs = ((getattr(old, name, None), getattr(new, name)) for name in _CURATED)
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)


def _links(edges: Ints, nodes: dict[int, SnapshotNode]) -> list[Link]:
    return [
        Link(nodes[source].lru, nodes[target].lru, nodes[target].name, nodes[source].name, weight)
        for source, target, weight in edges.tolist()
    ]
