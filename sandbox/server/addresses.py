"""Where a server listens, the names that it answers to, and the links that it gives out."""

import errno
import ipaddress
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

import ifaddr

from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORT = 8000
# Adapters of containers, virtual machines and VPNs. Windows gives a description, not a short name.
_VIRTUAL = re.compile(
    r"^(docker|podman|cni|lx[cd]|waydroid|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|wg|zt|feth)"
    r"|virtual|vpn|tunnel|zerotier|tailscale",
    re.IGNORECASE,
)
# On a network with only IPv6, a computer has one of these for its own use (RFC 7335).
_INSIDE_ONLY = ipaddress.ip_network("192.0.0.0/29")
_BEYOND_THE_ROUTER = ("192.0.2.1", 9)  # an address for examples, which no network has
_UNREAD_MILLISECONDS = 60_000  # a socket cannot close while its data lies unread


class PortError(InputError):
    """Another program listens there, or the system reserves it."""


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()  # its links name an IPv4 address
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, UnicodeError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise PortError(Phrase("server_error.port_in_use", port=port)) from None
        if number == errno.EACCES:
            raise PortError(Phrase("server_error.port_barred", port=port)) from None
        raise InputError(Phrase("server_error.no_address", host=host)) from None
    # Connections inherit these. asyncio turns off Nagle's delay only on sockets of its own making.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        listener.setsockopt(socket.IPPROTO_TCP, option, _UNREAD_MILLISECONDS)
    return listener


def public_url(typed: str) -> str:
    """As a browser would write it, and with the closing slash that relative URLs need."""
    with suppress(ValueError):
        parts = urlsplit(typed.strip())
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        if usual and parts.hostname and not (parts.query or parts.fragment or parts.username):
            name = parts.hostname.encode("idna").decode()
            port = "" if parts.port in (None, usual) else f":{parts.port}"
            return f"{parts.scheme}://{_bracketed(name)}{port}{parts.path.rstrip('/')}/"
    raise InputError(Phrase("server_error.bad_url", url=typed))


def local_addresses() -> list[str]:
    """This computer's addresses on its networks, the likeliest to reach a phone first.

    An unplugged adapter may keep its address, so of several real ones the default route's leads.
    """
    real = {
        each.ip: not _VIRTUAL.search(adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)  # IPv6 comes as a tuple
        if not ((address := ipaddress.ip_address(each.ip)).is_loopback or address.is_link_local)
        if address not in _INSIDE_ONLY and not address.is_unspecified
    }
    routed = default_route_source() if sum(real.values()) > 1 else None

    def rank(ip: str) -> tuple[bool, ...]:
        return (
            real[ip],
            ipaddress.ip_address(ip).is_private,
            ip == routed,
            ip.startswith("192.168."),
        )

    return sorted(real, key=rank, reverse=True)


def default_route_source() -> str | None:
    """Connecting a UDP socket only looks the route up, and sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as lookup:
        lookup.connect(_BEYOND_THE_ROUTER)
        return str(lookup.getsockname()[0])
    return None


@dataclass(frozen=True)
class ServerAddress:
    """`public` is the address at which a reverse proxy offers the server."""

    host: str
    port: int
    public: str | None = None

    @cached_property
    def urls(self) -> list[str]:
        """The addresses to give to others, the best first. Only a guess leaves several."""
        if self.public:
            return [self.public]
        hosts = (local_addresses() or [LOOPBACK]) if self._everywhere else [self.host]
        return [f"http://{_bracketed(host)}:{self.port}/" for host in hosts]

    @property
    def url(self) -> str:
        return self.urls[0]

    @property
    def _everywhere(self) -> bool:
        return self.host in (EVERYWHERE, "::", "")

    @property
    def named_url(self) -> str | None:
        """The address by this computer's name on the local network, if it can be reached so."""
        if self.public or _is_loopback(self.host):
            return None
        return f"http://{_own_names()[1]}:{self.port}/"

    @property
    def is_local(self) -> bool:
        """Whether only this computer can open `url`."""
        return _is_loopback(_name_in(urlsplit(self.url).netloc))

    @property
    def prefix(self) -> str:
        return urlsplit(self.public or "/").path.rstrip("/")

    def links(self, table_id: str, host: str = "") -> list[str]:
        """The id is a fragment, which browsers never send on."""
        return [f"{url}#table={table_id}" for url in self.urls_for(host)]

    def urls_for(self, host: str) -> list[str]:
        """The addresses to give to friends.

        `urls` may be guesses, so a request's `host` replaces them if that is a network address.
        """
        number = _number(_name_in(host))
        proven = number is not None and not (
            self.public or number.is_loopback or number.is_unspecified
        )
        return [f"http://{host}/"] if proven else self.urls

    def answers_to(self, host: str) -> bool:
        """A strange name may be a site's own, pointed at this computer. A number cannot be."""
        name = _name_in(host)
        if _is_loopback(name) or name == _name_in(urlsplit(self.url).netloc):
            return True
        return not _is_loopback(self.host) and (_number(name) is not None or name in _own_names())

    def trusts(self, origin: str, host: str) -> bool:
        """Whether a page from `origin` is this server's own."""
        own = [f"http://{host.lower()}", f"https://{host.lower()}"]
        return origin.lower() in (*own, "/".join(self.url.split("/")[:3]))


def _own_names() -> tuple[str, ...]:
    name = socket.gethostname().lower()
    return name, f"{name.partition('.')[0]}.local"


def _name_in(host: str) -> str:
    try:
        return "" if {"@", "/", "\\"} & set(host) else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _number(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    number = _number(name)
    return number.is_loopback if number is not None else name == "localhost"


def _bracketed(name: str) -> str:
    return f"[{name}]" if ":" in name else name
