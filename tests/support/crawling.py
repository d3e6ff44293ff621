"""Short ways to crawl through the API and to read what came of it."""

from tests.support.servers import wait_until


def start(client, url, **options):
    """Name a page and start the crawl of its entity. Gives the crawl's id."""
    lru = client.call("getWebEntity", url)["lru"]
    client.call("crawl", lrus=[lru], **options)
    return client.call("getCrawls", lru=lru)[-1]["id"]


def wait(client):
    wait_until(lambda: client.call("monitorCrawl") == 0)


def crawl_by_id(client, crawl_id):
    return next(crawl for crawl in client.call("getCrawls") if crawl["id"] == crawl_id)


def crawl(client, url, **options):
    """The same, giving the crawl once it has ended."""
    crawl_id = start(client, url, **options)
    wait(client)
    return crawl_by_id(client, crawl_id)


def pages(client, lru):
    return {page["url"]: page for page in client.call("getPages", lru)}


def crawled(client, lru):
    return sorted(url for url, page in pages(client, lru).items() if page["crawled"])


def weights(client, lru):
    return {link["target_name"]: link["weight"] for link in client.call("getLinksTo", lru)}


def why(client, url):
    return client.call("explainPage", url)["reason"]
