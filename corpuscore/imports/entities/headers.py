"""Finding a table's header among titles and remarks, and the names that its columns go by."""

from itertools import compress
from unicodedata import normalize

from corpuscore.imports.formats import has_address, is_explicit
from corpuscore.shapes.exchange import Role
from corpuscore.shapes.network import MEASURES
from corpuscore.tables import TAGS_SUFFIX, plain_name

Rows = list[tuple[int, list[str]]]
_ROWS_ABOVE_HEADER = 50
# The plain names that a header may have, the likeliest first.
NAMES: dict[Role, list[str]] = {
    "prefixes": ["prefixes", "prefixesasurl", "prefixesaslru", "lruprefixes", "prefix", "lru"],
    "url": [
        "url",
        "urls",
        "uri",
        "website",
        "websites",
        "siteweb",
        "webseite",
        "sitioweb",
        "homepage",
        "newswebsitehomepage",  # in DiBETS's tables
        "link",
        "links",
        "lien",
        "liens",
        "enlace",
        "address",
        "adresse",
        "site",
        "sites",
        "domain",
        "domains",
        "domaine",
        "host",
        "page",
        "pages",
        "seed",
        "seeds",
    ],
    "lru": ["lru"],
    "id": ["id", "webentityid"],
    "name": [
        "name",
        "nom",
        "nombre",
        "nome",
        "naam",
        "label",
        "sitename",
        "websitename",
        "nomdusite",
        "entityname",
        "webentity",
        "webentityname",
        "entity",
        "site",
    ],
    "status": ["status", "webentitystatus", "statut", "estado"],
    "homepage": ["homepage"],
    "start_pages": ["startpages"],
    "notes": ["notes", "note", "comment", "comments"],
    "created_at": ["createdat", "creationdate", "creationtimestamp", "hyphecreationtimestamp"],
    "updated_at": ["updatedat"],
    "fingerprint": ["fingerprint"],
}
EXPECTED_NAMES = frozenset(name for names in NAMES.values() for name in names)
# What an export, ours or Hyphe's, has counted or repeats.
DERIVED = frozenset(
    [
        "pages",
        "crawledpages",
        "totalknownpages",
        "pagestotal",
        "pagescrawled",
        "degree",
        "indegree",
        "outdegree",
        "neighboorscount",
        "undirecteddegree",
        "citedbyin",
        "crawled",
        "crawlstate",
        "crawlreason",
        "erased",
        "linkfilter",
        "crawlingstatus",
        "indexingstatus",
        "updatedat",
        "firstseen",
        "lastseen",
        "lastmodificationdate",
        "lastmodificationtimestamp",
        "hyphelastmodificationtimestamp",
    ]
).union(NAMES["prefixes"], NAMES["created_at"])
# In an export of measures. Without a PageRank beside it, a `community` is somebody's own tag.
MEASURED = frozenset([*MEASURES, "community", "weighted", "betweennesssample"])


def header_row(rows: Rows, expected: frozenset[str]) -> int | None:
    """Return the index of the header among the rows, or None if there is none."""
    if rows[0][0] == 0:
        return 0
    top = [cells for _, cells in rows[:_ROWS_ABOVE_HEADER]]
    addresses = [[has_address(c) and not marked_category(c) for c in cells] for cells in top]
    fits = {}
    for at, cells in enumerate(top):
        known = [plain_name(cell) in expected or bool(marked_category(cell)) for cell in cells]
        above = sum(any(row) for row in addresses[:at])
        # R writes `Site.name` for a header, which looks like a host.
        hosts = "".join(compress(cells, addresses[at]))
        is_like_r = sum(known) > 1 and not above and hosts.replace(".", "").isalpha()
        is_data = any(map(is_explicit, cells)) or (hosts and not is_like_r)
        # A lone `Links` over a wider table is its title.
        below = top[at + 1] if at + 1 < len(top) else []
        is_title = len(cells) == 1 < len(below) and not addresses[at + 1][0]
        if is_data or is_title:
            continue
        if any(known) and above <= min(sum(known), 2) - (len(cells) == 1):
            fits[at] = (sum(known), len(cells))
    if fits:
        return max(fits, key=fits.__getitem__)
    first = next((at for at, row in enumerate(addresses) if any(row)), 0)
    is_wide = first and len(top[first]) > 1 and len(top[first - 1]) > 1
    return first - 1 if is_wide else None


def marked_category(header: str) -> str | None:
    """Return the category of a header like `Type (TAGS)`, or None for any other header."""
    name, ending = header[: 1 - len(TAGS_SUFFIX)], header[1 - len(TAGS_SUFFIX) :]
    return name.strip() if normalize("NFKC", ending).upper() == TAGS_SUFFIX.strip() else None
