"""What the two ends of a TLS connection show each other. Nothing is encrypted."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.machinery.addresses import parse_ip


class Certificate(NamedTuple):
    """A server's."""

    subject: str
    """As in `CN=kube-apiserver`."""
    issuer: str
    names: Sequence[str]
    """The DNS names and addresses that it is for."""
    authority: str = ""
    """The PEM text of the certificate that signed it. Empty if no file holds that."""

    @property
    def is_self_signed(self) -> bool:
        return self.subject == self.issuer

    def is_trusted_by(self, bundle: str) -> bool:
        """Whether the authority is among those of a PEM file."""
        return bool(self.authority) and "".join(self.authority.split()) in "".join(bundle.split())

    def covers(self, name: str) -> bool:
        name = name.lower().removesuffix(".")
        return name in self.names or (not parse_ip(name) and f"*.{name.partition('.')[2]}" in self.names)


class TlsClient(NamedTuple):
    server_name: str = ""
    """The name that was asked for. Empty if the client connected to an address."""
    certificate: str = ""
    """The PEM text of the client's own, if it shows one."""
    key: str = ""
    is_api_server: bool = False
    """It shows the certificate that kubelets know it by."""
