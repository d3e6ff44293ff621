"""Peeks, relevance and snowballs by relevance, on one server with a corpus for each test."""

import itertools
from contextlib import closing

import numpy as np
import pytest

from corpuscore.api.serving import running
from corpuscore.client import Client
from corpuscore.config import load_config
from corpuscore.db import pair_keys
from corpuscore.errors import Conflict, InvalidInput, NotFound
from corpuscore.memory import Memory
from corpuscore.prospects import evidence
from corpuscore.prospects.addresses import NO_ADDRESSES
from corpuscore.prospects.citers import Citers
from corpuscore.prospects.features import Features
from tests.support.servers import write_config
from tests.support.two_subjects import SEEDS, about, crawl_seeds, page, publish, settle
from tests.support.web import Reply, Web, redirect

_numbers = itertools.count()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Web() as web:
        publish(web)
        folder = tmp_path_factory.mktemp("prospects")
        config = load_config(write_config(folder, crawl={"proxy": web.proxy}))
        with running(config) as url:
            yield web, url, config.directory


@pytest.fixture
def web(served):
    served[0].requests.clear()
    return served[0]


@pytest.fixture
def empty(served):
    with Client(served[1], corpus=(name := f"study{next(_numbers)}")) as client:
        client.create_corpus(name)
        client.folder = served[2] / name
        yield client


@pytest.fixture
def corpus(empty):
    crawl_seeds(empty)
    return empty


def peek(client, *lrus, **options):
    client.peek(list(lrus) or None, **options)
    settle(client)


def best(client, count, **options):
    return {row.name for row in client.get_prospects(limit=count, sort="relevance", **options)}


def rows(client, **options):
    return {row.name: row for row in client.get_prospects(min_cited_by_in=0, **options)}


def cite(client, *hosts):
    client.add_pages([{"url": "http://citer.test/", "links": [f"http://{h}/" for h in hosts]}])
    client.set_statuses(["citer.test"], "IN")


def test_peeks_put_the_subject_first_and_change_nothing_else(web, corpus):
    def state():
        return corpus.get_summary(), corpus.get_web_entities(), corpus.get_crawls()

    before = state()
    assert {row.name for row in corpus.get_prospects(limit=12)} >= about("cooking")
    peek(corpus, limit=20)
    peek(corpus)
    assert len(web.fetched("http://site")) == len(set(web.fetched("http://site"))) == 30
    assert state() == before

    listed = corpus.get_prospects(sort="relevance")
    assert {row.name for row in listed[:10]} == about("estuary")
    assert listed[9].relevance > 0.5 > listed[10].relevance
    assert listed == corpus.get_prospects(sort="relevance")
    assert listed[3:8] == corpus.get_prospects(sort="relevance", offset=3, limit=5)
    first = listed[0]
    assert (first.peek.title, first.peek.description) == (
        f"Home of {first.name}",
        "All about estuary",
    )
    assert first.reasons[0] == "Cited in the text of 2 IN sites."
    shared = first.reasons[1].replace("”", "“").split("“")[1::2]
    assert shared and all(word in page(first.name, "estuary") for word in shared)
    assert {row.name for row in listed[-2:]} == {"hosting.test", "themes.test"}
    assert "Cited only in the menus" in rows(corpus)["themes.test"].reasons[0]
    assert rows(corpus).keys() - rows(corpus, platforms=False).keys() == {"hosting.test"}


def test_the_order_learns_from_a_topic_and_from_decisions(corpus):
    assert not best(corpus, 30) & {"hosting.test", "themes.test"}  # even before any peek
    peek(corpus)
    assert best(corpus, 20, topic="Checkmates and GAMBITS") == about("chess") | about("estuary")
    assert "topic's words" in rows(corpus, topic="gambits")["site2.test"].reasons[1]
    for liked, disliked in (("chess", "cooking"), ("cooking", "chess")):
        corpus.set_statuses(sorted(about(liked))[:3], "IN")
        corpus.set_statuses(sorted(about(disliked))[:3], "OUT")
        assert best(corpus, 17) == about("estuary") | set(sorted(about(liked))[3:])


def test_when_to_stop(corpus):
    peek(corpus)
    assert corpus.get_prospecting_progress().likely_left is None
    corpus.set_statuses(sorted(about("estuary"))[:6], "IN")
    corpus.set_statuses(sorted(about("chess"))[:8] + sorted(about("cooking"))[:8], "OUT")
    progress = corpus.get_prospecting_progress()
    assert (progress.recent, progress.recent_in, progress.prospects) == (22, 6, 10)
    assert progress.likely_left in (3, 4, 5)
    corpus.undo()
    assert corpus.get_prospecting_progress().recent == 6


@pytest.mark.parametrize(
    ("subject", "other"),
    [
        ("河口疏浚 潮汐湿地 泥沙淤积 海岸生态 盐度变化", "象棋比赛 开局策略 残局技巧 冠军选手"),
        ("устье дноуглубление осадки приливы болото", "шахматы гамбит эндшпиль турнир пешка"),
    ],
)
def test_other_scripts(web, empty, subject, other):
    hosts = [f"other{n}.test" for n in range(6)]
    for n, host in enumerate(hosts):
        web.add(f"http://{host}/", page(host, subject if n % 2 else other))
    empty.add_pages([{"url": f"http://{s}/", "html": page(s, subject, hosts)} for s in SEEDS])
    empty.set_statuses(SEEDS, "IN")
    peek(empty)
    assert best(empty, 3) == set(hosts[1::2])


def test_a_failure_is_a_peek_and_the_rules_of_a_crawl_hold(web, empty):
    web.add("http://shy.test/robots.txt", Reply(body="User-agent: *\nDisallow: /"))
    web.add("http://gone.test/", Reply(404))
    web.add("http://picture.test/", Reply(body=b"GIF89a", content_type="image/gif"))
    web.add("http://moved.test/", redirect("http://site0.test/"))
    private = web.serve().removeprefix("http://")
    assert empty.get_prospects(sort="relevance", topic="anything") == []
    empty.set_crawl_settings({"user_agent": "Estuary study"})
    cite(empty, "shy.test", "gone.test", "picture.test", "moved.test", private)
    peek(empty)
    found = {name: row.peek for name, row in rows(empty).items()}
    assert found.pop("moved.test").title == "Home of site0.test"
    assert "robots.txt" in found.pop("shy.test").error and "404" in found.pop("gone.test").error
    assert "not HTML" in found.pop("picture.test").error
    assert ["private" in each.error for each in found.values()] == [True]
    assert not web.fetched("http://shy") and not web.fetched(f"http://{private}")
    assert {request.headers["user-agent"] for request in web.requests} == {"Estuary study"}
    assert empty.peek() == 0
    web.page("http://gone.test/", title="Back")
    peek(empty, "gone.test")
    assert rows(empty)["gone.test"].peek.title == "Back"

    with pytest.raises(InvalidInput, match="cited or relevance"):
        empty.get_prospects(sort="best")
    with pytest.raises(NotFound):
        empty.peek(["unknown.test"])
    with pytest.raises(InvalidInput, match="min_relevance"):
        empty.snowball(min_relevance=2)


def test_peeks_follow_merges_and_are_erased(web, empty):
    web.add("http://alias.test/", redirect("http://site1.test/"))
    cite(empty, "site0.test", "site1.test", "site2.test", "alias.test")
    peek(empty, "site1.test", "site2.test", "alias.test")
    empty.merge("site2.test", "site0.test")
    assert rows(empty)["site0.test"].peek.title == "Home of site2.test"
    empty.undo()
    assert rows(empty)["site0.test"].peek is None and rows(empty)["site2.test"].peek

    empty.erase_web_entity("site1.test")
    settle(empty)
    with pytest.raises(Conflict, match="erased"):
        empty.peek("site1.test")
    peek(empty, "alias.test")
    assert "erased" in rows(empty)["alias.test"].peek.error
    stored = b"".join(path.read_bytes() for path in empty.folder.glob("peeks.sqlite*"))
    assert b"Home of site2.test" in stored and b"Home of site1.test" not in stored


def test_a_list_by_citations_does_not_wait_for_many_pages(empty):
    html = page("many.test", "estuary", ["site0.test"])
    empty.add_pages([{"url": f"http://many{n}.test/", "html": html} for n in range(33)])
    empty.set_statuses([f"many{n}.test" for n in range(33)], "IN")
    assert "topic" not in str(rows(empty, topic="neighbours")["site0.test"].reasons)
    for sort in ("relevance", "cited"):
        assert "topic" in str(rows(empty, topic="neighbours", sort=sort)["site0.test"].reasons)


def test_a_snowball_takes_in_only_the_relevant_and_the_record_says_so(corpus):
    corpus.set_statuses(["site0.test"], "IN")
    corpus.snowball([], min_relevance=0.5)
    settle(corpus)
    members = {entity.name for entity in corpus.get_web_entities("IN")}
    assert members == about("estuary") | set(SEEDS)
    assert corpus.get_web_entities("OUT") == []
    record = corpus.get_methods_record()
    assert {each.name for each in record.taken_in} == about("estuary") - {"site0.test"}
    assert "relevance of 0.5" in record.taken_in[0].reason
    assert corpus.get_prospecting_progress().recent == 1


def test_a_large_corpus_listed_by_citations_fits_no_model(client, monkeypatch):
    monkeypatch.setattr("corpuscore.prospects.service.FEW_LINKS", 0)
    client.add_pages([{"url": "http://a.test/", "links": ["http://b.test/", "https://x.com/"]}])
    client.set_status("http://a.test/", "IN")
    assert [(p.name, p.relevance) for p in client.get_prospects(platforms=False)] == [
        ("b.test", None)
    ]
    fitted = {each.name: each.relevance for each in client.get_prospects(sort="relevance")}
    client.add_pages([{"url": "http://a.test/more", "links": ["http://c.test/"]}])
    assert {each.name: each.relevance for each in client.get_prospects()} == fitted | {
        "c.test": None
    }


def test_evidence_read_in_small_blocks_is_that_of_the_whole(corpus, monkeypatch):
    corpus.add_pages(
        [{"url": f"http://long.test/{n}", "html": page("long.test", "estuary")} for n in range(20)]
    )
    edges = np.array(corpus.get_network().edges)
    in_text = np.array(corpus.get_network(place="content").edges)
    with closing(Memory(corpus.folder)) as memory, memory.reading() as reader:
        size, addresses = reader.counters.next_entity, NO_ADDRESSES.updated(reader)
        sample = evidence._sample(reader, addresses.sampling_keys)
        assert np.bincount(reader.owners[sample]).max() == evidence.PAGES_PER_ENTITY
        monkeypatch.setattr(evidence, "_IDS_AT_ONCE", 3)
        assert evidence._sample(reader, addresses.sampling_keys) == sample
        monkeypatch.setattr("corpuscore.prospects.citers._EDGES_PER_BLOCK", 5)
        citers, whole = Citers(reader), Features(size, edges[:, 1], edges[:, 0])
    weights, ids = np.random.default_rng(0).random(size), np.arange(size)[::-2]
    assert np.allclose(citers.scores(weights), whole.scores(weights[whole.terms]))
    assert np.allclose(citers.rows(ids) @ weights, citers.scores(weights)[ids])
    citing = np.arange(size) != edges[0, 0]
    for counts, kept in zip(citers.count(citing), (edges, in_text), strict=False):
        assert counts.tolist() == np.bincount(kept[citing[kept[:, 0]], 1], minlength=size).tolist()

    corpus.call("WebEntity.merge", "site0.test", "site1.test")
    corpus.call("WebEntity.addPrefix", "site2.test", "renamed.test")
    corpus.call("WebEntity.removePrefix", "renamed.test", "site2.test")
    cite(corpus, "newcomer.test")
    with closing(Memory(corpus.folder)) as memory, memory.reading() as reader:
        updated, fresh = addresses.updated(reader), NO_ADDRESSES.updated(reader)
    assert (updated.sites == fresh.sites).all()
    assert (updated.sampling_keys == fresh.sampling_keys).all()
    assert sorted(pair_keys(updated.ids, updated.terms)) == sorted(
        pair_keys(fresh.ids, fresh.terms)
    )
