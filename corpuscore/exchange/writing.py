"""Writing a table in the format asked for."""

from collections.abc import Callable, Iterator
from functools import partial

from corpuscore.errors import InvalidInput, quoted
from corpuscore.exchange.delimited import write_delimited
from corpuscore.exchange.json_tables import write_json, write_json_lines
from corpuscore.exchange.parquet import write_parquet
from corpuscore.exchange.sheets import Sheet

TABLE_FORMATS: dict[str, Callable[[Sheet], Iterator[bytes]]] = {
    "csv": partial(write_delimited, separator=","),
    "tsv": partial(write_delimited, separator="\t"),
    "jsonl": write_json_lines,
    "ndjson": write_json_lines,
    "json": write_json,
    "parquet": write_parquet,
}


def write_sheet(sheet: Sheet, format: str) -> Iterator[bytes]:
    if format not in TABLE_FORMATS:
        raise InvalidInput(
            f"A table cannot be written as {quoted(format)}. Use {', '.join(TABLE_FORMATS)}."
        )
    return TABLE_FORMATS[format](sheet)
