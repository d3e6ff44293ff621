import tomllib
from pathlib import Path

import msgspec
import pytest

from corpuscore.config import Config, load_config
from corpuscore.errors import InvalidInput

EXAMPLE = Path(__file__).parent.parent / "config.example.toml"


def test_the_example_gives_every_key_its_default_and_an_explanation():
    text = EXAMPLE.read_text()
    assert tomllib.loads(text) == msgspec.to_builtins(Config())
    assert all("#" in line for line in text.splitlines() if " = " in line)
    assert load_config(EXAMPLE).directory == EXAMPLE.parent.resolve() / "corpora"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[crawl]\ndealy = 1", "dealy"),
        ("[crawls]", "crawls"),
        ("[server]\nport = '80'", "server.port"),
        ("[crawl]\ndelay = -1", "crawl.delay"),
        ("[server]\nallow_origins = ['*']", "server.allow_origins"),
        ("[server\n", "line 1"),
    ],
)
def test_mistakes_are_named(tmp_path, text, named):
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(InvalidInput, match=named):
        load_config(tmp_path / "config.toml")


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(InvalidInput, match="Cannot read"):
        load_config(tmp_path / "config.toml")
