"""Kubernetes sorts the ports of endpoints by a hash of how Go dumps each, and tables show that order."""

from functools import lru_cache
from hashlib import md5

from playground.cluster.controllers.endpoints.members import Port


@lru_cache(maxsize=1024)
def endpoints_rank(port: Port) -> bytes:
    return _hash(
        f"(v1.EndpointPort){{Name:(string){port.name} Port:(int32){port.number} "
        f"Protocol:(v1.Protocol){port.protocol} AppProtocol:(*string){port.app_protocol or '<nil>'}}}"
    )


@lru_cache(maxsize=1024)
def slice_rank(port: Port) -> bytes:
    return _hash(
        f"(v1.EndpointPort){{Name:(*string){port.name} Protocol:(*v1.Protocol){port.protocol} "
        f"Port:(*int32){port.number} AppProtocol:(*string){port.app_protocol or '<nil>'}}}"
    )


def _hash(text: str) -> bytes:
    return md5(text.encode(), usedforsecurity=False).digest()
