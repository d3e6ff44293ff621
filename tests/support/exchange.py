"""Files for the import tests, and reading exports back."""

import csv
import io
import json
from xml.sax.saxutils import quoteattr

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

CURATED = ("lru", "name", "status", "prefixes", "homepage", "start_pages", "tags")


def exported(client, what, format, *filters, **parameters):
    file = io.BytesIO()
    client.export(what, file, *filters, format=format, **parameters)
    return file.getvalue()


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def records_of(data):
    return [json.loads(line) for line in data.splitlines()]


def curated(client):
    """What people decide about each entity, by its main prefix."""
    entities = client.call("getWebEntities")
    return {entity["lru"]: {key: entity[key] for key in CURATED} for entity in entities}


def by_name(client):
    return {entity.name: entity for entity in client.get_web_entities()}


def another_corpus(client, name="other"):
    client.create_corpus(name)
    return client.for_corpus(name)


def warc_of(*answers, gzip=True, date="2021-03-04T05:06:07Z"):
    """Each answer is a URL and HTML, or a URL, a body, a status line and headers."""
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=gzip)
    for url, body, *rest in answers:
        status, headers = rest or ("200 OK", [("Content-Type", "text/html; charset=utf-8")])
        body = body.encode() if isinstance(body, str) else body
        record = writer.create_warc_record(
            url,
            "response",
            payload=io.BytesIO(body),
            length=len(body),
            warc_headers_dict={"WARC-Date": date},
            http_headers=StatusAndHeaders(status, headers, protocol="HTTP/1.1"),
        )
        writer.write_record(record)
    return file.getvalue()


def gexf_of(*nodes):
    """As Hyphe writes it. Each node is its attributes; `label` is the name unless given."""
    kinds = {"indegree": "integer", "creation_date": "double"}
    declared = "".join(
        f'<attribute id="{name}" title="{name}"'
        f' type="{"liststring" if name.startswith("tag_") else kinds.get(name, "string")}"/>'
        for name in {name: None for node in nodes for name in node if name != "label"}
    )
    listed = "".join(
        f'<node id="{10 + at}" label={quoteattr(node.get("label", node["name"]))}><attvalues>'
        + "".join(f'<attvalue for="{key}" value={quoteattr(str(node[key]))}/>' for key in node)
        + "</attvalues></node>"
        for at, node in enumerate(nodes)
    )
    return (
        '\ufeff<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gexf version="1.2" xmlns="http://www.gexf.net/1.2draft"><graph>'
        f'<attributes class="node">{declared}</attributes><nodes>{listed}</nodes>'
        '<edges><edge id="10>11" source="10" target="11"/></edges></graph></gexf>'
    ).encode()


def html(*links, title="A page"):
    anchors = "".join(f'<a href="{link}">link</a>' for link in links)
    return f"<!doctype html><html><title>{title}</title><body>{anchors}</body></html>"
