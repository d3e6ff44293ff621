"""Printing answers. Text from the web never reaches the terminal as control codes or markup."""

import re
import shutil
import sys
from collections.abc import Sequence
from typing import Any

import msgspec
from rich.cells import cell_len, set_cell_size

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NARROWEST_COLUMN = 12
# For shapes too wide to show whole: a field that tells the shape, and the columns to show.
_COLUMNS = {
    "cited_by_in": ("name", "status", "cited_by_in", "indegree", "homepage"),
    "homepage": ("id", "name", "status", "pages", "crawled_pages", "indegree", "outdegree", "tags"),
    "target_name": ("source_name", "target_name", "weight"),
    "citations": ("url", "citations", "title"),
    "http_status": ("url", "http_status", "depth", "title", "error"),
    "has_children": ("url", "pages", "crawled_pages", "entity"),
}


def printable(text: str) -> str:
    return _CONTROL_CHARACTER.sub(" ", text)


def show(answer: Any, as_json: bool = False) -> None:
    """Print any answer of the API, as JSON or for people."""
    if as_json:
        sys.stdout.flush()
        sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(answer)) + b"\n")
        return
    answer = msgspec.to_builtins(answer)
    if _is_table(answer):
        print_records(answer)
    elif isinstance(answer, dict):
        answer = _flattened(answer)
        tables = {key: value for key, value in answer.items() if _is_table(value)}
        print_table(None, [[key, value] for key, value in answer.items() if key not in tables])
        for key, records in tables.items():
            print(f"\n{printable(key)}:")
            print_records(records)
    else:
        lines = answer if isinstance(answer, list | tuple) else [answer]
        print("\n".join(map(_cell, lines)) or "(none)")


def _flattened(answer: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields of a part that holds a table."""
    flat: dict[str, Any] = {}
    for key, value in answer.items():
        is_part = isinstance(value, dict) and any(map(_is_table, value.values()))
        flat |= _flattened(value) if is_part else {key: value}
    return flat


def print_records(records: Sequence[dict[str, Any] | None]) -> None:
    fields = next(list(record) for record in records if record is not None)
    columns = next(
        (some for key, some in _COLUMNS.items() if key in fields and set(some) <= set(fields)),
        fields,
    )
    print_table(columns, [[(record or {}).get(key) for key in columns] for record in records])


def print_table(header: Sequence[str] | None, rows: Sequence[Sequence[Any]]) -> None:
    """Aligned columns. They are cut to fit a terminal, and never in a pipe."""
    lines = [[_cell(value) for value in row] for row in ([header, *rows] if header else rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    if header and sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - 2 * len(widths)
        while sum(widths) > room and (widest := max(widths)) > _NARROWEST_COLUMN:
            widths[widths.index(widest)] -= 1
    for line in lines:
        print("  ".join(map(_fitted, line, widths)).rstrip())


def _fitted(text: str, width: int) -> str:
    return (
        set_cell_size(text, width - 1) + "…"
        if cell_len(text) > width
        else set_cell_size(text, width)
    )


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if isinstance(value, dict):
        if "name" in value and "lru" in value:
            return _cell(value["name"])
        return "; ".join(f"{printable(key)}: {_cell(item)}" for key, item in value.items())
    return printable(str(value))
