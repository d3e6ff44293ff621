"""JSON-RPC 2.0 itself: the examples of its specification, and bad requests."""

import json
from types import SimpleNamespace

import pytest

from corpuscore.api.registry import RpcMethod
from corpuscore.api.rpc import Dispatcher
from corpuscore.config import Config


def subtract(call, minuend: int, subtrahend: int) -> int:
    return minuend - subtrahend


def total(call, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> int:
    call.ran.append(a)
    return a + b + c + d + e


def get_data(call) -> list:
    return ["hello", 5]


def broken(call) -> int:
    raise KeyError("secret")


def unwritable(call) -> object:
    return object()


FUNCTIONS = {"subtract": subtract, "get_data": get_data, "broken": broken, "unwritable": unwritable}
FUNCTIONS |= dict.fromkeys(["sum", "update", "notify_hello", "notify_sum"], total)


@pytest.fixture
def ask():
    dispatcher = Dispatcher(
        RpcMethod(name, function, "any") for name, function in FUNCTIONS.items()
    )

    def ask(message):
        body = message if isinstance(message, bytes) else json.dumps(message).encode()
        call = SimpleNamespace(
            config=Config(), require=lambda access: None, release=lambda: None, ran=ask.ran
        )
        answer = b"".join(dispatcher.answer(body, call)) or None
        return answer and json.loads(answer, object_hook=lambda o: o.pop("data", 0) * 0 or o)

    ask.ran = []
    return ask


def request(method, params=None, **more):
    return {"jsonrpc": "2.0", "method": method, **({"params": params} if params else {}), **more}


def result(value, id):
    return {"jsonrpc": "2.0", "result": value, "id": id}


def error(code, message, id=None):
    return {"jsonrpc": "2.0", "error": {"code": code, "message": message}, "id": id}


INVALID, UNPARSED = error(-32600, "Invalid Request"), error(-32700, "Parse error")


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        (request("subtract", [42, 23], id=1), result(19, 1)),
        (request("subtract", [23, 42], id=2), result(-19, 2)),
        (request("subtract", {"subtrahend": 23, "minuend": 42}, id=3), result(19, 3)),
        (request("subtract", {"minuend": 42, "subtrahend": 23}, id=4), result(19, 4)),
        (request("update", [1, 2, 3, 4, 5]), None),
        (request("foobar"), None),
        (json.dumps(request("get_data", id=9)).encode("utf-8-sig"), result(["hello", 5], 9)),
        (request("foobar", id="1"), error(-32601, "Method not found", "1")),
        (b'{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]', UNPARSED),
        (request(1, "bar"), INVALID),
        (
            b'[{"jsonrpc": "2.0", "method": "sum", "id": "1"}, {"jsonrpc": "2.0", "method"]',
            UNPARSED,
        ),
        ([], INVALID),
        ([1], [INVALID]),
        ([1, 2, 3], [INVALID] * 3),
        (
            [
                request("sum", [1, 2, 4], id="1"),
                request("notify_hello", [7]),
                request("subtract", [42, 23], id="2"),
                {"foo": "boo"},
                request("foo.get", {"name": "myself"}, id="5"),
                request("get_data", id="9"),
            ],
            [
                result(7, "1"),
                result(19, "2"),
                INVALID,
                error(-32601, "Method not found", "5"),
                result(["hello", 5], "9"),
            ],
        ),
        ([request("notify_sum", [1, 2, 4]), request("notify_hello", [7])], None),
    ],
)
def test_examples_of_the_specification(ask, message, answer):
    assert ask(message) == answer


def test_a_batch_runs_in_order(ask):
    ask([request("update", [n]) for n in range(1, 200)])
    assert ask.ran == list(range(1, 200))


def test_an_oversized_batch_runs_nothing(ask):
    answer = ask([request("update", [1], id=1)] * 10_001)
    assert "10,000 calls at most" in answer["error"]["message"]
    assert ask.ran == []


@pytest.mark.parametrize("id", [None, 0, "", 1.5, 10**30])
def test_ids_come_back_unchanged(ask, id):
    assert ask(request("sum", [1], id=id)) == result(1, id)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[" * 100_000,
        b'{"jsonrpc": "2.0", "method": "sum", "params": [NaN], "id": 1}',
    ],
    ids=["empty", "binary", "nested", "nan"],
)
def test_unreadable_requests(ask, body):
    assert ask(body) == UNPARSED


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        (["1", 2], "`minuend`: Expected `int`, got `str`"),
        ([True, 2], "got `bool`"),
        ([1], "`subtrahend` is missing"),
        ([1, 2, 3], "Too many"),
        ({"minuend": 1, "subtrahend": 1, "method": 1}, "no parameter 'method'"),
    ],
)
def test_bad_parameters_are_named(ask, params, cause):
    fault = ask(request("subtract", params, id=1))["error"]
    assert fault["code"] == -32602
    assert cause in fault["message"]


@pytest.mark.parametrize("method", ["broken", "unwritable"])
def test_faults_are_logged_and_not_sent(method, caplog):
    dispatcher = Dispatcher([RpcMethod(method, FUNCTIONS[method], "any")])
    call = SimpleNamespace(require=lambda access: None, release=lambda: None)
    answer = b"".join(dispatcher.answer(json.dumps(request(method, id=1)).encode(), call))
    assert json.loads(answer)["error"].keys() == {"code", "message"}
    assert b"-32603" in answer and b"secret" not in answer and b"object" not in answer
    assert "Traceback" in caplog.text
