"""The methods as an OpenRPC document."""

from collections.abc import Sequence
from inspect import Parameter
from typing import Any

import msgspec

from corpuscore import __version__
from corpuscore.api.registry import Method


def describe(methods: Sequence[Method]) -> dict[str, Any]:
    shapes = [
        shape
        for method in methods
        for shape in (*(parameter.annotation for parameter in method.parameters), method.result)
    ]
    schemas, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    next_schema = iter(schemas).__next__
    described = [
        {
            "name": method.name,
            "summary": method.description.partition("\n")[0],
            "description": method.description,
            "tags": [{"name": method.area}],
            "paramStructure": "either",
            "params": [
                {"name": p.name, "required": p.default is Parameter.empty, "schema": next_schema()}
                for p in method.parameters
            ],
            "result": {"name": "result", "schema": next_schema()},
            "x-access": method.access,
            "x-aliases": method.aliases,
        }
        for method in methods
    ]
    return {
        "openrpc": "1.3.2",
        "info": {"title": "corpuscore", "version": __version__},
        "methods": described,
        "components": {"schemas": components},
    }
