"""Which hosts are this machine, so that no call to one is sent through a proxy."""

import ipaddress


def is_this_machine(host: str) -> bool:
    """Also `0.0.0.0`, which servers print as their address."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
