"""The processes or machines that fetch pages."""

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.crawls.fetching.status import workers_status
from corpuscore.shapes.workers import WorkersStatus


@method("getWorkers", "owner", "workers")
def get_workers(call: Call) -> WorkersStatus:
    """List the workers, each with its number of crawlers, and say why crawls wait, if they do."""
    return workers_status(call.server.shared.fetcher)
