import os

import numpy as np
import pytest

from corpuscore.client import Client
from corpuscore.errors import InvalidInput, Unavailable
from tests.support.web import closed_port


def test_numpy_values_are_sent_as_plain_ones(client):
    client.declare_web_entity("a.test")
    assert client.set_statuses(np.array(["a.test"]), np.str_("OUT")) == 1
    assert len(client.get_web_entities("OUT", limit=np.int64(1))) == 1
    with pytest.raises(InvalidInput, match="of the type object"):
        client.get_web_entities(limit=object())


def test_a_token_in_any_script_and_an_address_without_a_scheme(serve):
    served = serve(server={"token": "clé-€"})
    with Client(served.url.removeprefix("http://"), token="clé-€\n") as client:
        assert client.get_server_status().is_owner


def test_it_says_why_a_server_is_out_of_reach():
    port, reserved = closed_port()
    with reserved, pytest.raises(Unavailable, match="cannot be reached: Connection refused"):
        Client(f"127.0.0.1:{port}").get_summary()


def test_last_step_is_the_latest_change_that_this_client_made(client):
    assert client.last_step is None
    for change in (
        lambda: client.declare_web_entity("a.test"),
        lambda: client.import_text("b.test"),
        lambda: client.load_home_pages(b"http://c.test/"),
        lambda: client.set_status("a.test", "OUT"),
    ):
        change()
        assert client.last_step == client.get_history(1)[0].id
    mine, other = client.last_step, client.for_corpus(client.corpus)
    assert other.last_step is None
    other.set_status("b.test", "OUT")
    client.set_status("c.test", "IN")  # these change nothing
    client.import_text("c.test")
    assert client.last_step == mine
    client.undo(client.last_step)
    assert [entity.name for entity in client.get_web_entities("OUT")] == ["b.test"]


def test_a_folder_is_sent_though_its_files_are_older_than_a_zip_can_say(client, tmp_path):
    client.add_pages([{"url": "http://a.test/", "html": "<title>Old</title>"}])
    (folder := tmp_path / "saved").mkdir()
    client.export("warc", folder / "pages.warc")
    os.utime(folder / "pages.warc", (0, 0))
    assert [row.address for row in client.preview_file(folder).rows] == ["http://a.test/"]
