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
