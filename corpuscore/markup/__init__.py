"""What a page's HTML says about itself and whom it links to. Pure functions, no I/O."""

from corpuscore.markup.page import ParsedPage, parse_page
from corpuscore.markup.sitemap import Sitemap, parse_sitemap

__all__ = ["ParsedPage", "Sitemap", "parse_page", "parse_sitemap"]
