"""A corpus's sites as their home pages show them: links, sections, and the best for each topic."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from corpuscore.deadline import DeadlinePool
from corpuscore.lru import lru_to_url, parse_lru
from corpuscore.memory import Memory, Reader
from corpuscore.memory.listing import entity_map, owners_of_pages
from corpuscore.shapes.entities import Entity
from corpuscore.shapes.topics import Histogram, HomeLink, Section, StudiedSite, TopicDictionary
from corpuscore.topics.anchors import anchors_in
from corpuscore.topics.best_sections import ranked_sections
from corpuscore.topics.built_in import built_in_keywords
from corpuscore.topics.classifier import Classifier, Verdict, page_key
from corpuscore.topics.cutoffs import histograms
from corpuscore.topics.embeddings import Embeddings
from corpuscore.topics.kinds import Anchor, measures_of
from corpuscore.topics.scans import BATCH, UNREADABLE, scanned
from corpuscore.topics.settings import load_classifier, own_keywords, setting
from corpuscore.topics.stored_pages import NOT_FETCHED, StoredPage, stored_pages
from corpuscore.topics.words import address_of

# A topic's best section gives way to the next if it proves dead, this many times.
CANDIDATES = 3
_REMEMBERED_HOME_PAGES = 200


@dataclass
class Choice:
    """A topic's section: its link on the home page, where that leads, and what is wrong there."""

    anchor: Anchor
    page: StoredPage
    problem: str | None

    @property
    def is_untried(self) -> bool:
        return self.problem == NOT_FETCHED


@dataclass
class Site:
    entity: Entity
    home: StoredPage
    problem: str | None
    internal: list[Anchor] = field(default_factory=list)
    external: list[Anchor] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    best: dict[str, Choice] = field(default_factory=dict)

    def links(self) -> list[HomeLink]:
        best = {choice.anchor for choice in self.best.values()}
        links = []
        for anchor, verdict in zip(self.internal, self.verdicts, strict=True):
            link = HomeLink(lru_to_url(anchor.lru), anchor.text, anchor.menu_position, True)
            link.kind, link.topic, link.topic_source, link.keyword = verdict
            link.best = anchor in best
            links.append(link)
        return links + [
            HomeLink(lru_to_url(lru), text, place, False) for lru, text, place in self.external
        ]

    def sections(self) -> list[Section]:
        site = self.entity.lru, self.entity.name
        found = [
            Section(*site, link.topic, link.url, link.text, source, link.keyword, link.best)
            for link in self.links()
            if link.kind == "section" and link.topic and (source := link.topic_source)
        ]
        return sorted(found, key=lambda section: (section.topic, not section.best))

    def summary(self) -> StudiedSite:
        sections = sum(verdict.kind == "section" for verdict in self.verdicts)
        problem = self.problem
        if not problem and not sections:
            problem = "Its home page links to no section. A script may build its menu."
        counts = len(self.internal), len(self.external), sections, len(self.best)
        return StudiedSite(self.entity.lru, self.entity.name, self.home.url, *counts, problem)


class Sections:
    """Everything is derived from stored pages, under today's boundaries and dictionary."""

    def __init__(self, memory: Memory, pool: DeadlinePool, embeddings: Embeddings | None) -> None:
        self.memory = memory
        self.pool = pool
        self.embeddings = embeddings
        self._lock = threading.Lock()
        self._classifier: tuple[int, Classifier] | None = None
        self._verdicts = lru_cache(_REMEMBERED_HOME_PAGES)(Classifier.classify)

    def classifier(self) -> Classifier:
        with self._lock, self.memory.reading() as reader:
            revision = setting(reader, "revision", 0)
            if self._classifier is None or self._classifier[0] != revision:
                nearest = self.embeddings.nearest_keywords if self.embeddings else None
                loaded = replace(load_classifier(reader), nearest_keywords=nearest)
                self._classifier = revision, loaded
                self._verdicts.cache_clear()
            return self._classifier[1]

    def note(self) -> str:
        if self.embeddings:
            return f"Topics come from the dictionary, and then the model {self.embeddings.model}."
        return "Topics come from the dictionary alone: no embedding model is set under [topics]."

    def describe_dictionary(self) -> TopicDictionary:
        with self.memory.reading() as reader:
            own, built_in = own_keywords(reader), setting(reader, "built_in", True)
        topics = self.classifier().dictionary.topics
        model = self.embeddings.model if self.embeddings else None
        size = len(built_in_keywords()) if built_in else 0
        return TopicDictionary(topics, built_in, size, own, model, self.note())

    def sites(self, entity_ids: Sequence[int]) -> Iterator[Site]:
        classifier = self.classifier()
        for site in self._linked_sites(entity_ids):
            if site.internal:
                site.verdicts = self._verdicts(classifier, tuple(site.internal), site.home.lru)
                with self.memory.reading() as reader:
                    site.best = _choose(reader, site, classifier)
            yield site

    def histograms(self, entity_ids: Sequence[int]) -> list[Histogram]:
        measures = [
            measures_of(address_of(anchor.lru))
            for site in self._linked_sites(entity_ids)
            for anchor in site.internal
        ]
        with self.memory.reading() as reader:
            in_force = setting(reader, "found_cutoffs", {}), setting(reader, "chosen_cutoffs", {})
        return histograms(measures, *in_force)

    def home_pages(self, entity_ids: Sequence[int]) -> list[Site]:
        """The sites, without their links."""
        with self.memory.reading() as reader:
            known = entity_map(reader, entity_ids)
            homes = {
                entity.id: parse_lru(entity.homepage or entity.lru)
                for entity in map(known.get, entity_ids)
                if entity
            }
            stored = stored_pages(reader, homes.values())
            return [
                Site(known[id_], stored[lru], _problem(reader, stored[lru], id_))
                for id_, lru in homes.items()
            ]

    def _linked_sites(self, entity_ids: Sequence[int]) -> Iterator[Site]:
        for start in range(0, len(entity_ids), BATCH):
            sites = self.home_pages(entity_ids[start : start + BATCH])
            readable = [site.home for site in sites if not site.problem]
            found = scanned(self.memory, self.pool, anchors_in, Anchor, readable)
            for site in sites:
                if site.problem:
                    site.problem = f"Its home page cannot be read. {site.problem}"
                elif (anchors := found[site.home.fetch.page_id]) is None:
                    site.problem = f"Its home page cannot be read. {UNREADABLE}"
                else:
                    self._sort_links(site, anchors)
                yield site

    def _sort_links(self, site: Site, anchors: list[Anchor]) -> None:
        own_page = page_key(site.home.lru)
        with self.memory.reading() as reader:
            owners = owners_of_pages(reader, [anchor.lru for anchor in anchors])
        for anchor, owner in zip(anchors, owners, strict=True):
            if owner != site.entity.id:
                site.external.append(anchor)
            elif page_key(anchor.lru) != own_page:
                site.internal.append(anchor)


def _choose(reader: Reader, site: Site, classifier: Classifier) -> dict[str, Choice]:
    ranked = ranked_sections(site.internal, site.verdicts, classifier.dictionary)
    candidates = {topic: anchors[:CANDIDATES] for topic, anchors in sorted(ranked.items())}
    stored = stored_pages(reader, (each.lru for anchors in candidates.values() for each in anchors))
    # No page may stand for two topics, and one that is linked to directly has the first claim.
    taken = {page_key(site.home.lru): "the home page"}
    for topic, anchors in candidates.items():
        taken |= {page_key(anchor.lru): f"a section on {topic}" for anchor in anchors}
    best = {}
    for topic, anchors in candidates.items():
        choices = []
        for anchor in anchors:
            page, own_name = stored[anchor.lru], f"a section on {topic}"
            holder = taken.setdefault(page_key(page.lru), own_name)
            problem = _problem(reader, page, site.entity.id)
            if holder != own_name:
                problem = f"It redirects to {holder}."
            choices.append(Choice(anchor, page, problem))
        alive = (each for each in choices if not each.problem or each.is_untried)
        best[topic] = next(alive, choices[0])
    return best


def _problem(reader: Reader, page: StoredPage, entity_id: int) -> str | None:
    if page.fetch.page_id and reader.owners[page.fetch.page_id] != entity_id:
        return f"It leads to {page.url}, in another web entity."
    return page.problem
