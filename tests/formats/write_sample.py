"""Write a small corpus in today's format, with what the API says of it.

    python -m tests.formats.write_sample NAME

Do so once for each released format, and never write an existing sample again.
"""

import json
import sys
import tempfile
from pathlib import Path

from corpuscore.client import connect
from corpuscore.demo.proxy import serving
from corpuscore.demo.reports import REPORT_PATH
from corpuscore.demo.web import MadeUpWeb
from tests.support.crawling import wait
from tests.support.exchange import html, warc_of
from tests.support.pasts import wave
from tests.support.servers import wait_until, write_config

WEB = MadeUpWeb(sites=15, articles=2, in_context=True, with_reports=True, changing=True)


def edit_labels(client, web):
    first, second, refusing = (web.site(number).home for number in (0, 1, 13))
    client.import_text(f"url,name,kind\n{first},Première,press\n{second},,ngo\n{refusing},,\n")
    client.call("setCrawlSettings", {"depth": 1, "max_pages": 3})
    client.snowball(rounds=1, min_citations=1, max_entities=1)
    wait(client)
    follow_and_code(client, web)
    study(client, web)
    client.import_file(warc_of(("http://archived.test/", html(first))), name="old.warc")
    client.create_snapshot("crawled")
    client.add_rule(second, "path-1")
    client.update_web_entity(first, start_pages=[first + "sports/"], notes="A note.")
    client.merge(refusing, first)
    client.set_status(first, "OUT")
    client.undo()
    client.get_text_status(wait=True)
    for page in client.get_pages(first, crawled=True)[:6]:
        tags = [block.tag for block in client.get_annotation_page(page.url).blocks]
        client.save_annotation(page.url, "first annotator", [3, *tags[1:]])
    client.apply_cleaning_model(client.train_cleaning_model().id)
    client.get_text_status(wait=True)


def follow_and_code(client, web):
    """Two waves with a PDF, an erasure, a peek, a closed coding and an open one."""
    followed, erased = (client.get_web_entity(web.site(number).home).lru for number in (3, 4))
    for name in ("before", "after"):
        wave(client, name, followed, erased, depth=2, max_pages=20)
    client.wait_for_job(client.erase_web_entity(erased).id)
    client.peek([web.site(5).home])
    wait_until(lambda: client.get_prospecting_progress().peeked)
    client.set_codebook("stance", {"for": "Agrees", "against": "Does not"}, single=True)
    for name in ("closed", "open"):
        client.start_coding(name, "stance", ["a", "b"], lrus=[followed, web.site(1).home])
        for coder, value in (("a", "for"), ("b", "against")):
            client.answer_coding(name, {followed: "for", web.site(1).home: value}, coder)
    client.close_coding("closed")


def study(client, web):
    """With Chromium. It leaves one crawl paused."""
    first, unfinished = web.site(0).home, web.site(2).home
    client.crawl([web.site(1).home], max_pages=1, screenshots=True)
    wait(client)
    client.load_third_party_owners(b"domain,owner\ncounter.test,Counter\n")
    client.set_topic_keywords({"orchards": "Business"})
    client.correct_section(first + "opinion/", "Politics")
    client.start_topic_study(lrus=[first], method="browser", settle=0)
    wait_until(lambda: client.get_topic_study().state != "running")
    client.get_tracking([first], "html")
    client.call("setCrawlSettings", {"delay": 1})
    client.crawl([client.get_web_entity(unfinished).lru], max_pages=4)
    (crawl,) = wait_until(lambda: [c for c in client.get_crawls("running") if c.pages])
    client.pause_crawl(crawl.id)
    client.call("setCrawlSettings", {"delay": 0})


def questions(client, web):
    home = web.site(0).home
    plain = ["getWebEntities", "getNetwork", "getRules", "getHistory", "getCrawls", "getSnowballs"]
    plain += ["getSummary", "getSnapshots", "getSectionCorrections", "getCrawlDetails"]
    plain += ["getTags", "getAnnotatedPages", "getCleaningModels", "getWaves", "getJobs"]
    plain += ["getCodebooks", "getCodings", "getProspectingProgress"]
    yield from ((method, []) for method in plain)
    yield from [("getSnapshot", ["crawled"]), ("WebEntity.get", [home]), ("getStoredPage", [home])]
    yield from [("countHits", ["carbon"]), ("exportAnnotation", [home, "first annotator"])]
    yield from [("getPageTracking", [home, method]) for method in ("browser", "html")]
    yield "getScreenshots", [web.site(1).home]
    followed = web.site(3).home
    yield from [("compareWaves", ["before", "after"]), ("getCodingResults", ["closed"])]
    yield from [("getPageVersions", [followed]), ("getLinksOfPage", [followed, "before"])]
    yield from [("getStoredPage", [followed + REPORT_PATH[1:]]), ("getPages", [web.site(4).home])]
    yield "getLinksTo", [followed, None, None, "content"]
    for entity in client.get_web_entities("IN"):
        yield from (("getPages", [entity.lru]), ("getLinksTo", [entity.lru]))


def main():
    web, sample = WEB, Path(__file__).with_name(sys.argv[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(web) as proxy,
        connect(write_config(Path(folder), crawl={"proxy": proxy})) as client,
    ):
        edit_labels(client, web)
        answers = [[m, params, client.call(m, *params)] for m, params in questions(client, web)]
        client.backup(sample.with_suffix(".zip"))
    lines = ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in answers)
    sample.with_suffix(".json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
