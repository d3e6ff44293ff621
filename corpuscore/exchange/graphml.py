"""The network as GraphML."""

from collections.abc import Iterator

from corpuscore.exchange.nodes import Nodes
from corpuscore.exchange.selection import Selection


def write_graphml(selection: Selection) -> Iterator[str]:
    nodes = Nodes(selection)
    declared = "".join(
        f'<key id="n{at}" for="node" attr.name="{title}"'
        f' attr.type="{"int" if is_number else "string"}"/>\n'
        for at, (title, is_number) in enumerate(nodes.attributes)
    )
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'<key id="label" for="node" attr.name="label" attr.type="string"/>\n{declared}'
        '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
        '<graph edgedefault="directed">\n'
    )
    for batch in nodes.batches():
        yield "".join(
            f'<node id="{id_}"><data key="label">{label}</data>'
            + "".join(f'<data key="n{at}">{value}</data>' for at, value in values)
            + "</node>\n"
            for id_, label, values in batch
        )
    for edges in selection.edges():
        yield "".join(
            f'<edge source="{source}" target="{target}"><data key="weight">{weight}</data></edge>\n'
            for source, target, weight in edges.tolist()
        )
    yield "</graph>\n</graphml>\n"
