"""Crawls: their frontier, their pace, and taking their records into memory."""

from corpuscore.crawls.control import Crawls
from corpuscore.crawls.fetching.fetcher import Fetched, Fetcher
from corpuscore.crawls.jobs import has_unfinished_crawls

__all__ = ["Crawls", "Fetched", "Fetcher", "has_unfinished_crawls"]
