"""What Windows and macOS do differently, through stand-ins."""

import asyncio
import errno
import socket
import sys
from urllib.parse import urlsplit

import ifaddr
import pytest

from sandbox.server.addresses import ServerAddress, listen
from sandbox.server.hosting import accept_with_retry, new_event_loop
from sandbox.server.invitation import start_server


def test_a_client_that_leaves_while_connecting_does_not_end_the_listening():
    left, broken = OSError(), OSError()
    left.winerror, broken.winerror = 64, 10038
    results = iter([left, left, "client", broken])

    async def accept(_listener):
        if isinstance(result := next(results), OSError):
            raise result
        return result

    assert asyncio.run(accept_with_retry(accept, None)) == "client"
    with pytest.raises(OSError) as raised:
        asyncio.run(accept_with_retry(accept, None))
    assert raised.value is broken


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_macs_limit_on_open_files_is_raised_to_fit_the_connections():
    import resource

    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        new_event_loop(900).close()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] > 900
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


@pytest.mark.parametrize(
    ("virtual", "real"),
    [
        ("docker0", "wlp3s0"),
        ("bridge100", "en0"),
        ("waydroid0", "wlan0"),
        ("ztks5abcde", "wlan0"),
        ("VirtualBox Host-Only Ethernet Adapter", "Intel(R) Wi-Fi 6 AX201 160MHz"),
        ("Hyper-V Virtual Ethernet Adapter", "Realtek PCIe GbE Family Controller"),
        ("VMware Virtual Ethernet Adapter for VMnet8", "Realtek PCIe GbE Family Controller"),
    ],
)
def test_a_link_names_the_real_network_and_not_a_virtual_machines(monkeypatch, virtual, real):
    found = {virtual: "192.168.56.1", real: "10.0.0.7"}
    assert hosts_offered(monkeypatch, found, routed="192.168.56.1") == ["10.0.0.7", "192.168.56.1"]


def hosts_offered(monkeypatch, found, routed):
    found = {"lo": "127.0.0.1"} | found
    adapters = [ifaddr.Adapter("", name, [ifaddr.IP(ip, 24, "")]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr("sandbox.server.addresses.default_route_source", lambda: routed)
    return [urlsplit(link).hostname for link in ServerAddress("0.0.0.0", 8000).links("t")]


@pytest.mark.parametrize(
    ("found", "routed", "hosts"),
    [
        ({"Ethernet": "192.168.0.9", "Wi-Fi": "172.20.10.2"}, "172.20.10.2", [1, 0]),
        ({"Ethernet": "192.168.0.9", "Wi-Fi": "172.20.10.2"}, None, [0, 1]),
        ({"ppp0": "93.184.216.34", "eth0": "10.1.1.2"}, "93.184.216.34", [1, 0]),
        ({"en0": "192.0.0.2", "en5": "172.20.10.5"}, "192.0.0.2", [1]),
        ({"en0": "192.0.0.2"}, "192.0.0.2", []),
    ],
)
def test_a_link_follows_the_default_route_and_offers_the_rest(monkeypatch, found, routed, hosts):
    wanted = [[*found.values()][each] for each in hosts] or ["127.0.0.1"]
    assert hosts_offered(monkeypatch, found, routed) == wanted


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6 beside IPv4")
def test_listening_on_every_ipv6_address_takes_ipv4_too():
    with listen("::", 0) as listener:
        listener.settimeout(5)
        with socket.create_connection(("127.0.0.1", listener.getsockname()[1]), timeout=5):
            accepted, (peer, *_) = listener.accept()
            accepted.close()
    assert peer == "::ffff:127.0.0.1"


def test_the_window_passes_over_ports_that_windows_reserves(monkeypatch):
    create = socket.create_server

    def reserving(address, **options):
        if address[1]:
            raise OSError(errno.EACCES, "reserved")
        return create(address, **options)

    monkeypatch.setenv("COIN_CLUSTERS_LISTEN", "127.0.0.1")
    monkeypatch.setattr(socket, "create_server", reserving)
    start_server().stop()
