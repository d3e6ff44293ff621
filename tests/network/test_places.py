"""Where links stand, what is said around them, and the filter that every reader of links takes."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import networkx
import pytest

from corpuscore.errors import InvalidInput, NotFound
from corpuscore.text.cleaning.page import Page
from tests.support.crawling import crawl, wait
from tests.support.exchange import exported, rows_of
from tests.support.pasts import import_copy, linked, wave
from tests.support.web import Web, redirect

SITE, SOURCE = "http://news.test", "http://source.test"
SUBJECTS = ("bridge", "harbour", "library", "school", "market", "station")


def story(subject, cited=SOURCE + "/report", more=""):
    return f"""<html lang="en"><title>The {subject}</title><body class="has-menu">
    <nav><a href="/">Home</a> <a href="http://shop.test/">Shop</a></nav>
    <article><h1>The {subject} stays shut</h1>
    <p>The council met on Tuesday to discuss the {subject}, which has been closed since the floods.
    An engineer cited <a href="{cited}" rel="NoFollow ugc">a <em>recent</em> report</a>
    on the {subject}.
    Nobody could say when the {subject} would open again.</p>
    <p>Residents near the {subject} said that the detour adds half an hour to the walk, and asked
    the county for a date when work on the {subject} would begin.{more}</p></article>
    <div class="comments"><ul class="menu">
    <li><a href="http://{subject}-fan.test/">Reply</a></ul></div>
    <div><a href="http://badge.test/"><img src="b.png" alt="A badge"></a></div>
    <footer><a href="{cited}">Sources</a> Powered by <a href="http://engine.test/">Engine</a></footer>"""


@pytest.fixture
def news(client):
    client.add_pages([{"url": f"{SITE}/{each}", "html": story(each)} for each in SUBJECTS])
    client.add_pages([{"url": "http://bare.test/", "links": [SOURCE + "/"]}])
    client.set_status(SITE, "IN")
    return client


def test_a_page_at_once(news):
    assert [tuple(link.values()) for link in news.call("getLinksOfPage", SITE + "/bridge")] == [
        (
            SOURCE + "/report",
            "a recent report",
            "An engineer cited a recent report on the bridge.",
            "content",
            ["nofollow", "ugc"],
        ),
        ("http://bridge-fan.test/", "Reply", "Reply", "other", []),
        (SITE + "/", "Home", "Home Shop", "template", []),
        ("http://shop.test/", "Shop", "Home Shop", "template", []),
        ("http://engine.test/", "Engine", "Sources Powered by Engine", "template", []),
        ("http://badge.test/", "A badge", None, "template", []),  # only since it repeats
    ]
    (bare,) = news.get_links_of_page("http://bare.test/")
    assert (bare.url, bare.anchor, bare.place) == (SOURCE + "/", None, None)
    with pytest.raises(NotFound, match="not been fetched"):
        news.get_links_of_page("http://shop.test/")


@pytest.mark.parametrize(
    ("markup", "anchor", "sentence"),
    [
        ("It is here. See <a href=/a>here</a> too. Then here.", "here", "See here too."),
        (
            "One ends <a href=/a>now. Two</a> begins. Three.",
            "now. Two",
            "One ends now. Two begins.",
        ),
        ("前の文です。これは<a href=/a>報告</a>です。次。", "報告", "これは報告です。"),
        (
            'A <a href="/a" title="Q &amp; &quot;A&quot;"></a><img alt=no> mark.',
            'Q & "A"',
            "A mark.",
        ),
        ("<a href=/a><h2>Title</h2><p>Teaser</p></a>", "Title Teaser", "Title Teaser"),
        (
            "Old. See <a href=/a>one<p>two</p>three</a> now. New.",
            "one two three",
            "See one two three now.",
        ),
        ("<a href=/a><img alt='' title=Paper></a>", "Paper", None),
        ("<a href=/a><i aria-label=Feed></i></a>", "Feed", None),
        ("<a href=/a><b><picture><source><source><img alt=Deep></picture></b></a>", "Deep", None),
        ("Go <a href=/a> <i></i> </a> on.<p>Read <a href=/a>this</a>.", "this", "Read this."),
        ("<a href=/a><img alt=Logo></a></div><div>See <a href=/a>us</a>.", "us", "See us."),
    ],
)
def test_anchors_and_sentences(markup, anchor, sentence):
    page = Page(f"<base href=http://b.test/><div>{markup}</div>")
    places = 0 * page.links.elements + 1
    ((lru, found),) = page.links.contexts("http://a.test/", places, "en").items()
    assert (lru, found.anchor) == ("s:http|h:test|h:b|p:a|", anchor)
    assert sentence in (None, found.sentence)


def test_every_reader_of_links_takes_the_filter(news):
    text = {"place": "content"}
    assert linked(news, SITE, **text) == {"source.test": 6}
    assert linked(news, SITE, place="template") == {
        f"{n}.test": 6 for n in ("shop", "engine", "badge")
    }
    assert linked(news, SITE, place=["content", "other", "template"]) == linked(news, SITE)
    assert linked(news, SITE, place=["Other", "content"], matching="bridge") == {
        "source.test": 1,
        "bridge-fan.test": 1,
    }
    assert [link.weight for link in news.get_backlinks(SOURCE)] == [6, 1]
    assert [link.weight for link in news.get_backlinks(SOURCE, **text)] == [6]
    assert [edge[2] for edge in news.get_network(**text).edges] == [6]
    assert [n.name for n in news.get_network(min_cited_by_in=1, **text).nodes] == [
        "news.test",
        "source.test",
    ]
    assert len(news.get_neighbourhood(SITE, **text).nodes) == 2
    assert [each.name for each in news.get_prospects(**text)] == ["source.test"]
    assert news.count_web_entities(min_cited_by_in=1, matching="school") == 5
    own = news.get_entity_details(SITE, matching="school", **text)
    assert (own.outdegree, own.crawled_pages) == (1, 6)
    assert news.get_entity_details(SOURCE, **text).indegree == 1
    assert [page.citations for page in news.get_most_cited_pages(SOURCE, **text)] == [6]
    assert (news.get_summary(**text).page_links, news.get_summary(**text).entity_links) == (6, 1)
    (link,) = news.get_page_links(SITE, SOURCE, matching="market")
    assert (link.source, link.anchor, link.place) == (
        SITE + "/market",
        "a recent report",
        "content",
    )
    (link,) = news.get_page_links(SITE, "http://shop.test", 1, context=False)
    assert (link.anchor, link.place) == (None, "template")
    assert news.call("WebEntity.getAnchors", SOURCE) == {
        "anchors": [{"text": "a recent report", "entities": 1, "links": 6}],
        "pages": 7,
        "pages_read": 6,
    }
    assert {line.url for line in news.concordance("council", matching="school")} == {
        SITE + "/school"
    }
    with pytest.raises(InvalidInput, match="'footer' is not a place"):
        news.get_network(place="footer")


def test_exports_take_the_filter_and_say_so(news):
    only, said = {"place": "content", "matching": "bridge"}, "place: content; matching: bridge"
    (row,) = rows_of(exported(news, "links", "csv", **only))
    assert (row["target"], row["place"], row["link_filter"]) == (
        SOURCE + "/report",
        "content",
        said,
    )
    assert {row["place"] for row in rows_of(exported(news, "links", "csv"))} == {
        "",
        "content",
        "other",
        "template",
    }
    assert [row["url"] for row in rows_of(exported(news, "pages", "csv", **only))] == [
        SITE + "/bridge"
    ]
    for format, read in (("gexf", networkx.read_gexf), ("graphml", networkx.read_graphml)):
        assert said.encode() in (data := exported(news, "network", format, **only))
        assert read(io.BytesIO(data)).size("weight") == 1
    record = news.get_methods_record(**only)
    assert (record.filter, record.counts.page_links) == (only, 1)


def test_places_follow_boundaries_new_versions_and_annotations(news):
    assert linked(news, SITE, place="template")
    part = news.declare_web_entity(SITE + "/bridge").lru
    assert linked(news, part, place="template")["news.test"] == 1  # it was an inner link
    news.undo()
    import_copy(news, SITE + "/bridge", story("bridge", "http://later.test/"), 2999)
    assert linked(news, SITE, place="content") == {"source.test": 5, "later.test": 1}
    news.undo()
    assert linked(news, SITE, place="content") == {"source.test": 6}

    blocks = news.get_annotation_page(url := SITE + "/bridge").blocks
    news.save_annotation(url, "first annotator", [3 if "Shop" in b.text else 1 for b in blocks])
    assert linked(news, SITE, place="content") == {"source.test": 5, "shop.test": 1}
    assert news.get_links_of_page(url)[0].anchor == "Home"
    news.delete_annotation(url, "first annotator")
    assert linked(news, SITE, place="content") == {"source.test": 6}
    assert news.check_corpus() == []

    with closing(sqlite3.connect(news.directory / "default/corpus.sqlite")) as tables, tables:
        tables.execute("UPDATE entity_links SET content = 5 WHERE content")
    assert [(each.stored, each.recounted) for each in news.check_corpus()] == [(5, 6)]


def test_pending_pages_are_waited_for_unless_partial(serve):
    client = serve(text={"auto": False})
    client.add_pages([{"url": SITE, "html": story("bridge")}])
    assert linked(client, SITE, place="content", partial=True) == {}
    assert linked(client, SITE, place="content") == {"source.test": 1}


def test_pages_of_format_1_get_their_places(client):
    client.restore(Path(__file__).parents[1] / "formats/format-1.zip", "old")
    old = client.for_corpus("old")
    assert old.get_network(place=["content", "other", "template"]) == old.get_network()
    assert 0 < len(old.get_network(place="content").edges) < len(old.get_network().edges)


def test_crawls_waves_and_snowballs(serve, exits):
    web = exits.enter_context(Web())
    client = serve(crawl={"proxy": web.proxy}, text={"auto": False})
    web.add(SITE + "/", story("bridge", "/go/12", ' It is <a href="http://bit.ly/x">here</a>.'))
    web.add(SITE + "/go/12", redirect(SOURCE + "/"))
    web.add("http://bit.ly/x", redirect("http://long.test/", 301))
    client.declare_web_entity(SITE)
    wave(client, "before")
    web.add(SITE + "/", story("harbour", "http://later.test/"))
    crawl(client, SITE)
    then = {"place": "content", "wave": "before"}
    assert linked(client, SITE, **then) == {"source.test": 1, "long.test": 1}
    assert linked(client, SITE, matching="harbour", **then) == {}
    assert [link.anchor for link in client.get_page_links(SITE, "http://long.test", **then)] == [
        "here"
    ]

    client.snowball([SITE], min_citations=1, place="content")
    wait(client)
    assert [each.name for each in client.get_web_entities("IN")] == ["news.test", "later.test"]
    assert client.get_snowballs()[0].links == {"place": "content"}
    assert client.check_corpus() == []
