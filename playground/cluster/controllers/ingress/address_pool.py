"""Handing out the addresses of a range."""

from collections.abc import Collection
from ipaddress import IPv4Network


def address_from(pool: IPv4Network, taken: Collection[str], held: str, wanted: str) -> str:
    """The one that is wanted, or else the one that is held, or else the first free one. Empty if it cannot be had."""
    free = [address for address in map(str, pool.hosts()) if address not in taken]
    if wanted:
        return wanted if wanted in free else ""
    return held if held in free else next(iter(free), "")
