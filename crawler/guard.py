"""Which addresses may be fetched. Private ones may not, unless the user named them."""

import ipaddress
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import urlsplit

import can_ada

from corpuscore.shapes.fetching import Failure
from crawler.answers import FetchFailed

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

# IPv6 ranges whose last 32 bits are an IPv4 address: compatible, mapped, translated, NAT64.
_WRAPPING = [
    ipaddress.IPv6Network(network)
    for network in ("::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96")
]
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
# Older Pythons count most of this reserved block as global.
_PROTOCOL_ASSIGNMENTS = ipaddress.IPv4Network("192.0.0.0/24")
_LOOPBACK = ipaddress.ip_address("127.0.0.1")


class AddressGuard:
    """`check_url` judges what a URL itself shows, and `allows` what its name resolves to."""

    def __init__(self, allow_private: Collection[str], proxy: str = "") -> None:
        self._names: set[str] = set()
        self._origins: set[str] = set()
        self._networks: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = []
        for entry in (entry.strip().lower() for entry in allow_private):
            try:
                self._networks.append(ipaddress.ip_network(entry.strip("[]"), strict=False))
            except ValueError:
                (self._origins if ":" in entry else self._names).add(entry.rstrip("."))
        self._proxy_host = urlsplit(proxy).hostname
        self.refused_names: dict[str, None] = {}
        """Names that lately resolved to private addresses only."""

    def check_url(self, url: str, typed_origins: Collection[str] = ()) -> None:
        """Refuse other schemes, and a private IP address or `localhost` that is not allowed."""
        scheme, host, port = _origin("/".join(url.split("/", 3)[:3]))
        if scheme not in ("http:", "https:"):
            raise FetchFailed(Failure.PRIVATE, "Only http and https addresses are fetched.")
        address = _shown_address(host)
        origin = f"{host}:{port}"
        if address is None or origin in typed_origins or origin in self._origins:
            return
        if host not in self._names and not self._allows_address(address):
            raise private_address(origin)

    def allows(self, name: str, port: int, address: str) -> bool:
        """Whether a connection may go to `address`, which `name` resolved to."""
        name = name.lower().rstrip(".")
        resolved = ipaddress.ip_address(address.partition("%")[0])
        if name in self._names or name == self._proxy_host or f"{name}:{port}" in self._origins:
            return True
        if (shown := _shown_address(name)) is not None:
            # Judged by `check_url`, which knows what the crawler's user typed.
            return resolved == shown or (shown.is_loopback and resolved.is_loopback)
        return self._allows_address(resolved)

    def _allows_address(self, address: Address) -> bool:
        return is_public(address) or any(address in network for network in self._networks)


def private_address(host: str) -> FetchFailed:
    return FetchFailed(
        Failure.PRIVATE,
        f"{host} is a private address. To fetch it, list it in crawl.allow_private.",
    )


def is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv4Address):
        return address.is_global and not (address.is_multicast or address in _PROTOCOL_ASSIGNMENTS)
    if any(address in network for network in _WRAPPING):
        return is_public(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF))
    if address.sixtofour:
        return is_public(address.sixtofour)
    return address.is_global and address in _GLOBAL_UNICAST and not address.teredo


@lru_cache(maxsize=4096)
def _origin(url: str) -> tuple[str, str, int]:
    try:
        parsed = can_ada.parse(url)
    except (ValueError, TypeError):
        return "", "", 0
    port = int(parsed.port or (443 if parsed.protocol == "https:" else 80))
    return parsed.protocol, parsed.hostname.rstrip("."), port


@lru_cache(maxsize=4096)
def _shown_address(host: str) -> Address | None:
    if host == "localhost" or host.endswith(".localhost"):
        return _LOOPBACK
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None
