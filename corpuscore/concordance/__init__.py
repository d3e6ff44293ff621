"""Concordances straight from the web, as an endless generator whose steps can be replaced."""

from corpuscore.concordance.bazwords import (
    AbstractBazwordGenerator,
    RandomShortWords,
    WordsFromList,
)
from corpuscore.concordance.crawler import ConcordanceCrawler
from corpuscore.concordance.failures import FetchError, SourceDry
from corpuscore.concordance.job import Line
from corpuscore.concordance.logging_crawler import LoggingCrawler

__all__ = [
    "AbstractBazwordGenerator",
    "ConcordanceCrawler",
    "FetchError",
    "Line",
    "LoggingCrawler",
    "RandomShortWords",
    "SourceDry",
    "WordsFromList",
]
