import json

import pytest

from tests.support.servers import run_cli, write_config
from tests.support.web import Reply, Web


@pytest.fixture
def web():
    with Web() as web:
        web.page("http://a.test/", "/more", "http://b.test/", "http://c.test/1")
        web.page("http://a.test/more", "http://c.test/2")
        web.page("http://b.test/", "http://c.test/")
        web.page("http://c.test/", "http://d.test/")
        web.add("http://blocked.test/", Reply(403))
        yield web


def test_it_prints_the_entities_and_who_cites_whom(web, tmp_path):
    config = write_config(tmp_path, crawl={"proxy": web.proxy})
    done = run_cli("build", "a.test", "http://blocked.test/", "--config", config)
    assert (done.returncode, done.stderr.strip()) == (0, "")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["a.test", "finished", "2", "0"] in rows
    assert ["c.test", "DISCOVERED", "1"] in rows
    assert ["a.test", "c.test", "2"] in rows
    assert "blocked.test: The server answered 403 Forbidden." in done.stdout


def test_snowballing_on_a_running_server(web, serve):
    client = serve(crawl={"proxy": web.proxy})
    done = run_cli("build", "a.test", "b.test", "--rounds", 2, "--json", "--server", client.url)
    crawls = json.loads(done.stdout)["crawls"]
    assert {c["name"]: c["round"] for c in crawls} == {"a.test": 0, "b.test": 0, "c.test": 1}
    assert "No further web entity" in done.stderr


def test_a_file_of_seeds_never_opens_a_private_address(web, serve, tmp_path):
    client, private = serve(crawl={"proxy": web.proxy}), web.serve()
    seeds = tmp_path / "seeds.csv"
    seeds.write_text(f"url,status\nhttp://a.test/,in\nhttp://b.test/,out\n{private}/,in\n")
    done = run_cli("build", seeds, "--server", client.url)
    assert (done.returncode, "is a private address" in done.stdout) == (0, True)
    assert web.fetched() == ["http://a.test/", "http://a.test/more"]


@pytest.mark.parametrize("bad", ["nonsense", "sedes.csv"])
def test_one_bad_address_changes_nothing(client, bad):
    done = run_cli("build", "a.test", bad, "--server", client.url)
    assert (done.returncode, bad in done.stderr) == (1, True)
    assert client.call("getWebEntities") == []
