"""Imports, topic studies, trainings, checks and erasures. The latest 100 of each are kept."""

from typing import Literal

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.errors import Cancelled, Conflict
from corpuscore.jobs import RunningJob
from corpuscore.memory.queries import discrepancies
from corpuscore.shapes.crawls import Id
from corpuscore.shapes.entities import Count
from corpuscore.shapes.history import Discrepancy
from corpuscore.shapes.jobs import Job, JobKind
from corpuscore.shapes.text import CleaningModel
from corpuscore.text.annotation.models import train_model


@method("getJobs", "read", "jobs list")
def get_jobs(
    call: Call, id: Id | None = None, kind: JobKind | None = None, limit: Count | None = None
) -> list[Job]:
    """List jobs with their progress, latest first. With an `id`, that one, with its result."""
    jobs = call.corpus.jobs
    return jobs.find(kind, limit) if id is None else [jobs.get(id, kind)[0]]


@method("startJob", "read")
def start_job(call: Call, kind: Literal["check", "training"]) -> Job:
    """Start what `checkCorpus` or `trainCleaningModel` does, and return at once."""
    return (_start_check(call) if kind == "check" else _start_training(call)).job


@method("cancelJob", "read", "jobs cancel")
def cancel_job(call: Call, id: Id) -> Job:
    """Stop a job. What it has stored stays. A token that only reads may stop its own checks."""
    jobs = call.corpus.jobs
    job, _ = jobs.get(id)
    if (job.kind, job.started_by) != ("check", call.author):
        call.require("write")
    if (job.kind, job.state) == ("erase", "running"):
        raise Conflict("An erasure cannot be cancelled.")
    jobs.cancel(id)
    return jobs.get(id)[0]


@method("checkCorpus", "read")
def check_corpus(call: Call) -> list[Discrepancy]:
    """Recount every owner, count and weight from the pages and links, and list what differs."""
    running = _start_check(call)
    try:
        found: list[Discrepancy] = running.wait()
    except Cancelled:
        running.stopping.set()  # nobody is left to read the answer
        raise
    return found


@method("trainCleaningModel", "write")
def train_cleaning_model(call: Call) -> CleaningModel:
    """Train a model on the corpus's annotations, and score it beside the shipped one."""
    model: CleaningModel = _start_training(call).wait()
    return model


def _start_check(call: Call) -> RunningJob:
    memory = call.memory

    def check(running: RunningJob) -> list[Discrepancy]:
        with memory.reading() as reader:
            return discrepancies(reader, running.advance)

    return call.corpus.jobs.start("check", "Check of the corpus", call.author, check)


def _start_training(call: Call) -> RunningJob:
    call.require("write")
    texts = call.corpus.texts

    def train(running: RunningJob) -> CleaningModel:
        running.advance(0, 0, "Training")
        return train_model(texts)

    return call.corpus.jobs.start("training", "Training of a cleaning model", call.author, train)
