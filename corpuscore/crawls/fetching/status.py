"""The workers, as users see them."""

from corpuscore.crawls.fetching.fetcher import Fetcher
from corpuscore.shapes.workers import WorkersStatus, WorkerStatus


def workers_status(fetcher: Fetcher) -> WorkersStatus:
    crawlers = {worker.name: len(worker.crawlers) for worker in fetcher.workers}
    if (cluster := fetcher.cluster) is None:
        local = [WorkerStatus(name, None, 1, count, None) for name, count in crawlers.items()]
        return WorkersStatus(None, None, local)
    remote = [
        WorkerStatus(m.name, m.address, m.threads, crawlers.get(m.address, 0), m.problem)
        for m in cluster.members
    ]
    return WorkersStatus(cluster.address, fetcher.waiting_reason or cluster.waiting_reason, remote)
