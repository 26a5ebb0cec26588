"""Whether a host is this computer."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Whether a host's name or address is this computer's own."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
