"""Writing a table in the format asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from corpuscore.errors import InvalidInput, quoted
from corpuscore.shapes.results.cells import TAGS_SUFFIX, join_tags
from corpuscore.shapes.search import ConcordanceLine
from corpuscore.tables.parquet import write_parquet
from corpuscore.tables.sheets import IS_FORMULA, Batch, Sheet, Url, Urls, columns_of

_LINE_COLUMNS = {"sentence": str, "word": str, "start": int, "end": int, "url": Url, "entity": Url}
_CONTEXT_COLUMNS = {"left": str, "right": str}


def write_sheet(sheet: Sheet, format: str) -> Iterator[bytes]:
    if format not in TABLE_FORMATS:
        raise InvalidInput(
            f"A table cannot be written as {quoted(format)}. Use {', '.join(TABLE_FORMATS)}."
        )
    return TABLE_FORMATS[format](sheet)


def _write_delimited(sheet: Sheet, separator: str) -> Iterator[bytes]:
    """Write CSV or TSV a column at a time. The csv module takes ten times as long."""
    header = separator.join(_cells(str, list(sheet.columns), separator)) + "\r\n"
    # Without the mark, Excel takes UTF-8 for the local code page.
    start = header.encode("utf-8-sig" if sheet.for_spreadsheets else "utf-8")
    for batch in sheet.filled_batches():
        typed = zip(sheet.columns.values(), batch, strict=True)
        rows = zip(*(_cells(kind, values, separator) for kind, values in typed), strict=True)
        yield start + "\r\n".join([*map(separator.join, rows), ""]).encode()
        start = b""
    yield start


def _cells(kind: type, values: Sequence[Any], separator: str) -> Sequence[str]:
    if kind in (int, bool):
        return msgspec.json.encode(values)[1:-1].decode().replace("null", "").split(",")
    if kind is float:
        return ["" if value is None else str(value) for value in values]
    if kind in (list, Urls):
        values = [(join_tags if kind is list else " ".join)(value or ()) for value in values]
    texts = [value or "" for value in values]
    if kind not in (Url, Urls) and (formulas := set(filter(IS_FORMULA, set(texts)))):
        texts = ["'" + text if text in formulas else text for text in texts]
    whole = "".join(texts)
    if not any(mark in whole for mark in (separator, '"', "\n", "\r")):
        return texts
    return [
        '"' + text.replace('"', '""') + '"'
        if separator in text or '"' in text or "\n" in text or "\r" in text
        else text
        for text in texts
    ]


def _write_json_lines(sheet: Sheet) -> Iterator[bytes]:
    yield from map(msgspec.json.Encoder().encode_lines, _records(sheet))


def _write_json(sheet: Sheet) -> Iterator[bytes]:
    opening = b"[\n"
    for records in _records(sheet):
        yield opening + b",\n".join(map(msgspec.json.encode, records))
        opening = b",\n"
    yield b"[]\n" if opening == b"[\n" else b"\n]\n"


def _records(sheet: Sheet) -> Iterator[list[Any]]:
    """Yield rows shaped as the API gives them. The last columns, of tags, go under one key."""
    fields = [name for name in sheet.columns if not name.endswith(TAGS_SUFFIX)]
    categories = [name.removesuffix(TAGS_SUFFIX) for name in list(sheet.columns)[len(fields) :]]
    has_tags = "prefixes" in fields or "sentence" in fields
    record = _record_maker(fields + ["tags"] * has_tags)
    for batch in sheet.filled_batches():
        columns, tagged = list(batch[: len(fields)]), batch[len(fields) :]
        if has_tags:
            named = list(zip(categories, tagged, strict=True))
            rows = range(len(batch[0]))
            columns.append([{name: tags[at] for name, tags in named if tags[at]} for at in rows])
        yield list(map(record, *columns))


def _record_maker(keys: list[str]) -> Callable[..., Any]:
    """A struct is quicker than a dictionary, but cannot have a field named after a tag's value."""
    if all(map(str.isidentifier, keys)):
        return msgspec.defstruct("Record", keys, gc=False)
    return lambda *cells: dict(zip(keys, cells, strict=True))


TABLE_FORMATS: dict[str, Callable[[Sheet], Iterator[bytes]]] = {
    "csv": partial(_write_delimited, separator=","),
    "tsv": partial(_write_delimited, separator="\t"),
    "jsonl": _write_json_lines,
    "ndjson": _write_json_lines,
    "json": _write_json,
    "parquet": write_parquet,
}


def write_concordance(
    batches: Iterable[Sequence[ConcordanceLine]], format: str, categories: Sequence[str] = ()
) -> Iterator[bytes]:
    """Write concordance lines. CSV and TSV add the text on each side of the word, to sort by."""
    has_sides = format in ("csv", "tsv")
    columns = _LINE_COLUMNS | (_CONTEXT_COLUMNS if has_sides else {}) | {"entity_id": int}

    def batch(lines: Sequence[ConcordanceLine]) -> Batch:
        tags = [[line.tags.get(name, []) for line in lines] for name in categories]
        sides = _sides(lines) if has_sides else ()
        return [
            *columns_of(lines, _LINE_COLUMNS),
            *sides,
            [each.entity_id for each in lines],
            *tags,
        ]

    tag_columns = {name + TAGS_SUFFIX: list for name in categories}
    return write_sheet(Sheet(columns | tag_columns, map(batch, batches)), format)


def _sides(lines: Sequence[ConcordanceLine]) -> Batch:
    left = [line.sentence[: line.start].strip() for line in lines]
    return [left, [line.sentence[line.end :].strip() for line in lines]]
