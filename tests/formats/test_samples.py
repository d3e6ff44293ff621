"""A corpus written in any released format opens whole."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

SAMPLES = sorted(Path(__file__).parent.glob("*.zip"))


def cut_to(answer, recorded):
    """Later versions may add fields."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {key: cut_to(answer.get(key), value) for key, value in recorded.items()}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(cut_to, answer, recorded))
    return answer


def layout(path):
    with closing(sqlite3.connect(path)) as database:
        query = (
            "SELECT m.name, c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c"
            " UNION SELECT m.name, c.name FROM sqlite_master AS m, pragma_index_info(m.name) AS c"
        )
        return set(database.execute(query))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_everything_reads_back(client, sample):
    with zipfile.ZipFile(sample) as archive:
        archive.extractall(client.directory / "old")
    client.restore(sample, "restored")
    for corpus in map(client.for_corpus, ("old", "restored")):
        for method, params, recorded in json.loads(sample.with_suffix(".json").read_bytes()):
            assert cut_to(corpus.call(method, *params), recorded) == recorded, method
        assert corpus.redo().action == "status"
        assert [corpus.undo().action for _ in range(4)] == ["status", "merge", "update", "add_rule"]
        assert corpus.compare_snapshots("crawled").totals["links_lost"] == 0
        assert corpus.check_corpus() == []

    # A table changed without a migration would differ from a new corpus's.
    client.search("anything")
    for new in (client.directory / "default").glob("*.sqlite"):
        assert layout(client.directory / "old" / new.name) == layout(new)
