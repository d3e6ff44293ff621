"""The topical sections of sites. `lrus` names web entities; without it, those that are IN."""

from typing import Annotated

from msgspec import Meta

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.corpora.topics import Topics
from corpuscore.errors import NotFound
from corpuscore.lru import parse_lru
from corpuscore.memory.listing import EntityFilter, entity_id, entity_ids
from corpuscore.shapes.topics import (
    ClassifiedUrl,
    Correction,
    Cutoff,
    Cutoffs,
    Histogram,
    HomeLink,
    Kind,
    Section,
    StudiedSite,
    TopicDictionary,
)
from corpuscore.topics import settings
from corpuscore.topics.kinds import Anchor

MAX_URLS = 500_000


def topics_of(call: Call) -> Topics:
    return call.corpus.part(Topics)


def studied_ids(call: Call, lrus: list[str] | None) -> list[int]:
    with call.memory.reading() as reader:
        if lrus is None:
            return sorted(reader.column(EntityFilter("IN").ids()))
        return entity_ids(reader, lrus)


@method("classifyUrls", "read", "topics classify")
def classify_urls(
    call: Call, urls: Annotated[list[str], Meta(max_length=MAX_URLS)]
) -> list[ClassifiedUrl]:
    """Tell the kind and the best topic of each URL, from the URL alone. Nothing is fetched.

    `kind` is `home`, `section`, `article` or `other`. Where nothing fits, the topic is `Other`.
    """
    anchors = [Anchor(parse_lru(url)) for url in urls]
    verdicts = topics_of(call).sections.classifier().classify(anchors)
    return [
        ClassifiedUrl(url, verdict.kind, verdict.topic)
        for url, verdict in zip(urls, verdicts, strict=True)
    ]


@method("getStudiedSites", "read", "topics sites")
def get_studied_sites(call: Call, lrus: list[str] | None = None) -> list[StudiedSite]:
    """Count the links, sections and topics on each stored home page, or say why there are none."""
    return [site.summary() for site in topics_of(call).sections.sites(studied_ids(call, lrus))]


@method("getHomeLinks", "read", "topics links")
def get_home_links(call: Call, lru: str) -> list[HomeLink]:
    """List the links on a web entity's stored home page: internal ones judged, then external."""
    with call.memory.reading() as reader:
        entity = entity_id(reader, lru)
    links = []
    for site in topics_of(call).sections.sites([entity]):
        if site.problem:
            raise NotFound(f"{site.entity.name}: {site.problem}")
        links += site.links()
    return links


@method("getSections", "read", "topics sections")
def get_sections(call: Call, lrus: list[str] | None = None, every: bool = False) -> list[Section]:
    """List the best section for each topic and web entity, or with `every`, all sections."""
    sites = topics_of(call).sections.sites(studied_ids(call, lrus))
    return [section for site in sites for section in site.sections() if every or section.best]


@method("getSectionCutoffs", "read", "topics cutoffs")
def get_section_cutoffs(call: Call, lrus: list[str] | None = None) -> list[Histogram]:
    """Give, for each measure of a URL, its histogram over home pages' internal links.

    `found` is the valley between its two modes, if it has two; `cutoff` is the one in force.
    """
    return topics_of(call).sections.histograms(studied_ids(call, lrus))


@method("setSectionCutoffs", "write", "topics set-cutoffs")
def set_section_cutoffs(
    call: Call,
    length: Cutoff | None = None,
    longest_segment: Cutoff | None = None,
    hyphens: Cutoff | None = None,
) -> Cutoffs:
    """Choose the cut-offs. One left out is that found by the latest study, or else the default."""
    given = {"length": length, "longest_segment": longest_segment, "hyphens": hyphens}
    chosen = {measure: value for measure, value in given.items() if value is not None}
    with call.memory.writing() as writer:
        settings.change(writer, chosen_cutoffs=chosen)
    return topics_of(call).sections.classifier().cutoffs


@method("getTopicDictionary", "read", "topics dictionary")
def get_topic_dictionary(call: Call) -> TopicDictionary:
    """Read the topics, this corpus's own keywords, and whether an embedding model is in use."""
    return topics_of(call).sections.describe_dictionary()


@method("setTopicKeywords", "write", "topics set-keywords")
def set_topic_keywords(call: Call, keywords: dict[str, str | None]) -> TopicDictionary:
    """Give keywords their topics, old or new, as `{"keyword": "Topic"}`. A null removes one."""
    with call.memory.writing() as writer:
        settings.set_keywords(writer, keywords)
    return get_topic_dictionary(call)


@method("unloadTopicDictionary", "write", "topics unload")
def unload_topic_dictionary(call: Call) -> TopicDictionary:
    """Drop the keywords loaded from a file, and use the built-in ones. Corrections stay."""
    with call.memory.writing() as writer:
        settings.load_keywords(writer, [], built_in=True)
    return get_topic_dictionary(call)


@method("correctSection", "write", "topics correct")
def correct_section(
    call: Call, url: str, topic: str | None = None, kind: Kind | None = None, learn: bool = True
) -> Correction:
    """Set a page's topic, its kind, or both. With neither, take its correction back.

    Unless `learn` is false, a section's name becomes a keyword of that topic, on all sites.
    """
    with call.memory.writing() as writer:
        return settings.correct(writer, parse_lru(url), topic, kind, learn)


@method("getSectionCorrections", "read", "topics corrections")
def get_section_corrections(call: Call) -> list[Correction]:
    """List the corrections made, with the keyword that each taught."""
    with call.memory.reading() as reader:
        return settings.corrections(reader)
