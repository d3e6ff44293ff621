"""The network as GEXF 1.2, the version that Gephi, networkx and sigma.js all read."""

from collections.abc import Iterator

from corpuscore import __version__
from corpuscore.exchange.nodes import Nodes
from corpuscore.exchange.selection import Selection
from corpuscore.memory.transaction import iso_time


def write_gexf(selection: Selection) -> Iterator[str]:
    nodes = Nodes(selection)
    declared = "".join(
        f'<attribute id="{at}" title="{title}" type="{"integer" if is_number else "string"}"/>\n'
        for at, (title, is_number) in enumerate(nodes.attributes)
    )
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
        f'<meta lastmodifieddate="{iso_time()[:10]}">'
        f"<creator>corpuscore {__version__}</creator></meta>\n"
        '<graph defaultedgetype="directed" mode="static">\n'
        f'<attributes class="node" mode="static">\n{declared}</attributes>\n<nodes>\n'
    )
    for batch in nodes.batches():
        yield "".join(
            f'<node id="{id_}" label="{label}"><attvalues>'
            + "".join(f'<attvalue for="{at}" value="{value}"/>' for at, value in values)
            + "</attvalues></node>\n"
            for id_, label, values in batch
        )
    yield "</nodes>\n<edges>\n"
    for edges in selection.edges():
        yield "".join(
            f'<edge id="{start}-{end}" source="{start}" target="{end}" weight="{weight}"/>\n'
            for start, end, weight in edges.tolist()
        )
    yield "</edges>\n</graph>\n</gexf>\n"
