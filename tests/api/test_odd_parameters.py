"""Every method, given odd values of the right types, answers or says what is wrong."""

import random
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import msgspec

from corpuscore.api.registry import all_methods
from corpuscore.errors import CorpuscoreError
from corpuscore.shapes.entities import NewPage
from tests.support.web import Web

ADDRESSES = [
    *("a.test", "http://a.test/", "http://a.test/x/1", "s:http|h:test|h:a|p:x|", "b.test"),
    *("https://www.a.test/é?q=|", "s:http|h:test|", "http://c.test:0/", "http://c.test/%00"),
]
TEXTS = [
    *("", " ", "IN", "en", "word", "path-1", "2020", "default", "\x00", "'\"; --", "%_\\", "*"),
    *("a\nb", "ß東京🙂", "(", "-1", "../x", "x" * 3000, "<p>Some words.</p>", "\u202e", "1e999"),
]
NUMBERS = [0, 1, 2, 3, -1, 2**31, 2**63, 10**30]
# These would take the corpus away from the calls after them.
LEFT_OUT = {"deleteCorpus", "renameCorpus"}


def odd(rng, shape, name=""):
    origin, members = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return odd(rng, members[0], name)
    if origin in (Union, UnionType):
        return odd(rng, rng.choice(members), name)
    if origin is Literal:
        return rng.choice(members)
    if origin is dict:
        return {odd(rng, str): odd(rng, members[1]) for _ in range(rng.randint(0, 2))}
    if origin in (list, tuple):
        return [odd(rng, members[0], name) for _ in range(rng.randint(0, 3))]
    if isinstance(shape, type) and issubclass(shape, msgspec.Struct):
        fields = [f for f in msgspec.structs.fields(shape) if f.required or rng.random() < 0.3]
        return {field.encode_name: odd(rng, field.type, field.name) for field in fields}
    if shape is str:
        is_address = any(word in name for word in ("lru", "url", "prefix", "into", "page"))
        return rng.choice(ADDRESSES if rng.random() < (0.9 if is_address else 0.1) else TEXTS)
    choices = {int: NUMBERS, float: [0, 0.5, -1, 1e308], bool: [True, False], NoneType: [None]}
    return rng.choice(choices.get(shape, [None]))


def test_no_call_meets_an_unexpected_fault(serve, exits, monkeypatch):
    monkeypatch.setenv("CORPUSCORE_CHROMIUM", "no-such-program")  # too slow to start so often
    web = exits.enter_context(Web())
    client, rng = serve(crawl={"proxy": web.proxy}), random.Random(1)
    html = "<title>A page</title><p>A word in a sentence.</p><a href='//b.test/'>Sport</a>"
    faults = {}
    for method in all_methods():
        client.add_pages([NewPage(url, html=html) for url in ("a.test", "a.test/x/1")])
        for _ in range(0 if method.name in LEFT_OUT else 4 * len(method.parameters) or 1):
            chosen = [p for p in method.parameters if p.default is p.empty or rng.random() < 0.3]
            params = {p.name: odd(rng, p.annotation, p.name) for p in chosen}
            try:
                client.call_for_json(method.name, params)
            except CorpuscoreError as error:
                if type(error) is CorpuscoreError:
                    faults[method.name] = ascii(params)[:300]
    assert faults == {}
    assert client.check_corpus() == []
