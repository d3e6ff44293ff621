"""A result as tables, and a table as flat columns."""

from collections.abc import Mapping, Sequence
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from msgspec import Struct, structs

from corpuscore.shapes import entities, groups, network, prospects, search
from corpuscore.shapes.results import Rows
from corpuscore.shapes.results.cells import TAGS_SUFFIX, join_tags

Columns = dict[str, list[Any]]
# Rows that stand for a web entity, but come without its tags. Not a coder's sheet, which is blind.
WITHOUT_TAGS = (
    network.Node,
    network.MeasuredNode,
    groups.CitedEntity,
    search.EntityHits,
    search.EntityFrequency,
    search.SearchHit,
)
# A tag category of one of these names is marked, as in an export, and so no import confuses them.
ENTITY_FIELDS = frozenset(
    field for shape in (prospects.Prospect, *WITHOUT_TAGS[:-1]) for field in shape.__struct_fields__
) | {"fingerprint", "url"}
# The names of the columns of rows that are tuples, by their type.
_TUPLES: dict[Any, tuple[str, ...]] = {
    network.Edge: ("source", "target", "weight"),
    tuple[float, float]: ("x", "y"),
    tuple[str, str]: ("name", "value"),
    tuple[int, int]: ("start", "end"),
}


def without_none(shape: Any) -> Any:
    members = get_args(shape) if get_origin(shape) in (Union, UnionType) else ()
    kept = [member for member in members if member is not NoneType]
    return kept[0] if len(kept) == 1 else shape


def is_struct(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, Struct)


@cache
def field_types(shape: type[Struct]) -> dict[str, Any]:
    return {field.name: without_none(field.type) for field in structs.fields(shape)}


@cache
def table_fields(shape: type[Struct]) -> dict[str, Any]:
    """Return the fields that are lists of structs or of edges, each with the type of its rows."""
    lists = {n: get_args(t)[0] for n, t in field_types(shape).items() if get_origin(t) is list}
    return {name: row for name, row in lists.items() if is_struct(row) or row == network.Edge}


def tables_of(result: Struct) -> dict[str, Rows[Any]]:
    tables = {}
    for name, shape in table_fields(type(result)).items():
        rows = getattr(result, name) or []
        tables[name] = Rows(rows, shape, getattr(rows, "read_tags", None))
    return tables


def shape_of(rows: Sequence[Any]) -> Any:
    """Return the type of the rows. If they are of several types, it is `object`."""
    kinds = set(map(type, rows)) - {NoneType}
    if not kinds or kinds == {tuple}:
        return getattr(rows, "shape", None) or object
    return kinds.pop() if len(kinds) == 1 else object


def flat_columns(rows: Sequence[Any], tags: list[entities.Tags] | None = None) -> Columns:
    """Return rows as columns. What is nested gets names like `peek.title`, and tags come last.

    A row that is None is empty in each column. `tags` are for rows that have none of their own.
    """
    columns = _fields(rows, shape_of(rows))
    if all(each is None or isinstance(each, dict) for each in columns.get("tags", [0])):
        tags = columns.pop("tags")
    flat = _flat(columns, shape_of(rows))
    for category in sorted({category for each in tags or () if each for category in each}):
        is_taken = category in flat or is_entity_field(category) or category.endswith(TAGS_SUFFIX)
        found = (each and each.get(category) for each in tags or ())
        flat[category + TAGS_SUFFIX * is_taken] = [join_tags(v) if v else None for v in found]
    return flat


def is_entity_field(column: str) -> bool:
    parent, dot, _ = column.partition(".")
    return parent in ("peek", "groups", "shares") if dot else column in ENTITY_FIELDS


def _fields(rows: Sequence[Any], shape: Any) -> Columns:
    if is_struct(shape):
        names = shape.__struct_fields__
        if NoneType not in set(map(type, rows)):
            return {name: list(map(attrgetter(name), rows)) for name in names}
        return {name: [getattr(row, name, None) for row in rows] for name in names}
    if shape in _TUPLES:
        return {name: [row[at] for row in rows] for at, name in enumerate(_TUPLES[shape])}
    if any(rows) and all(row is None or isinstance(row, Struct | Mapping) for row in rows):
        records = [structs.asdict(row) if isinstance(row, Struct) else row or {} for row in rows]
        keys = dict.fromkeys(key for record in records for key in record)
        return {key: [record.get(key) for record in records] for key in keys}
    return {"value": list(rows)} if rows or shape is not object else {}


def _flat(columns: Columns, shape: Any) -> Columns:
    flat: Columns = {}
    for name, values in columns.items():
        declared = field_types(shape)[name] if is_struct(shape) else None
        kinds = set(map(type, values)) - {NoneType}
        if is_struct(declared) or (kinds and all(k is dict or is_struct(k) for k in kinds)):
            nested = Rows(values, declared if is_struct(declared) else None)
            inner = flat_columns(nested) if any(values) or is_struct(declared) else {}
            flat |= {f"{name}.{key}": column for key, column in inner.items()}
        else:
            flat[name] = values
    return flat
