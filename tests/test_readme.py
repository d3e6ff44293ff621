import json
import re
import subprocess
from pathlib import Path

from tests.support.web import Web

ROOT = Path(__file__).parent.parent


def test_the_curl_walk_through(client):
    script = re.search(r"## With curl.*?```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    with Web() as web:
        site = web.serve() + "/3"
        web.page(site + "/", "library/index.html", "faq.html")
        web.page(site + "/library/index.html", "../", "../faq.html", "http://other.test/")
        web.page(site + "/faq.html")
        script = re.sub("API=.*\nSITE=.*", f"API={client.url}/rpc\nSITE={site}", script)
        done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    answers = [json.loads(line)["result"] for line in done.stdout.splitlines()]
    assert [(link["target_name"], link["weight"]) for link in answers[-1]] == [
        (site.removeprefix("http://"), 2),
        ("other.test", 1),
    ]


def test_the_manual_has_no_broken_or_missing_link():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    linked = set()
    for page in pages:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = (page.parent / path).resolve() if path else page.resolve()
            assert target.exists(), f"{page.name} links to {path}"
            linked.add(target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, f"{page.name} links to {path}#{anchor}"
    assert {page.resolve() for page in pages[1:]} <= linked
