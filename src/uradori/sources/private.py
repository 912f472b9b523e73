"""Which addresses a download may not reach: a page or a draft must not lead into the person's own network."""

import ipaddress
import socket
from urllib.parse import urlsplit

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError

# These carry an IPv4 address in their last 32 bits: NAT64, and the two older spellings.
_CARRIERS = tuple(map(ipaddress.ip_network, ("64:ff9b::/96", "::ffff:0:0/96", "::/96")))


def is_private(number: str) -> bool:
    address = ipaddress.ip_address(number.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in carrier for carrier in _CARRIERS):
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return True
        else:
            address = address.sixtofour or address
    return not address.is_global or address.is_multicast


def is_allowed(url: str) -> bool:
    parts = urlsplit(url)
    return bool({parts.hostname, parts.netloc.rpartition("@")[2].lower()} & set(settings.listed("URADORI_ALLOW_HOSTS")))


def refuse_private(host: str) -> None:
    """Before any connection. A name that is not known here may be known to a proxy, so it passes."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return
    if any(is_private(str(place[4][0])) for place in found):
        raise refusal(host)


def refusal(host: str) -> UnreachedError:
    message = f"{host} is a private address. If you trust it, add it to URADORI_ALLOW_HOSTS."
    return UnreachedError(message, Obstacle.PRIVATE_ADDRESS)
