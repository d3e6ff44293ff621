"""Small corpora, written in a line."""

from corpuscore.shapes.entities import NewPage


def add(client, pages):
    """`{"a.test/x": ["b.test/"]}`: fetched pages with their links, all over http."""
    return client.add_pages(
        [
            NewPage(f"http://{url}", [f"http://{link}" for link in links])
            for url, links in pages.items()
        ]
    )


def names(entities):
    return [entity.name for entity in entities]


def edges(client):
    """`{(source name, target name): weight}`."""
    network = client.get_network()
    name = {node.id: node.name for node in network.nodes}
    return {(name[source], name[target]): weight for source, target, weight in network.edges}
