"""Telling HTML, documents and other files apart, by media type, by name or by content."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from corpuscore.shapes.fetching import Headers

# What a page loads, as opposed to what a reader opens.
_ASSETS = "avif css eot gif ico jpeg jpg js png svg ttf webp woff woff2"
_DOCUMENTS = "doc docx epub odp ods odt pdf ppt pptx ps rtf xls xlsx"
_MEDIA = "avi m3u8 m4a mov mp3 mp4 ogg wav webm"
_PACKAGES = "7z apk bz2 dmg exe gz img iso rar tgz xz zip"

ASSET_EXTENSIONS = frozenset(_ASSETS.split())
FILE_EXTENSIONS = frozenset(f"{_ASSETS} {_DOCUMENTS} {_MEDIA} {_PACKAGES}".split())
"""Those of files that are neither HTML nor plain text."""

HTML, PDF, PLAIN_TEXT = "text/html", "application/pdf", "text/plain"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
ODT = "application/vnd.oasis.opendocument.text"
DOCUMENT_TYPES = {"pdf": PDF, "docx": DOCX, "pptx": PPTX, "odt": ODT, "txt": PLAIN_TEXT}
"""The documents that are read, by extension."""

# What servers say of a download when they do not know, or know only roughly.
_IS_VAGUE = re.compile(
    r"$|.*(octet-?stream|download|unknown|binary|x-pdf|acrobat|msword|ms-powerpoint)$"
    r"|application/(x-)?zip"
).match
_IS_MEDIA_TYPE = re.compile(r"[\w.+-]{1,50}/[\w.+-]{1,100}", re.ASCII).fullmatch
# A zip's list of files, at its end, has their names as they are.
_ZIP_MARKS = {b"word/document": DOCX, b"ppt/presentation.xml": PPTX}
BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]").search
_HTML_NAME = re.compile(r"\.[sx]?html?$", re.IGNORECASE).search
_SNIFFED_BYTES = 5000


def extension_of(url: str) -> str:
    """Return the extension of a URL's path, in lower case and without the dot, or ""."""
    path = url.partition("#")[0].partition("?")[0].partition("//")[2].partition("/")[2]
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if dot else ""


def header_of(headers: Headers, name: str) -> str | None:
    """Return the value of the last header with this lower-case name, as browsers take it."""
    return next((value for key, value in reversed(headers) if key.lower() == name), None)


def http_date(text: str | None) -> datetime | None:
    """Read a header's date, which is in UTC unless it names a zone."""
    try:
        moment = parsedate_to_datetime(text or "")
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def is_html_type(content_type: str) -> bool:
    return content_type.lstrip().lower().startswith(("text/html", "application/xhtml"))


def is_html_name(name: str) -> bool:
    return _HTML_NAME(name) is not None


def is_document_name(name: str) -> bool:
    name = "/" + name.lower()
    return name.rpartition(".")[2] in DOCUMENT_TYPES and not name.endswith("/robots.txt")


def is_html(content_type: str | None, name: str, body: bytes) -> bool:
    """Return whether a file is HTML: by its media type, or with none, its name or first bytes."""
    if content_type:
        return is_html_type(content_type)
    opening = body[:_SNIFFED_BYTES].lower()
    return is_html_name(name) or b"<html" in opening or b"<!doctype html" in opening


def stated_type(content_type: str | None) -> str:
    """Return the media type in a Content-Type header, or ""."""
    stated = (content_type or "").partition(";")[0].strip().lower()
    return stated if _IS_MEDIA_TYPE(stated) else ""


def is_asset(url: str) -> bool:
    """Return whether an address is that of something which serves pages, and is none."""
    return extension_of(url) in ASSET_EXTENSIONS or url.lower().endswith("/robots.txt")


def may_be_document(content_type: str | None, url: str) -> bool:
    """Return whether a body is worth reading to see if it is a document."""
    stated, extension = stated_type(content_type), extension_of(url)
    if stated != PLAIN_TEXT and not _IS_VAGUE(stated):
        return stated in DOCUMENT_TYPES.values()
    return not is_asset(url) and (extension in DOCUMENT_TYPES or extension not in FILE_EXTENSIONS)


def document_type(content_type: str | None, url: str, body: bytes) -> str | None:
    """Return the media type of a document, or None for any other file. Its content counts first."""
    if body.startswith(b"%PDF-"):
        return PDF
    stated = stated_type(content_type)
    if stated == HTML or not may_be_document(stated, url):
        return None
    if body.startswith(b"PK\x03\x04"):
        if body.startswith(b"mimetype" + ODT.encode(), 30):
            return ODT
        if b"[Content_Types].xml" in body:
            for mark, media_type in _ZIP_MARKS.items():
                if mark in body:
                    return media_type
    if _IS_VAGUE(stated):
        is_page = not stated and is_html(None, url, body)
        stated = "" if is_page else DOCUMENT_TYPES.get(extension_of(url), "")
    is_binary = BINARY(body, 0, _SNIFFED_BYTES) and not body.startswith(
        (BOM_UTF16_LE, BOM_UTF16_BE)
    )
    return None if not stated or (stated == PLAIN_TEXT and is_binary) else stated
