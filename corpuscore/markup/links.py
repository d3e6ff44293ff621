"""From the addresses written in a page to the LRUs that it cites."""

import re
from collections.abc import Iterable
from functools import lru_cache

import can_ada

from corpuscore.lru import cited_lru, head_of, resolve_url, unspelled

MAX_LINKS = 20_000
# A long <base> multiplies the size of every short link.
MAX_LINK_TEXT = 5_000_000

_OTHER_SCHEME = re.compile(r"\s*(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)
# An address like this is resolved by writing it after the site or the folder of its page.
_PLAIN_PATH = re.compile(r"/?[\w.~%-][^:]*$|/$", re.ASCII).match


def link_targets(hrefs: Iterable[str], url: str, base: str) -> tuple[list[str], int]:
    """The LRUs that `hrefs` cite from the page at `url`, and how many links were unusable.

    The http, https and www twins of a target count once, and links within the page's site
    take the page's own spelling, so that a site served under four spellings is known under one.
    """
    own = _target(url.partition("#")[0])
    own_site, own_key = (head_of(own[0]), own[1]) if own else ("", "")
    own_site_key = unspelled(own_site) if own else ""
    as_spelled = own_site + "p:"
    root, folder = _root_and_folder(base)
    targets: dict[str, str] = {}
    distinct = list(dict.fromkeys([href.partition("#")[0] for href in hrefs]))
    limit = min(MAX_LINKS, MAX_LINK_TEXT // len(base))
    skipped = max(0, len(distinct) - limit)
    for href in distinct[:limit]:
        if href.startswith(("https://", "http://")):
            target = _target(href)
        elif root and _PLAIN_PATH(href):
            target = _target(root + href if href[0] == "/" else folder + href)
        elif _OTHER_SCHEME.match(href):
            continue
        else:
            resolved = resolve_url(base, href)
            target = _target(resolved) if resolved else None
        if target is None:
            skipped += 1
            continue
        lru, key = target
        if own and key.startswith(own_site_key) and not lru.startswith(as_spelled):
            site = head_of(lru)
            if unspelled(site) == own_site_key:
                lru = own_site + lru[len(site) :]
        if key not in targets and (href or key != own_key):
            targets[key] = lru
    return list(targets.values()), skipped


def _root_and_folder(base: str) -> tuple[str, str]:
    try:
        parsed = can_ada.parse(base)
    except (ValueError, TypeError):
        return "", ""
    root = f"{parsed.protocol}//{parsed.host}"
    return root, root + parsed.pathname.rpartition("/")[0] + "/"


def _target(url: str) -> tuple[str, str] | None:
    # Only short addresses are remembered, which bounds the cache in bytes too.
    return _remembered_target(url) if len(url) < 300 else _remembered_target.__wrapped__(url)


@lru_cache(maxsize=30_000)
def _remembered_target(url: str) -> tuple[str, str] | None:
    lru = cited_lru(url)
    return None if lru is None else (lru, unspelled(lru))
