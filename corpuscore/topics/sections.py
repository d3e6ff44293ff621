"""A corpus's sites as their home pages show them: links, sections, and the best for each topic."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpuscore.lru import parse_lru
from corpuscore.memory import Memory
from corpuscore.memory.graph import owners_of_pages
from corpuscore.memory.pages import find_pages
from corpuscore.memory.queries.entities import entity_map
from corpuscore.shapes.topics import Histogram, TopicDictionary
from corpuscore.system.pool import DeadlinePool
from corpuscore.topics.anchors import anchors_in
from corpuscore.topics.classifying import (
    Anchor,
    Classifier,
    Embeddings,
    Verdict,
    built_in_keywords,
    histograms,
    measures_of,
    url_parts,
)
from corpuscore.topics.scans import BATCH, UNREADABLE, scanned
from corpuscore.topics.settings import load_classifier, own_keywords, own_topics, setting
from corpuscore.topics.sites import Site, choose_sections, problem_with

_SITES_AT_ONCE = 1000


class Sections:
    """Derives sites' sections from stored pages, under the current boundaries and dictionary."""

    def __init__(self, memory: Memory, pool: DeadlinePool, embeddings: Embeddings | None) -> None:
        self.memory = memory
        self.pool = pool
        self.embeddings = embeddings
        self._lock = threading.Lock()
        self._classifier: tuple[int, Classifier] | None = None
        # By home page: the classifier, a hash of the links that it judged, and its verdicts.
        self._verdict_cache: dict[str, tuple[Classifier, int, list[Verdict]]] = {}

    def classifier(self) -> Classifier:
        """Return the corpus's classifier, cached until its settings change."""
        with self._lock, self.memory.reading() as reader:
            revision = setting(reader, "revision", 0)
            if self._classifier is None or self._classifier[0] != revision:
                nearest = self.embeddings.nearest_keywords if self.embeddings else None
                loaded = replace(load_classifier(reader), nearest_keywords=nearest)
                self._classifier = revision, loaded
                self._verdict_cache.clear()
            return self._classifier[1]

    def note(self) -> str:
        if self.embeddings:
            return f"Topics come from the dictionary, and then the model {self.embeddings.model}."
        return "Topics come from the dictionary alone: no embedding model is set under [topics]."

    def describe_dictionary(self) -> TopicDictionary:
        with self.memory.reading() as reader:
            own, built_in = own_keywords(reader), setting(reader, "built_in", True)
            corrected = own_topics(reader)
        topics = sorted({*self.classifier().dictionary.topics, *corrected})
        model = self.embeddings.model if self.embeddings else None
        size = len(built_in_keywords()) if built_in else 0
        return TopicDictionary(topics, built_in, size, own, model, self.note())

    def sites(self, entity_ids: Sequence[int]) -> Iterator[Site]:
        """Yield each entity's site, with its links classified and its best sections chosen."""
        classifier = self.classifier()
        for sites in self._linked_sites(entity_ids):
            for site in sites:
                site.verdicts = self._verdicts(classifier, site) if site.internal else []
            with self.memory.reading() as reader:
                choose_sections(reader, sites, classifier.dictionary)
            yield from sites

    def histograms(self, entity_ids: Sequence[int]) -> list[Histogram]:
        measures = [
            measures_of(url_parts(anchor.lru))
            for sites in self._linked_sites(entity_ids)
            for site in sites
            for anchor in site.internal
        ]
        with self.memory.reading() as reader:
            in_force = setting(reader, "found_cutoffs", {}), setting(reader, "chosen_cutoffs", {})
        return histograms(measures, *in_force)

    def home_pages(self, entity_ids: Sequence[int]) -> list[Site]:
        """Return the sites with their home pages only, without their links."""
        with self.memory.reading() as reader:
            known = entity_map(reader, entity_ids)
            homes = {
                entity.id: parse_lru(entity.homepage or entity.lru)
                for entity in map(known.get, entity_ids)
                if entity
            }
            stored = find_pages(reader, homes.values(), follow=True)
            return [
                Site(known[id_], stored[lru], problem_with(reader, stored[lru], id_))
                for id_, lru in homes.items()
            ]

    def _verdicts(self, classifier: Classifier, site: Site) -> list[Verdict]:
        """Classify a site's links. The cache takes 8 bytes a link, as equal verdicts are shared."""
        judged = classifier, hash(tuple(site.internal))
        known = self._verdict_cache.get(site.home.lru)
        if known is None or known[:2] != judged:
            alike: dict[Verdict, Verdict] = {}
            verdicts = classifier.classify(site.internal, site.home.lru)
            shared = [alike.setdefault(verdict, verdict) for verdict in verdicts]
            known = self._verdict_cache[site.home.lru] = (*judged, shared)
        return known[2]

    def _linked_sites(self, entity_ids: Sequence[int]) -> Iterator[list[Site]]:
        """Yield batches of sites, with the links of their home pages."""
        for sites in self._batches(entity_ids):
            readable = [site.home for site in sites if not site.problem]
            found = scanned(self.memory, self.pool, anchors_in, Anchor, readable)
            lrus = [anchor.lru for anchors in found.values() for anchor in anchors or ()]
            with self.memory.reading() as reader:
                owners = dict(zip(lrus, owners_of_pages(reader, lrus), strict=True))
            for site in sites:
                if site.problem:
                    site.problem = f"Its home page cannot be read. {site.problem}"
                elif (anchors := found[site.home.id]) is None:
                    site.problem = f"Its home page cannot be read. {UNREADABLE}"
                else:
                    site.sort_links(anchors, owners)
            yield sites

    def _batches(self, entity_ids: Sequence[int]) -> Iterator[list[Site]]:
        """Batch by readable pages, not by sites: each batch may have to wait for the writer."""
        batch, readable = [], 0
        for start in range(0, len(entity_ids), _SITES_AT_ONCE):
            for site in self.home_pages(entity_ids[start : start + _SITES_AT_ONCE]):
                batch.append(site)
                readable += not site.problem
                if readable == BATCH or len(batch) == _SITES_AT_ONCE:
                    yield batch
                    batch, readable = [], 0
        if batch:
            yield batch
