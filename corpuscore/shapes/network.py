"""Links between web entities, and snapshots of them."""

from typing import Literal, NamedTuple, get_args

from corpuscore.errors import InvalidInput, quoted
from corpuscore.shapes.entities import Page, Status, Statuses, Tags, TagValues
from corpuscore.shapes.results import Drawable, Frozen, Struct
from corpuscore.shapes.search import PageFilter
from corpuscore.shapes.waves import LinkChange

Edge = tuple[int, int, int]
Place = Literal["content", "other", "template"]
PLACES: tuple[Place, ...] = get_args(Place)
"""A link that stands in several places takes the first. Stored, they count from 1."""


class LinkFilter(Frozen, frozen=True, omit_defaults=True):
    """Which links a call reads. `@method` makes a parameter of each field."""

    place: list[str] | str | None = None
    matching: str | None = None
    wave: str | None = None
    partial: bool = False

    @property
    def places(self) -> tuple[Place, ...]:
        """The places asked for, in order. None is listed if any will do."""
        given = [self.place] if isinstance(self.place, str) else self.place or []
        wanted = {name.strip().lower() for each in given for name in each.split(",")}
        for name in wanted.difference(PLACES):
            raise InvalidInput(f"{quoted(name)} is not a place. Use {', '.join(PLACES)}.")
        return tuple(place for place in PLACES if place in wanted)

    def of_pages(self, status: Statuses | None, tags: TagValues | None) -> PageFilter:
        """Return the filter for the text of the pages whose links it reads."""
        return PageFilter(
            status=status, tags=tags, partial=self.partial, matching=self.matching, wave=self.wave
        )

    def described(self) -> dict[str, str]:
        """Return what it keeps, for a record or a file's description."""
        named = {"place": ", ".join(self.places), "matching": self.matching, "wave": self.wave}
        is_partial = self.partial and (self.places or self.matching)
        named["partial"] = "pages that awaited their text are left out" if is_partial else None
        return {name: value for name, value in named.items() if value}


ALL_LINKS = LinkFilter()


class Link(Struct):
    """An entity link. `weight` counts distinct pairs of source page and target page."""

    source: str
    target: str
    target_name: str
    source_name: str
    weight: int


class PageLink(Struct):
    """One hyperlink, as two URLs, with its context as in `LinkOfPage`."""

    source: str
    target: str
    anchor: str | None = None
    sentence: str | None = None
    place: Place | None = None
    rel: list[str] = []


class LinkOfPage(Struct):
    """A page's link to one URL. All else is null if the page was stored without its HTML.

    `anchor` is its text, or that of its image. `sentence` is the one that holds it.
    """

    url: str
    anchor: str | None = None
    sentence: str | None = None
    place: Place | None = None
    rel: list[str] = []


class Anchor(Struct):
    """Words with which `entities` other web entities link to one, in `links` links."""

    text: str
    entities: int
    links: int


class Anchors(Struct):
    """The commonest anchors in `pages_read` of the `pages` that link to a web entity."""

    anchors: list[Anchor]
    pages: int
    pages_read: int


class CitedPage(Page):
    """A page, with the number of other entities' pages that link to it."""

    citations: int


class Node(Struct):
    """A web entity in a network."""

    id: int
    lru: str
    name: str
    status: Status
    crawled_pages: int
    crawl_state: str | None


class Network(Drawable):
    """Web entities, and the edges between them as `[source_id, target_id, weight]`."""

    nodes: list[Node]
    edges: list[Edge]


class Named(NamedTuple):
    id: int
    lru: str
    name: str


Measure = Literal["indegree", "outdegree", "pagerank", "betweenness", "hub", "authority"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


class MeasuredNode(Struct, gc=False):
    """A web entity's place within one network. Communities count from 1, the largest first.

    An entity with no edge is a community of its own.
    """

    id: int
    lru: str
    name: str
    indegree: int
    outdegree: int
    pagerank: float
    betweenness: float | None
    hub: float
    authority: float
    community: int


class NetworkMeasures(Struct):
    """The measures of a network. `modularity` is that of its communities.

    `betweenness_sample` is null if betweenness is exact. Otherwise it is an estimate, from the
    paths that start at this many entities.
    """

    nodes: list[MeasuredNode]
    modularity: float
    weighted: bool
    betweenness_sample: int | None

    def community_names(self) -> dict[int, str]:
        """Name each community that has an edge by its number and its most cited member."""
        first_last = sorted(self.nodes, key=lambda node: (node.indegree, -node.id))
        names = {node.community: node.name for node in first_last if node.indegree}
        return {number: f"{number}. {names[number]}" for number in sorted(names)}

    def described(self) -> str:
        """Say how it was measured, for a caption or a terminal."""
        sample = self.betweenness_sample
        return (
            f"Measures are {'weighted by hyperlinks' if self.weighted else 'unweighted'}, within"
            f" this network. Leiden communities: {len(self.community_names()):,}, with a"
            f" modularity of {self.modularity:.3f}."
        ) + (f" Betweenness is estimated from a sample of {sample:,} sources." if sample else "")


class Snapshot(Struct):
    """A named copy of the entities and their network at one time."""

    name: str
    created_at: str
    entities: int
    links: int


class SnapshotNode(Node):
    """A web entity as a snapshot keeps it. One of format 1 has no notes, home or start pages."""

    prefixes: list[str]
    tags: Tags
    pages: int
    homepage: str | None = None
    start_pages: list[str] | None = None
    notes: str | None = None


class SnapshotNetwork(Drawable):
    """What a snapshot holds."""

    nodes: list[SnapshotNode]
    edges: list[Edge]


class NodeChange(Struct):
    """A web entity whose name, status, prefixes, tags, notes, home or start pages have changed."""

    before: SnapshotNode
    after: SnapshotNode


class Comparison(Struct):
    """What was gained and lost between two times. The lists obey `limit`; `totals` does not.

    `links_changed` are there at both times, with another weight. `names` has their ends' names.
    """

    entities_gained: list[SnapshotNode]
    entities_lost: list[SnapshotNode]
    entities_changed: list[NodeChange]
    links_gained: list[Link]
    links_lost: list[Link]
    totals: dict[str, int]
    links_changed: list[LinkChange]
    names: dict[str, str]
