"""Random curation, compared after every step with a naive model of pages and links."""

import random
from collections import Counter

import pytest

from corpuscore.db import ints
from corpuscore.errors import CorpuscoreError
from corpuscore.lru import RegexRule, ancestors, parse_prefix, spellings, url_to_lru
from corpuscore.memory import Memory
from corpuscore.memory.curation import boundaries, history, labels, name_page
from corpuscore.memory.graph import lrus_in_order, page_ids_of, set_places, stored_links
from corpuscore.memory.pages import ingest
from corpuscore.memory.pages.listing import page_ids_in_order, read_pages
from corpuscore.memory.queries.entities import EntityFilter, list_entities
from corpuscore.memory.queries.network import network
from corpuscore.shapes.entities import STATUSES, EntityDetails
from corpuscore.shapes.fetching import FetchedPage
from corpuscore.shapes.network import PLACES

HOSTS = ["a.test", "www.a.test", "x.a.test", "b.test", "c.test", "gov.uk", "www.gov.uk", "d.gov.uk"]
RULES = ["path-1", "path-2", "subdomain", "page", "prefix+1", RegexRule(r"(.*?p:q\|)p:")]


def random_url(rng):
    path = "/".join(rng.choices(["p", "q", "pq"], k=rng.randint(0, 3))) + rng.choice(["", "", "/"])
    return f"{rng.choice(['http', 'https'])}://{rng.choice(HOSTS)}/{path}"


class Study:
    def __init__(self, folder, seed):
        self.folder, self.memory, self.rng = folder, Memory(folder), random.Random(seed)
        self.links = {}
        self.places = {}
        self.must_know = set()
        self.clock = 1000

    def entities(self):
        with self.memory.reading() as reader:
            return list_entities(reader, EntityFilter(), shape=EntityDetails).decode()

    def curated(self):
        """All that undoing a step must bring back."""
        with self.memory.reading() as reader:
            rules = reader.rules.rules
        shown = [
            (e.id, e.lru, e.name, e.status, e.prefixes, e.tags, e.pages) for e in self.entities()
        ]
        return shown, rules

    def add_pages(self):
        pages = []
        for _ in range(self.rng.randint(1, 4)):
            self.clock += 1
            lru = url_to_lru(random_url(self.rng))
            lru = self.rng.choice([lru, *list(self.links)[-1:], lru])
            if any(twin in self.must_know for twin in spellings(lru)[1:]):
                continue  # one would replace the other
            links = [url_to_lru(random_url(self.rng)) for _ in range(self.rng.randint(0, 5))]
            status = self.rng.choice([200, 200, 200, 404, 503, 304])
            pages.append(FetchedPage(lru, status, self.clock, links))
            self.must_know.add(lru)
            if status == 404 or (status == 200 and self.links.get(lru) != set(links)):
                self.places.pop(lru, None)
            if status == 200:
                self.links[lru] = set(links)
            elif status == 404:
                self.links.pop(lru, None)
        with self.memory.indexing() as writer:
            ingest(writer, pages)

    def place_links(self):
        """As the cleaning of some pages does."""
        with self.memory.indexing() as writer:
            for lru in self.rng.sample(sorted(self.links), len(self.links) // 2):
                (page_id,) = page_ids_of(writer, [lru])
                targets = lrus_in_order(writer, stored_links(writer, [page_id])[page_id].tolist())
                self.places[lru] = {target: self.rng.randint(1, 3) for target in targets}
                set_places(writer, {page_id: ints(self.places[lru].values())})

    def name_page(self):
        name_page(self.memory, url_to_lru(random_url(self.rng)))

    def reopen(self):
        self.memory.close()
        self.memory = Memory(self.folder)

    def undo(self):
        history.undo(self.memory, None)

    def redo(self):
        history.redo(self.memory, None)

    def edit_labels(self):
        rng, known = self.rng, self.entities()
        url, depth = random_url(rng), rng.choice([None, None, 3, 4])
        prefix, rule, status = parse_prefix(url), rng.choice(RULES), rng.choice(STATUSES)
        rule_prefix = rng.choice(["", *[parse_prefix(host) for host in HOSTS], prefix])
        edits = [
            lambda draft: boundaries.declare_all(draft, [boundaries.read_declaration(url, depth)]),
            lambda draft: boundaries.declare_all(
                draft, [boundaries.read_declaration(prefix, None)]
            ),
            lambda draft: boundaries.add_rule(draft, rule_prefix, rule),
            lambda draft: boundaries.remove_rule(draft, rule_prefix),
        ]
        if known:
            one, other = rng.choice(known), rng.choice(known)
            owned = rng.choice(one.prefixes)
            edits += [
                lambda draft: boundaries.merge(draft, [one.id], other.id),
                lambda draft: boundaries.delete(draft, [one.id]),
                lambda draft: boundaries.add_prefix(draft, one.id, prefix),
                lambda draft: boundaries.remove_prefix(draft, one.id, owned),
                lambda draft: labels.set_status(draft, [one.id, other.id], status),
                lambda draft: labels.set_tags(draft, [one.id], {"kind": [status]}, "add"),
            ]
        before, steps = self.curated(), self.count_steps()
        history.edit_boundaries(self.memory, None, "test", rng.choice(edits))
        if self.count_steps() > steps and rng.random() < 0.4:
            after = self.curated()
            self.undo()
            assert self.curated() == before
            self.check()
            self.redo()
            assert self.curated() == after

    def count_steps(self):
        with self.memory.reading() as reader:
            return len(history.list_steps(reader, None, 0, None, 0))

    def check(self):
        entities = self.entities()
        prefixes = {prefix: entity.id for entity in entities for prefix in entity.prefixes}
        assert len(prefixes) == sum(len(entity.prefixes) for entity in entities)
        with self.memory.reading() as reader:
            known = list(reader.sql("SELECT lru FROM pages").scalars())
            assert dict(reader.sql("SELECT * FROM prefixes").all()) == prefixes
            listed = {e.id: read_pages(reader, page_ids_in_order(reader, e.id)) for e in entities}
            edges = network(reader, EntityFilter()).decode().edges
            rules, total_links = reader.rules, reader.counters.page_links
        assert self.must_know.union(*self.links.values()) <= set(known)
        owner = {}
        for lru in known:
            longest = [prefix for prefix in ancestors(lru) if prefix in prefixes][-1]
            assert len(longest) >= len(rules.propose(lru).prefix)
            owner[lru] = prefixes[longest]
        pairs = [(owner[s], owner[t]) for s, targets in self.links.items() for t in targets]
        weights = Counter((s, t) for s, t in pairs if s != t)
        assert {(s, t): weight for s, t, weight in edges} == weights
        assert total_links == len(pairs)
        for number, place in enumerate(PLACES, 1):
            placed = Counter(
                (owner[source], owner[target])
                for source, targets in self.places.items()
                for target, own in targets.items()
                if own == number and owner[source] != owner[target]
            )
            with self.memory.reading() as reader:
                stored = reader.sql(f"SELECT source, target, {place} FROM entity_links").all()
            assert {(s, t): weight for s, t, weight in stored if weight} == placed
        status = {entity.id: entity.status for entity in entities}
        for entity in entities:
            own = sorted(lru for lru in known if owner[lru] == entity.id)
            citing = [status[s] for s, t in weights if t == entity.id]
            assert entity.lru in entity.prefixes
            assert [page.lru for page in listed[entity.id]] == own
            assert [page.crawled for page in listed[entity.id]] == [p in self.links for p in own]
            assert entity.pages == len(own)
            assert entity.crawled_pages == len(self.links.keys() & set(own))
            assert entity.indegree == len(citing) - citing.count("OUT")
            assert entity.cited_by_in == citing.count("IN")
            assert entity.outdegree == sum(s == entity.id for s, _ in weights)


@pytest.mark.parametrize("seed", range(6))
def test_owners_counts_and_weights_equal_a_recount(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("corpuscore.memory.graph.moves._PAGES_AT_ONCE", 7)
    if seed % 2:  # as in a large corpus
        monkeypatch.setattr("corpuscore.memory.graph.links._PAGES_PER_BLOCK", 16)
        monkeypatch.setattr("corpuscore.memory.graph.links._LINKS_WORTH_THREADS", 0)
        monkeypatch.setattr("corpuscore.memory.queries.network._EDGES_PER_QUERY", 4)
    study = Study(tmp_path, seed)
    actions = [
        study.add_pages,
        study.edit_labels,
        study.undo,
        study.redo,
        study.name_page,
        study.reopen,
        study.place_links,
    ]
    for action in study.rng.choices(actions, weights=[6, 10, 5, 2, 1, 1, 4], k=60):
        before = study.curated()
        try:
            action()
        except CorpuscoreError:
            assert study.curated() == before
        study.check()
    assert study.links
    study.memory.close()
