"""Who can reach the server, and what it does with bad HTTP."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3

from corpuscore.api.serving import running
from corpuscore.config import load_config
from corpuscore.errors import Conflict, InvalidInput, Unavailable
from tests.support.servers import write_config

ADD = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "getWebEntity", "params": ["a.test"]})


def send(client, headers=None, body=ADD, verb="POST", path="/rpc"):
    return urllib3.request(verb, client.url + path, body=body, headers=headers, retries=False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.test"},
        {"Host": "rebound.test:6978", "Origin": "http://rebound.test:6978"},
        {"Host": "localhost.rebound.test"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_foreign_pages_are_refused(client, headers):
    response = send(client, headers)
    assert response.status == 403
    assert "Access-Control-Allow-Origin" not in response.headers
    assert client.get_web_entities() == []


def test_its_own_pages_and_curl_get_through(client):
    for headers in ({}, {"Origin": client.url}, {"Host": "localhost:1"}, {"Host": "[::1]"}):
        assert send(client, headers).json()["result"]["name"] == "a.test"


def test_a_listed_origin_gets_cors(serve):
    client = serve(server={"allow_origins": ["http://mine.test:3000"], "token": "t"})
    origin = {"Origin": "http://mine.test:3000"}
    preflight = send(client, origin, None, "OPTIONS")
    assert preflight.status == 204
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for headers, status in ((origin, 401), (origin | {"Authorization": "Bearer t"}, 200)):
        response = send(client, headers)
        assert response.status == status
        assert response.headers["Access-Control-Allow-Origin"] == origin["Origin"]


def test_a_public_name_behind_a_proxy(serve):
    client = serve(server={"allow_hosts": ["corpus.lab.test"], "token": "t"})
    headers = {"Host": "corpus.lab.test", "Origin": "https://corpus.lab.test"}
    assert send(client, headers).status == 401
    assert send(client, headers | {"Authorization": "Bearer t"}).status == 200


@pytest.mark.parametrize("keys", [{"host": "0.0.0.0"}, {"allow_hosts": ["corpus.lab.test"]}])
def test_reaching_further_needs_a_token(tmp_path, keys):
    config = load_config(write_config(tmp_path, server=keys))
    with pytest.raises(InvalidInput, match=r"server\.token"), running(config):
        pass


def test_a_second_server_on_the_directory_is_refused(client):
    with pytest.raises(Conflict, match=client.url), running(load_config(client.config)):
        pass
    assert client.get_web_entities() == []


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused(serve, chunked):
    client = serve(server={"max_request_mb": 1})
    body = (ADD + " " * 2**20).encode()
    response = send(client, body=iter([body]) if chunked else body)
    assert response.status == 413
    assert "1 MB at most" in response.json()["error"]["message"]
    assert client.get_web_entities() == []


def test_every_error_has_one_shape(client):
    for response in (
        send(client, verb="GET", body=None),
        send(client, path="/nowhere"),
        send(client, {"Origin": "null"}),
        send(client, body="{"),
        send(client, body=ADD.replace("a.test", "\\ud800")),
        send(client, path="/corpora/..%2Fup/rpc"),
    ):
        answer = response.json()
        assert answer.keys() == {"jsonrpc", "error", "id"}
        assert isinstance(answer["error"]["code"], int) and answer["error"]["message"]
    assert not (client.directory.parent / "up").exists()


def test_notifications_get_no_content(client):
    response = send(client, body=ADD.replace('"id": 1, ', ""))
    assert (response.status, response.data) == (204, b"")
    assert len(client.get_web_entities()) == 1


def test_health_and_metrics(client):
    client.get_rules()
    assert send(client, None, None, "GET", "/health").json() == {"status": "ok"}
    assert send(client, None, None, "HEAD", "/health").status == 200
    metrics = send(client, None, None, "GET", "/metrics").data.decode()
    assert 'corpuscore_calls_total{method="getRules",outcome="ok"}' in metrics


def test_a_server_starts_under_a_running_event_loop(serve):
    async def notebook_cell():
        return serve().get_web_entities()

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop in this thread
        assert pool.submit(asyncio.run, notebook_cell()).result() == []


def test_a_port_in_use_is_named(client, serve):
    with pytest.raises(Unavailable, match="already in use"):
        serve(server={"port": int(client.url.rpartition(":")[2])})
