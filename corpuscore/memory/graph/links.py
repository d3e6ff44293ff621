"""Reading and replacing the page-to-page links, which point forward only."""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpuscore.db import PACKED, Ints, among, as_json, ints, joined, json_text, parse_ints, unpack
from corpuscore.memory import Reader, Writer
from corpuscore.memory.graph.counts import CountChanges
from corpuscore.memory.schema.pages import page_links
from corpuscore.memory.schema.views import links_seen_by

_PAGES_PER_BLOCK = 32_768
_GATHER = (
    "SELECT group_concat(page_id), group_concat(coalesce(seen_at, 0)),"
    " group_concat(length(targets) / 4), group_concat(page_id) FILTER (WHERE places IS NULL),"
    " CAST(group_concat(targets, '') AS BLOB), CAST(group_concat(places, '') AS BLOB) FROM "
)
_RANGE = "page_links WHERE page_id >= ? AND page_id < ?"
_SCANNING_THREADS, _LINKS_WORTH_THREADS = 2, 2_000_000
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
        some = as_json(page_ids[start : start + _PAGES_PER_BLOCK])
        block = _read(reader, f"json_each(?) CROSS JOIN {links} ON page_id = value", some)
        yield _filtered(reader, block)


def all_links(reader: Reader) -> Iterator[LinkBlock]:
    """Yield every link of the corpus, in blocks of bounded size."""
    if reader.only_pages is not None and not reader.wave_id:
        yield from links_of(reader, np.flatnonzero(reader.only_pages))
        return
    starts = range(0, reader.counters.next_page, _PAGES_PER_BLOCK)
    is_shared = not reader.wave_id and not isinstance(reader, Writer)
    with ExitStack() as exits:
        blocks: Iterable[LinkBlock] = (_read_range(reader, start) for start in starts)
        if is_shared and reader.counters.page_links >= _LINKS_WORTH_THREADS:
            others = [
                exits.enter_context(reader.memory.reading()) for _ in range(_SCANNING_THREADS)
            ]
            if all(other.counters == reader.counters for other in others):  # the same links
                threads = exits.enter_context(ThreadPoolExecutor(len(others)))
                blocks = _read_ahead(threads, others, starts)
        yield from (_filtered(reader, block) for block in blocks if len(block.page_ids))


def _read_ahead(threads: Executor, readers: list[Reader], starts: range) -> Iterator[LinkBlock]:
    """Yield ranges in order, with each reader at work on one meanwhile."""
    pending = deque[Future[LinkBlock]]()
    for reader, start in zip(cycle(readers), starts, strict=False):
        done = [pending.popleft().result()] if len(pending) == len(readers) else []
        pending.append(threads.submit(_read_range, reader, start))
        yield from done
    yield from (future.result() for future in pending)


def _read_range(reader: Reader, start: int) -> LinkBlock:
    return _read(reader, _RANGE, start, start + _PAGES_PER_BLOCK)


def links_near(reader: Reader, entity_ids: Iterable[int]) -> Iterator[LinkBlock]:
    """Return blocks that hold every link from or to these entities' pages, and perhaps others."""
    if reader.wave_id:  # who cites whom is only kept for the present
        return all_links(reader)
    # An entity that was never seen has no fetched page, and none that is linked to.
    seen = reader.sql_json(
        "SELECT json_group_array(json_array(entity_counts.id, indegree)) FROM json_each(?)"
        " CROSS JOIN entity_counts ON entity_counts.id = value AND last_seen IS NOT NULL",
        json_text(list(entity_ids)),
    )
    if not seen:
        return iter(())
    ids, indegrees = map(list, zip(*seen, strict=True))
    if len(ids) > 20 or max(indegrees) > reader.counters.next_entity // 4:
        return all_links(reader)  # finding who cites them would cost more than it saves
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


def _read(reader: Reader, rows: str, *parameters: object) -> LinkBlock:
    *numbers, targets, known = reader.sql(_GATHER + rows, *parameters).one()
    page_ids, times, lengths, unplaced = map(parse_ints, numbers)
    block = LinkBlock(page_ids, times, lengths, unpack(targets))
    if not known:
        return block
    if not len(unplaced):
        return block._replace(places=np.frombuffer(known, np.int8))
    places = np.zeros(len(block.targets), np.int8)
    places[np.repeat(~np.isin(page_ids, unplaced), lengths)] = np.frombuffer(known, np.int8)
    return block._replace(places=places)


def _filtered(reader: Reader, block: LinkBlock) -> LinkBlock:
    """Leave out the links that the reader's masks do."""
    if reader.only_places is not None:
        places = 0 * block.targets if block.places is None else block.places
        block = block.keeping(reader.only_places[places])
    if reader.only_pages is not None:
        block = block.keeping(np.repeat(reader.only_pages[block.page_ids], block.lengths))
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
