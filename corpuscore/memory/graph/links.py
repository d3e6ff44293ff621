"""Reading and replacing the page-to-page links, which point forward only."""

from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from corpuscore.db import PACKED, Ints, among, as_json, ints, joined, json_text, unpack
from corpuscore.memory import Reader, Writer
from corpuscore.memory.graph.counts import CountChanges
from corpuscore.memory.schema.pages import page_links
from corpuscore.memory.schema.views import links_seen_by

_PAGES_PER_BLOCK = 32_768
_GATHER = (
    "SELECT json_group_array(page_id), json_group_array(seen_at),"
    " json_group_array(length(targets) / 4), CAST(group_concat(targets, '') AS BLOB),"
    " json_group_array(page_id) FILTER (WHERE places IS NOT NULL),"
    " CAST(group_concat(places, '') AS BLOB)"
)
# One probe per entity that has links at all; see the table's definition.
CITING_ENTITIES = (
    "entity_counts AS citing CROSS JOIN entity_links ON citing.outdegree > 0 AND source = citing.id"
)


class LinkBlock(NamedTuple):
    """Some fetched pages: their ids, times and numbers of links, and all their targets."""

    page_ids: Ints
    times: Ints
    lengths: Ints
    targets: Ints
    places: Ints | None = None
    """Each link's place, from 1, or 0 if it has none. None if no link has one."""

    @property
    def sources(self) -> Ints:
        """The source page of each target."""
        return np.repeat(self.page_ids, self.lengths)

    def split(self) -> list[Ints]:
        """Return the targets of each page."""
        ends = np.cumsum(self.lengths).tolist()
        return [self.targets[start:end] for start, end in pairwise([0, *ends])]

    def keeping(self, kept: NDArray[np.bool_]) -> "LinkBlock":
        """Return the same pages with only some of their links."""
        pages = self.pages_at(np.flatnonzero(kept))
        lengths, places = np.bincount(pages, minlength=len(self.lengths)), self.places_at(kept)
        return self._replace(lengths=lengths, targets=self.targets[kept], places=places)

    def places_at(self, indexes: Ints | NDArray[np.bool_]) -> Ints | None:
        return None if self.places is None else self.places[indexes]

    def pages_at(self, indexes: Ints) -> Ints:
        """Map indexes into `targets` to the indexes of their source pages in `page_ids`."""
        return np.searchsorted(np.cumsum(self.lengths), indexes, side="right")


def links_of(reader: Reader, page_ids: Ints, crawl_id: int | None = None) -> Iterator[LinkBlock]:
    """Yield the links of these pages in blocks, skipping pages without a 2xx fetch.

    With `crawl_id`, they are those that the crawl saw.
    """
    links = "page_links" if crawl_id is None else f"({links_seen_by(f'({crawl_id:d})', True)})"
    for start in range(0, len(page_ids), _PAGES_PER_BLOCK):
        yield _block(
            reader,
            f"FROM json_each(?) CROSS JOIN {links} ON page_id = value",
            as_json(page_ids[start : start + _PAGES_PER_BLOCK]),
        )


def all_links(reader: Reader) -> Iterator[LinkBlock]:
    """Yield every link of the corpus, in blocks of bounded size."""
    if reader.only_pages is not None and not reader.wave_id:
        yield from links_of(reader, np.flatnonzero(reader.only_pages))
        return
    after = 0
    source = "FROM (SELECT * FROM page_links WHERE page_id > ? ORDER BY page_id LIMIT 8192)"
    while len((block := _block(reader, source, after)).page_ids):
        yield block
        after = int(block.page_ids[-1])


def links_near(reader: Reader, entity_ids: Iterable[int]) -> Iterator[LinkBlock]:
    """Return blocks that hold every link from or to these entities' pages, and perhaps others."""
    if reader.wave_id:  # who cites whom is only kept for the present
        return all_links(reader)
    # An entity that was never seen has no fetched page, and none that is linked to.
    ids = reader.sql_json(
        "SELECT json_group_array(entity_counts.id) FROM json_each(?)"
        " CROSS JOIN entity_counts ON entity_counts.id = value AND last_seen IS NOT NULL",
        json_text(list(entity_ids)),
    )
    if not ids:
        return iter(())
    if len(ids) > 20:  # finding who cites them would take longer than reading everything
        return all_links(reader)
    citing = reader.sql_json(
        f"SELECT json_group_array(DISTINCT source) FROM {CITING_ENTITIES}"
        " AND target IN (SELECT value FROM json_each(?))",
        json_text(ids),
    )
    page_ids = pages_owned_by(reader, [*ids, *citing])
    if len(page_ids) > reader.counters.next_page // 4:  # a scan beats that many probes
        return all_links(reader)
    return links_of(reader, page_ids)


def pages_owned_by(reader: Reader, entity_ids: Iterable[int]) -> Ints:
    return np.flatnonzero(is_owned_by(reader, entity_ids))


def is_owned_by(reader: Reader, entity_ids: Iterable[int]) -> NDArray[np.bool_]:
    """Return a mask, indexed by page id, of the pages that these entities own."""
    if len(ids := ints(entity_ids)) == 1:  # ten times as fast
        return np.asarray(reader.owners == int(ids[0]))
    chosen = np.zeros(reader.counters.next_entity, bool)
    chosen[ids] = True
    return chosen.take(reader.owners)


def _block(reader: Reader, source: str, parameter: object) -> LinkBlock:
    """Read some pages' links, less those that the reader's filter leaves out."""
    row = reader.sql(f"{_GATHER} {source}", parameter).one()
    page_ids, times, lengths, placed = (ints(msgspec.json.decode(row[at])) for at in (0, 1, 2, 4))
    block = LinkBlock(page_ids, times, lengths, unpack(row[3]))
    if len(placed):
        places = np.zeros(len(block.targets), np.int8)
        places[np.repeat(np.isin(page_ids, placed), lengths)] = np.frombuffer(
            row[5] or b"", np.int8
        )
        block = block._replace(places=places)
    if reader.only_places is not None:
        block = block.keeping(
            reader.only_places[block.places if len(placed) else 0 * block.targets]
        )
    if reader.only_pages is not None:
        block = block.keeping(np.repeat(reader.only_pages[page_ids], block.lengths))
    return block


def stored_links(reader: Reader, page_ids: Iterable[int]) -> dict[int, Ints]:
    """Return the target page ids of those of the pages that hold a 2xx fetch."""
    return {
        page_id: targets
        for block in links_of(reader, ints(page_ids))
        for page_id, targets in zip(block.page_ids.tolist(), block.split(), strict=True)
    }


def replace_links(
    writer: Writer,
    links: dict[int, tuple[float, Ints] | None],
    counts: CountChanges | None = None,
    unchanged: Container[int] = (),
) -> None:
    """Set each page's fetch time and distinct targets, and update the counts. None removes them.

    The links of an `unchanged` page keep their places, if they are the same links.
    """
    counts, places = counts or CountChanges(), dict[int, Ints]()
    for block in links_of(writer, ints(links)):
        _count(writer, counts, block, -1)
        if block.places is not None:
            placed = block._replace(targets=block.places).split()
            for id_, old, own in zip(block.page_ids.tolist(), block.split(), placed, strict=True):
                new = links[id_]
                if new and id_ in unchanged and own.all() and np.array_equal(old, new[1]):
                    places[id_] = own
    held = {page_id: value for page_id, value in links.items() if value}
    block = LinkBlock(
        ints(held),
        ints(max(1, int(at)) for at, _ in held.values()),
        ints(len(targets) for _, targets in held.values()),
        joined(targets for _, targets in held.values()),
        joined(places.get(id_, 0 * ids) for id_, (_, ids) in held.items()) if places else None,
    )
    _count(writer, counts, block, 1)
    counts.seen(writer.owners[block.page_ids], block.times)
    counts.seen(writer.owners[block.targets], np.repeat(block.times, block.lengths))
    counts.write(writer)
    blobs = (targets.astype(PACKED).tobytes() for _, targets in held.values())
    kept = (places[id_].tobytes() if id_ in places else None for id_ in held)
    rows = sorted(zip(held, block.times.tolist(), blobs, kept, strict=True))
    writer.write_rows("INSERT OR REPLACE INTO page_links VALUES {}", rows)
    if emptied := links.keys() - held.keys():
        writer.execute(page_links.delete().where(page_links.c.page_id.in_(among(emptied))))


def set_places(writer: Writer, places: dict[int, Ints]) -> None:
    """Give pages a place for each of their present links, and update the weights by place."""
    counts, owners = CountChanges(), writer.owners
    for block in links_of(writer, ints(places)):
        ends = owners[block.sources], owners[block.targets]
        counts.places(*ends, block.places, -1)
        counts.places(*ends, joined(map(places.__getitem__, block.page_ids.tolist())), 1)
    counts.write(writer)
    writer.write_rows(
        "UPDATE page_links SET places = column2 FROM (VALUES {}) WHERE page_id = column1",
        [(page_id, own.astype(np.int8).tobytes()) for page_id, own in places.items()],
    )


def _count(writer: Writer, counts: CountChanges, block: LinkBlock, sign: int) -> None:
    sources = writer.owners[block.page_ids]
    counts.links(
        np.repeat(sources, block.lengths), writer.owners[block.targets], sign, block.places
    )
    counts.count("crawled_pages", sources, sign)
    writer.counters.page_links += sign * len(block.targets)
