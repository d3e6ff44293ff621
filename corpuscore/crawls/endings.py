"""How a crawl ended, in a sentence or two."""

from typing import NamedTuple

from corpuscore.crawls import frontier, jobs
from corpuscore.crawls.intake import credit_waiting_links
from corpuscore.crawls.run import Outcome, Run
from corpuscore.lru import lru_to_url
from corpuscore.memory import Reader, Writer
from corpuscore.memory.pages import lrus_in_order
from corpuscore.shapes.crawls import State
from corpuscore.shapes.fetching import Failure

ENTITY_GONE = "The web entity was merged or deleted."
_LIMITS = (Failure.TOO_LARGE, Failure.TOO_SLOW, Failure.REDIRECTS)
_NOT_ERRORS = frozenset(Outcome) - {Outcome.STATUS} | {Failure.DISALLOWED}


class _Group(NamedTuple):
    """The entries that share an outcome, shown by the first of them."""

    outcome: str
    pages: int
    note: str | None
    depth: int
    leads_to: int | None
    priority: int


def end(writer: Writer, crawl_id: int, state: State, reason: str | None) -> None:
    credit_waiting_links(writer, crawl_id)
    writer.sql("DELETE FROM frontier WHERE crawl_id = ? AND key < 0 AND kind = 2", crawl_id)
    jobs.set_state(writer, [crawl_id], state, reason)
    # Only an entity's latest crawl is asked why a page was not fetched.
    writer.sql(
        "DELETE FROM frontier WHERE crawl_id IN (SELECT id FROM crawls WHERE id < ?1"
        " AND entity_id = (SELECT entity_id FROM crawls WHERE id = ?1))",
        crawl_id,
    )


def verdict(reader: Reader, run: Run) -> tuple[State, str | None]:
    if not reader.sql("SELECT 1 FROM entities WHERE id = ?", run.entity_id).first():
        return "cancelled", ENTITY_GONE
    groups = {
        row[0]: _Group._make(row)
        for row in reader.sql(
            "SELECT outcome, count(*), note, depth, leads_to, min(priority) AS first FROM frontier"
            " WHERE crawl_id = ? AND kind = 0 AND outcome IS NOT NULL"
            " GROUP BY outcome ORDER BY first",
            run.id,
        )
    }
    abandoned = [why for host, why in run.given_up.items() if host > 0 and run.waiting[host]]
    if abandoned and run.budget_left > 0:
        return "failed", f"Stopped with {_pages(run.queued)} left. {abandoned[0]}"
    moved = groups.get(Outcome.MOVED)
    if moved and moved.depth == 0 and moved.leads_to and run.counts.pages <= 1:
        url = lru_to_url(lrus_in_order(reader, [moved.leads_to])[0])
        return "finished", f"The site has moved to {url}, which is in another web entity."
    if not run.counts.pages and not run.queued:
        return "failed", _why_nothing(groups)
    sentences = [_limit_reached(reader, run), *_remarks(run, groups)]
    return "finished" if run.counts.pages else "failed", " ".join(filter(None, sentences)) or None


def _why_nothing(groups: dict[str, _Group]) -> str:
    for outcome, group in groups.items():
        if outcome == Failure.DISALLOWED:
            return "robots.txt disallows the start page."
        if outcome not in _NOT_ERRORS and group.note:
            return group.note
    if Outcome.EXCLUDED in groups:
        return "The start page matches an excluded pattern."
    if Outcome.REDIRECT in groups and Outcome.FOREIGN not in groups:
        return "The start page redirects in a loop."
    return "No start page belongs to this web entity. Set its start_pages to pages of its own."


def _limit_reached(reader: Reader, run: Run) -> str | None:
    left = f"with {_pages(run.queued)} left"
    if run.queued and run.is_lost_in_redirects:
        return f"Stopped at the limit of {run.counts.redirects:,} redirects, {left}."
    if run.queued and run.budget_left <= 0:
        return f"Stopped at the page limit (max_pages) of {run.plan.max_pages:,}, {left}."
    if run.queued:
        return f"Stopped at the time limit (max_time) of {run.plan.max_time:g} seconds, {left}."
    if frontier.has_deeper_pages(reader, run):
        return f"Stopped at the depth limit of {run.plan.depth}; the site has deeper pages."
    return None


def _remarks(run: Run, groups: dict[str, _Group]) -> list[str]:
    """What would otherwise pass for a site that has little to say."""
    counts, remarks = run.counts, []
    if (script := groups.get(Outcome.SCRIPT)) and script.pages * 2 >= counts.pages:
        remarks.append(
            "The site is only script: it shows nothing without JavaScript. Crawl it with render."
        )
    if (denied := groups.get(Failure.DISALLOWED)) and denied.pages > counts.pages:
        remarks.append(f"robots.txt disallows {_pages(denied.pages)}.")
    errors = [group for outcome, group in groups.items() if outcome not in _NOT_ERRORS]
    commonest = max(errors, key=lambda group: group.pages, default=None)
    for group in errors:
        if group.outcome in _LIMITS or (group is commonest and counts.errors > counts.pages):
            remarks.append(f"{_pages(group.pages)} failed: {group.note}")
    return remarks


def _pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"
