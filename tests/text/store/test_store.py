"""The background cleaning, on real files and worker processes."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from corpuscore.compression import compress, content_hash
from corpuscore.lru import parse_lru
from corpuscore.memory import Memory
from corpuscore.memory.pages import ingest
from corpuscore.shapes.fetching import FetchedPage
from corpuscore.shapes.search import PageFilter
from corpuscore.system.pool import WorkerPool
from corpuscore.text.annotation import annotations
from corpuscore.text.cleaning import tasks
from corpuscore.text.search import select_pages
from corpuscore.text.search.listing import text_records, text_status
from corpuscore.text.store import Texts, backlog, schema
from tests.support.articles import article, paragraphs
from tests.support.servers import wait_until


@pytest.fixture(scope="module")
def workers():
    with closing(WorkerPool()) as workers:
        yield workers


@pytest.fixture
def memory(tmp_path, exits):
    return exits.enter_context(closing(Memory(tmp_path)))


@pytest.fixture
def texts(memory, workers, exits):
    return exits.enter_context(closing(Texts(memory, workers, auto=False)))


def store(memory, pages, encoding="utf-8"):
    """A page is its HTML, or the status of a failed fetch."""
    fetched = []
    for url, page in pages.items():
        record = FetchedPage(parse_lru(url), page if isinstance(page, int) else 200, time.time())
        if not isinstance(page, int):
            body = page.encode(encoding)
            record.body, record.body_hash = compress(body), content_hash(body)
            record.encoding = encoding
        fetched.append(record)
    with memory.indexing() as writer:
        ingest(writer, fetched)


def records(texts, **options):
    texts.wait()
    with select_pages(texts, PageFilter(**options)) as selection:
        return {r.url: r for batch in text_records(selection, "main") for r in batch}


def test_pages_are_cleaned_unasked_and_a_restart_goes_on(memory, workers):
    with closing(Texts(memory, workers, auto=False)) as texts:
        store(memory, {"http://a.test/1": article(paragraphs(1))})
        assert texts.pending() == 1
    with closing(Texts(memory, workers, auto=True)) as texts:
        wait_until(lambda: text_status(texts).cleaned == 1)
        store(memory, {"http://a.test/2": article(paragraphs(2))})
        wait_until(lambda: text_status(texts).cleaned == 2)
        assert (texts.pending(), text_status(texts).languages) == (0, {"en": 2})


def test_text_follows_recrawls(memory, texts):
    url = "http://a.test/"
    store(memory, {url: article(paragraphs(1), title="Café")}, encoding="cp1252")
    assert records(texts)[url].title == "Café"
    store(memory, {url: article(paragraphs(2))})
    assert paragraphs(2)[0] in records(texts)[url].text
    store(memory, {url: 503})
    assert url in records(texts)
    store(memory, {url: 404})
    assert records(texts) == {}
    with texts.database.reading() as reader:
        for table in "search_terms", "sources", "fingerprints", "bands":
            assert reader.sql(f"SELECT count(*) FROM {table}").scalar() == 0


def test_duplicates_are_marked_and_outlive_their_original(memory, texts):
    body = paragraphs(1, 12)
    first, same, near, other = (f"http://{name}.test/" for name in "abcd")
    store(memory, {first: article(body), same: article(body)})
    texts.wait()
    store(memory, {near: article([*body, "It ended well."]), other: article(paragraphs(2, 12))})
    marks = {url: (r.duplicate, r.duplicate_of) for url, r in records(texts).items()}
    assert marks == {
        first: (None, None),
        same: ("exact", first),
        near: ("near", first),
        other: (None, None),
    }
    assert list(records(texts, duplicates=False)) == [first, other]
    store(memory, {first: 410})
    assert [r.duplicate_of for r in records(texts).values()] == [None, same, None]


def test_early_pages_lose_the_template_once_it_is_known(memory, texts):
    (plug,) = paragraphs("plug", 1)
    pages = [(f"http://a.test/{n}", article(paragraphs(n), inside=f"<p>{plug}")) for n in range(6)]
    store(memory, dict(pages[:2]) | {"http://b.test/": pages[0][1]})
    assert all(plug in record.text for record in records(texts).values())
    store(memory, dict(pages[2:]))
    at_once = texts.text_of(parse_lru("http://a.test/5"), "main").text
    found = records(texts)
    assert [url for url, record in found.items() if plug in record.text] == ["http://b.test/"]
    assert found["http://a.test/5"].text == at_once
    texts.backlog.requeue_all()
    assert records(texts) == found


def test_a_reader_waits_for_a_small_sample_only_while_the_site_is_crawled(memory, texts):
    (plug,) = paragraphs("plug", 1)
    inside = f"<p>{plug}"
    store(memory, {f"http://a.test/{n}": article(paragraphs(n), inside=inside) for n in range(13)})
    with memory.writing() as writer:
        writer.sql(
            "INSERT INTO crawls (entity_id, state, lru, name, held, revision, seconds, created_at,"
            " plan) VALUES (1, 'running', '', '', 0, 1, 0, 0, '{}')"
        )
    for sample_size in (5, 13):
        assert plug not in texts.text_of(parse_lru("http://a.test/5"), "main").text
        with texts.database.reading() as reader, memory.writing() as writer:
            assert reader.sql("SELECT pages FROM templates").scalar() == sample_size
            writer.sql("UPDATE crawls SET state = 'finished'")


def test_a_page_is_read_while_its_site_is_being_cleaned_with_no_template(
    memory, texts, monkeypatch
):
    (plug,) = paragraphs("plug", 1)
    pages = [(f"http://a.test/{n}", article(paragraphs(n), inside=f"<p>{plug}")) for n in range(6)]
    store(memory, dict(pages[:2]))
    save, read = texts.backlog._save, []

    def save_after_a_reader(*arguments):
        if not read:
            store(memory, dict(pages[2:]))
            with ThreadPoolExecutor(1) as other:
                read.append(other.submit(texts.text_of, parse_lru(pages[5][0]), "main").result(60))
        save(*arguments)

    monkeypatch.setattr(texts.backlog, "_save", save_after_a_reader)
    texts.wait()
    found = records(texts)
    assert found[pages[5][0]].text == read[0].text
    assert len(found) == 6 and not any(plug in record.text for record in found.values())


def with_no_time_for_the_slow_page(body, weights):
    if body.html.url.endswith("/slow"):
        signal.setitimer(signal.ITIMER_PROF, 0.05)
    return tasks.clean_for_store(body, weights)


def test_a_page_that_cannot_be_cleaned_is_marked_and_the_rest_go_on(memory, texts, monkeypatch):
    store(memory, {"http://warm.test/": article(paragraphs(0))})
    texts.wait()
    slow = "http://b.test/slow"
    monkeypatch.setattr(backlog, "clean_for_store", with_no_time_for_the_slow_page)
    pages = {"http://a.test/": "%PDF-1.4", slow: "<p>Some text." * 150_000}
    store(memory, pages | {"http://c.test/": article(paragraphs(1))})
    assert list(records(texts)) == ["http://warm.test/", "http://c.test/"]
    reasons = {page.url: page.reason for page in text_status(texts).failed}
    assert "binary" in reasons["http://a.test/"]
    assert "too long" in reasons[slow]


def test_texts_of_another_version_of_the_code_are_made_again(memory, workers):
    url = "http://a.test/"
    with closing(Texts(memory, workers, auto=False)) as texts:
        store(memory, {url: article(paragraphs(1))})
        right = records(texts)[url]
        with texts.database.writing() as writer:
            writer.sql("UPDATE texts SET author = 'an older reading'")
    with closing(Texts(memory, workers, auto=False)) as texts:
        assert records(texts)[url].author == "an older reading"
        with texts.database.writing() as writer:
            writer.sql("UPDATE progress SET code = 'older'")
    with closing(Texts(memory, workers, auto=False)) as texts:
        assert texts.pending() == 1
        assert records(texts)[url] == right


def test_tags_stay_on_their_words_when_blocks_are_cut_anew(memory, texts):
    lru = parse_lru("http://a.test/")
    store(
        memory, {"http://a.test/": "<p>Home<p>The wetlands<sup>1</sup> flood.<br>They drain.<p>End"}
    )
    annotations.save(texts, lru, "main", "one", [1, 1, 1, 1])
    with texts.database.writing() as writer:
        former = ["Home", "The", "wetlands1 flood. They drain.", "Hidden", "End"]
        rows = schema.annotations.update()
        writer.execute(rows.values(code="older", blocks=former, tags=[1, 2, 3, 1, 2]))
    assert annotations.show_page(texts, lru, "main").merged == [1, 3, 3, 2]


def test_a_sample_is_cleaned_as_its_template_is_learned(memory, texts, monkeypatch):
    monkeypatch.setattr(backlog, "clean_for_store", None)
    (plug,) = paragraphs("plug", 1)
    pages = {f"http://a.test/{n}": article(paragraphs(n), inside=f"<p>{plug}") for n in range(9)}
    store(memory, pages)
    assert [plug in record.text for record in records(texts).values()] == [False] * 9
