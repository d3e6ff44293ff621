"""Third parties and cookies, by topic. `method` is `html` or `browser`; without it, `browser` if
the pages have had visits. Every result names the method that gave it."""

from typing import Annotated

from msgspec import Meta

from corpuscore.api.call import Call
from corpuscore.api.methods.entities import trust_typed
from corpuscore.api.methods.topics import studied_ids, topics_of
from corpuscore.api.registry import method
from corpuscore.lru import parse_lru
from corpuscore.shapes.topics import Method, PageTracking, TopicStudy, TrackingComparison
from corpuscore.topics.comparison import MIN_OVERLAP
from corpuscore.topics.home_pages import declare_home_pages
from corpuscore.topics.owners import replace_owners


@method("startTopicStudy", "write")
def start_topic_study(
    call: Call,
    homepages: list[str] | None = None,
    lrus: list[str] | None = None,
    method: Method | None = None,
    refresh: bool = False,
    settle: Annotated[float, Meta(ge=0, le=30)] = 3.0,
) -> TopicStudy:
    """Fetch home pages and their best sections, then visit them in Chromium. Returns at once.

    It studies `homepages`, which become web entities, and `lrus`; with neither, all that are IN.
    Without `method`, it uses the browser if there is one. Pages already fetched or visited are
    left alone unless `refresh`. A visit lasts `settle` seconds after its page has loaded.
    """
    topics = topics_of(call)
    topics.studies.expect_none_running()
    topics.choose_method(method)
    ids = studied_ids(call, lrus) if homepages is None or lrus is not None else []
    if homepages is not None:
        ids += declare_home_pages(call.memory, homepages, call.author)
        trust_typed(call, [parse_lru(url) for url in homepages])
    return topics.start_study(list(dict.fromkeys(ids)), method, settle, refresh, call.author)


@method("getTopicStudy", "read", "topics progress")
def get_topic_study(call: Call) -> TopicStudy | None:
    """Follow the latest study since the server started, if there is one."""
    return topics_of(call).studies.latest()


@method("cancelTopicStudy", "write", "topics cancel")
def cancel_topic_study(call: Call) -> TopicStudy:
    """End the study under way, and its crawls. What it has fetched and visited stays."""
    return topics_of(call).studies.cancel()


@method("getPageTracking", "read", "trackers page")
def get_page_tracking(call: Call, url: str, method: Method | None = None) -> PageTracking:
    """List the third parties and cookies of one fetched page."""
    return topics_of(call).tracking.of_page(parse_lru(url), method)


@method("getTracking", "read", "trackers list")
def get_tracking(
    call: Call, lrus: list[str] | None = None, method: Method | None = None, every: bool = False
) -> list[PageTracking]:
    """List the third parties and cookies of home pages and best sections.

    With `every`, those of all fetched pages, by the method `html` unless another is given.
    """
    return list(topics_of(call).tracking.of_sites(studied_ids(call, lrus), method, every))


@method("compareTracking", "read", "trackers compare")
def compare_tracking(
    call: Call,
    lrus: list[str] | None = None,
    method: Method | None = None,
    min_overlap: Annotated[float, Meta(ge=0, le=1)] = MIN_OVERLAP,
) -> TrackingComparison:
    """Compare each topic with home pages, and find which third parties prefer which topics.

    `pairs` are third parties that share at least `min_overlap` of their pages. `missing` lists
    the pages left out, each with its reason.
    """
    return topics_of(call).tracking.compare(studied_ids(call, lrus), method, min_overlap)


@method("unloadThirdPartyOwners", "write", "trackers unload")
def unload_third_party_owners(call: Call) -> None:
    """Drop the list of owners loaded from a file, leaving third-party-web's."""
    with call.memory.writing() as writer:
        replace_owners(writer, {})
