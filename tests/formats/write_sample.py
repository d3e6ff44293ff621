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
from corpuscore.demo.web import MadeUpWeb
from tests.support.crawling import wait
from tests.support.servers import write_config


def curate(client, web):
    first, second, refusing = (web.site(number).home for number in (0, 1, 13))
    client.import_text(f"url,name,kind\n{first},Première,press\n{second},,ngo\n{refusing},,\n")
    client.call("setCrawlSettings", {"depth": 1, "max_pages": 3})
    client.snowball(rounds=1, min_citations=1, max_entities=1)
    wait(client)
    client.create_snapshot("crawled")
    client.add_rule(second, "path-1")
    client.update_web_entity(first, start_pages=[first + "sports/"], notes="A note.")
    client.merge(refusing, first)
    client.set_status(first, "OUT")
    client.undo()
    client.get_text_status(wait=True)
    blocks = client.get_annotation_page(first).blocks
    client.save_annotation(first, "first annotator", [3] * len(blocks))
    client.correct_section(first + "opinion/", "Politics")


def questions(client, web):
    home = web.site(0).home
    plain = ["getWebEntities", "getNetwork", "getRules", "getHistory", "getCrawls", "getSnowballs"]
    plain += ["getSummary", "getSnapshots", "getSectionCorrections"]
    yield from ((method, []) for method in plain)
    yield from [("getSnapshot", ["crawled"]), ("WebEntity.get", [home]), ("getStoredPage", [home])]
    yield from [("countHits", ["carbon"]), ("exportAnnotation", [home, "first annotator"])]
    for entity in client.get_web_entities("IN"):
        yield from (("getPages", [entity.lru]), ("getLinksTo", [entity.lru]))


def main():
    web, sample = MadeUpWeb(sites=15, articles=2), Path(__file__).with_name(sys.argv[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(web) as proxy,
        connect(write_config(Path(folder), crawl={"proxy": proxy})) as client,
    ):
        curate(client, web)
        answers = [[m, params, client.call(m, *params)] for m, params in questions(client, web)]
        client.backup(sample.with_suffix(".zip"))
    lines = ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in answers)
    sample.with_suffix(".json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
