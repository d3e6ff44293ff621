import re
import subprocess
import sys

from corpuscore.client import Client
from tests.support.servers import wait_until


def test_the_demo_serves_a_made_up_web_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-m", "corpuscore", "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as demo:
        try:
            url = next(filter(None, (re.search(r"http://\S+", line) for line in demo.stderr)))[0]
            with Client(url, "made-up-web") as client:
                assert "made up" in client.get_server_status().notice
                client.crawl([client.get_web_entities("IN")[0].lru], depth=0)
                wait_until(lambda: client.monitor_crawl() == 0)
                assert client.get_prospects()
        finally:
            demo.terminate()
    assert demo.returncode == 0
    assert list(tmp_path.iterdir()) == []
