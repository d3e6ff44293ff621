"""Name resolution under the address guard.

Every connection of the reactor goes to an address that passed through here, so a name that
answers differently from one look-up to the next gains nothing.
"""

import socket
import time
from importlib import import_module
from typing import Any

from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from twisted.internet.threads import deferToThread
from zope.interface import implementer  # type: ignore[import-untyped]

from crawler.guard import AddressGuard

REMEMBER_SECONDS = 300
MAX_REMEMBERED = 10_000
# Look-ups block a thread each, and a dead name server holds one for many seconds.
LOOKUP_THREADS = 64


class _Resolution:
    def __init__(self, name: str) -> None:
        self.name = name

    def cancel(self) -> None:
        pass


@implementer(IHostnameResolver)
class GuardedResolver:
    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard
        self._remembered: dict[str, tuple[float, list[str]]] = {}

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Any = None,
        transportSemantics: str = "TCP",
    ) -> Any:
        def deliver(addresses: list[str]) -> None:
            for address in self._allowed(hostName, portNumber, addresses):
                kind = IPv6Address if ":" in address else IPv4Address
                if addressTypes is None or kind in addressTypes:
                    resolutionReceiver.addressResolved(kind("TCP", address, portNumber))
            resolutionReceiver.resolutionComplete()

        resolution = _Resolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        expiry, addresses = self._remembered.get(hostName, (0.0, []))
        if expiry > time.monotonic():
            deliver(addresses)
        else:
            lookup = deferToThread(look_up, hostName)
            lookup.addCallback(self._remember, hostName).addCallback(deliver)
        return resolution

    def _remember(self, addresses: list[str], name: str) -> list[str]:
        if len(self._remembered) >= MAX_REMEMBERED:
            self._remembered.clear()
        if addresses:
            self._remembered[name] = (time.monotonic() + REMEMBER_SECONDS, addresses)
        return addresses

    def _allowed(self, name: str, port: int, addresses: list[str]) -> list[str]:
        allowed = [address for address in addresses if self._guard.allows(name, port, address)]
        refused = self._guard.refused_names
        refused.pop(name, None)
        if addresses and not allowed:
            if len(refused) >= MAX_REMEMBERED:
                del refused[next(iter(refused))]
            refused[name] = None
        return allowed


def look_up(name: str) -> list[str]:
    """The addresses of a name; none if it has none. Blocks."""
    # RFC 6761 reserves these, and asks that no name server be troubled with them.
    if name.endswith(".invalid"):
        return []
    try:
        found = socket.getaddrinfo(
            "localhost" if name.endswith(".localhost") else name, None, type=socket.SOCK_STREAM
        )
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def install_resolver(guard: AddressGuard) -> None:
    reactor: Any = import_module("twisted.internet.reactor")
    reactor.installNameResolver(GuardedResolver(guard))
    reactor.suggestThreadPoolSize(LOOKUP_THREADS)
