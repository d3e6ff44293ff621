"""Results as pandas's DataFrames and networkx's graphs. Neither library is required."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from types import NoneType
from typing import Any

from msgspec import Struct, structs

from corpuscore.errors import InvalidInput, Unavailable, quoted
from corpuscore.shapes.entities import Entity
from corpuscore.shapes.network import Edge
from corpuscore.shapes.results import Rows
from corpuscore.shapes.results.cells import fingerprint
from corpuscore.shapes.results.columns import (
    WITHOUT_TAGS,
    Columns,
    field_types,
    flat_columns,
    is_struct,
    shape_of,
    tables_of,
)
from corpuscore.shapes.waves import WaveComparison

MARK = "corpuscore"
"""The key, in a DataFrame's `attrs`, that says it was made here."""
_DTYPES: dict[Any, str] = {int: "Int64", bool: "boolean", float: "float64"}


def to_pandas(result: Any, table: str | None = None) -> Any:
    """Return any result, or any list of rows, as a DataFrame with a column for each tag category.

    Of a result that holds several tables, it is the first, or the one named.
    """
    pandas = _library("pandas")
    columns, shape = _table(result, table)
    declared = field_types(shape) if is_struct(shape) else {}
    for name, values in columns.items():
        # Otherwise a missing value would make floats of ids, and an empty column has no type.
        kinds = set(map(type, values))
        if NoneType in kinds or not kinds:
            kind, *others = kinds - {NoneType} or [declared.get(name)]
            if not others and (kind in _DTYPES or not values):
                columns[name] = pandas.Series(values, dtype=_DTYPES.get(kind, object))
    frame = pandas.DataFrame(columns)
    frame.attrs[MARK] = True
    return frame


def to_networkx(network: Any, *more: Any) -> Any:
    """Return a network as a DiGraph whose nodes are ids. `more` add their columns, by `id`."""
    graph = _library("networkx").DiGraph()
    graph.add_nodes_from(node.id for node in network.nodes)
    graph.add_weighted_edges_from(network.edges)
    for each in network, *more:
        columns = _of_frame(each) if hasattr(each, "iloc") else _table(each, None)[0]
        if "id" not in columns:
            raise InvalidInput("What is added to a graph's nodes needs a column of their `id`.")
        ids = columns.pop("id")
        columns.pop("fingerprint", None)
        for name, values in columns.items():
            # GEXF and GraphML take neither a missing value nor a list.
            for id_, value in zip(ids, values, strict=True):
                if value is not None and id_ in graph:
                    is_list = isinstance(value, list)
                    graph.nodes[id_][name] = " ".join(map(str, value)) if is_list else value
    return graph


def _of_frame(frame: Any) -> Columns:
    frame = frame.reset_index() if frame.index.name == "id" and "id" not in frame else frame
    return dict(frame.astype(object).where(frame.notna(), None).to_dict("list"))


def _table(result: Any, name: str | None) -> tuple[Columns, Any]:
    """Return the columns of one of a result's tables, and the type of its rows."""
    tables = tables_of(result) if isinstance(result, Struct) else {}
    if isinstance(result, WaveComparison):
        changes = structs.asdict(result.pages).items()
        tables["pages"] = Rows({"url": u, "change": kind} for kind, urls in changes for u in urls)
    if name is not None and name not in tables:
        has = f"It has {', '.join(tables)}." if tables else "It is one table: name none."
        raise InvalidInput(f"This result has no table {quoted(name)}. {has}")
    rows = tables[name or next(iter(tables))] if tables else _rows(result)
    shape = shape_of(rows)
    read_tags = getattr(rows, "read_tags", None) if shape in WITHOUT_TAGS and rows else None
    columns = flat_columns(rows, read_tags and read_tags(list(rows)))
    if isinstance(shape, type) and issubclass(shape, Entity):
        columns["fingerprint"] = [row and fingerprint(row) for row in rows]
    if tables and shape == Edge:
        names = {node.id: node.name for node in result.nodes}
        columns |= {f"{end}_name": [*map(names.get, columns[end])] for end in ("source", "target")}
    return columns, shape


def _rows(result: Any) -> Sequence[Any]:
    if isinstance(result, Struct):
        return [result]
    if not isinstance(result, Mapping):
        if isinstance(result, str) or not hasattr(result, "__iter__"):
            raise InvalidInput(f"A value of the type {type(result).__name__} is no table.")
        return result if isinstance(result, list) else list(result)
    if not all(isinstance(counts, Mapping) for counts in result.values()):
        return [result]
    return [  # as `get_tags` gives them
        {"category": category, "value": value, "entities": count}
        for category, counts in result.items()
        for value, count in counts.items()
    ]


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise Unavailable(f"This needs {name}: pip install {name}") from None
