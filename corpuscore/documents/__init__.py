"""From the bytes of a page to its title and links. It fetches and stores nothing."""

from corpuscore.documents.canonicals import proof_needed
from corpuscore.documents.files import Unreadable, document_as_html
from corpuscore.documents.html import Html
from corpuscore.documents.links import base_url, is_within_site, link_targets
from corpuscore.documents.media import (
    DOCUMENT_TYPES,
    FILE_EXTENSIONS,
    PDF,
    document_type,
    extension_of,
    header_of,
    http_date,
    is_asset,
    is_document_name,
    is_html,
    is_html_name,
    is_html_type,
    may_be_document,
)
from corpuscore.documents.redirectors import is_redirector
from corpuscore.documents.responses import (
    PARSE_SECONDS,
    REDIRECTS,
    REFUSALS,
    Response,
    StoredHtml,
    html_of_document,
    is_document_encoding,
    mark_as_wall,
    read_in_workers,
    read_response,
    read_status_and_headers,
)
from corpuscore.documents.sitemap import MAX_SITEMAP_SIZE, parse_sitemap
from corpuscore.documents.walls import MAX_NOTICE, WALL_SENTENCES, Outline, is_named_as_gate

__all__ = [
    "DOCUMENT_TYPES",
    "FILE_EXTENSIONS",
    "MAX_NOTICE",
    "MAX_SITEMAP_SIZE",
    "PARSE_SECONDS",
    "PDF",
    "REDIRECTS",
    "REFUSALS",
    "WALL_SENTENCES",
    "Html",
    "Outline",
    "Response",
    "StoredHtml",
    "Unreadable",
    "base_url",
    "document_as_html",
    "document_type",
    "extension_of",
    "header_of",
    "html_of_document",
    "http_date",
    "is_asset",
    "is_document_encoding",
    "is_document_name",
    "is_html",
    "is_html_name",
    "is_html_type",
    "is_named_as_gate",
    "is_redirector",
    "is_within_site",
    "link_targets",
    "mark_as_wall",
    "may_be_document",
    "parse_sitemap",
    "proof_needed",
    "read_in_workers",
    "read_response",
    "read_status_and_headers",
]
