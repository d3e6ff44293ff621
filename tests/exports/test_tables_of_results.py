"""Exports of measures, groups and words, on one small corpus."""

import csv
import io
import json

import pytest

from corpuscore.errors import InvalidInput
from tests.support.commands import printed_by

PRESS = 'the "press"'
SITES = {"a.test": PRESS, "b.test": PRESS, "c.test": "blog", "d.test": "blog"}


def written(client, what, format, **parameters):
    client.export(what, file := io.BytesIO(), format=format, **parameters)
    return file.getvalue()


def add_sites(client):
    links = "".join(f'<a href="http://{site}/">{site}</a> ' for site in SITES)
    for site, kind in SITES.items():
        sentence = f"The river at {site} is wide, and many {kind} people walk along it. "
        html = f"<article><p>{sentence * 5}{links}</p></article>"
        client.add_pages([{"url": f"http://{site}/", "html": html}])
        client.set_tags(site, {"kind": kind})


def test_groups_name_columns_in_json_and_keywords_take_sides(client):
    add_sites(client)
    rows = json.loads(written(client, "words", "json", category="kind", word="river"))
    assert rows[0][f"{PRESS}: entities"] == 2
    lines = written(client, "groups", "jsonl", table="cited", category="kind").splitlines()
    assert sorted(json.loads(line)["blog (entities)"] for line in lines) == [1, 1, 2, 2]

    for group in {"tags": {"kind": "blog"}}, client.get_web_entities(tags={"kind": "blog"}):
        rows = json.loads(written(client, "keywords", "json", group=group))
        assert [row["term"] for row in rows] == ["blog"]
    printed = printed_by(f"keywords kind=blog -o -.csv --server {client.url}")
    assert [row["term"] for row in csv.DictReader(printed.lstrip("\ufeff").splitlines())] == [
        "blog"
    ]

    for what, parameters in [
        ("groups", {"table": "co-cited", "min_cited_by": 0}),
        ("entities", {"limit": -1}),
        ("topics", {"method": "guess"}),
    ]:
        with pytest.raises(InvalidInput, match=f"`{[*parameters][-1]}`"):
            written(client, what, "csv", **parameters)


def test_measures_and_the_filter_of_links_do_not_come_back_as_tags(client):
    add_sites(client)
    tags = client.get_tags()
    for what in "entities", "measures":
        for format in "csv", "json":
            client.import_file(written(client, what, format, place=["content", "other"]))
            assert client.get_tags() == tags
    client.import_text("prefixes,community\nhttp://a.test/,rowers")
    assert client.get_tags()["community"] == {"rowers": 1}
