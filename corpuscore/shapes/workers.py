"""Where crawlers and text cleaning run."""

from msgspec import Struct


class WorkerStatus(Struct):
    """A local process or a Dask worker. `problem` says why it gets no work, if so."""

    name: str
    address: str | None
    threads: int
    crawlers: int
    problem: str | None


class WorkersStatus(Struct):
    """`scheduler` is null on one machine. `waiting_reason` says why crawls cannot go on."""

    scheduler: str | None
    waiting_reason: str | None
    workers: list[WorkerStatus]
