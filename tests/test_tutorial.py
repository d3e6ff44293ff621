"""The tutorial, run on Debian's copies of the manuals that it names."""

import os
import re
from pathlib import Path

import networkx
import pytest

from tests.support.web import Reply, Web

TUTORIAL = Path(__file__).parent.parent / "docs/tutorial.md"
MANUALS = {
    "http://docs.python.test/3": Path("/usr/share/doc/python3.11/html"),
    "http://www.sqlite.test": Path("/usr/share/doc/sqlite3"),
    "http://git-scm.test/docs": Path("/usr/share/doc/git-doc"),
}


def made_up(text):
    """Every host becomes one that ends in .test."""
    return re.sub(r"\.(org|com)\b", ".test", text).replace("https://", "http://")


def manual(root, folder):
    def read(request):
        path = folder / request.url.removeprefix(root).lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        if path.suffix != ".html" or not path.is_file():
            return Reply(404)
        return Reply(body=made_up(path.read_text(errors="replace")))

    return read


@pytest.mark.skipif(
    not os.environ.get("CI")
    and not all((path / "index.html").exists() for path in MANUALS.values()),
    reason="needs Debian's python3.11-doc, sqlite3-doc and git-doc",
)
def test_the_tutorial(serve, exits, tmp_path, monkeypatch):
    web = exits.enter_context(Web())
    for root, folder in MANUALS.items():
        web.route(root, manual(root, folder))
    client = serve(crawl={"proxy": web.proxy}, text={"auto": True})
    text = made_up(TUTORIAL.read_text()).replace("http://127.0.0.1:6978", client.url)
    monkeypatch.chdir(tmp_path)
    Path("sites.csv").write_text(re.search(r"```csv\n(.*?)```", text, re.S)[1])
    seen = {}
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.S)), seen)

    corpus = seen["corpus"]
    assert [problem.line for problem in seen["report"].problems] == [7]
    assert all(entity.crawled_pages for entity in corpus.get_web_entities(tags={"Kind": []}))
    assert len(corpus.get_web_entities(tags={"snowball round": "1"})) == 2
    assert [entity.name for entity in seen["gained"]] == ["docs.python.test/3/library"]
    assert seen["found"].total > 3
    assert {line.word.lower() for line in seen["lines"]} <= {"file", "files", "filed", "filing"}
    assert len(seen["lines"]) == 5
    exported = networkx.read_gexf("network.gexf").edges(data="weight")
    network = corpus.get_network(["IN", "UNDECIDED"])
    assert {(int(s), int(t), weight) for s, t, weight in exported} == set(network.edges) != set()
    assert seen["copy"].get_summary() == corpus.get_summary()
    assert seen["copy"].check_corpus() == []
