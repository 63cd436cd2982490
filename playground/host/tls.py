"""What the two ends of a TLS connection show each other. Nothing is encrypted."""

from collections.abc import Sequence
from typing import NamedTuple

from cryptography import x509

from playground.machinery.addresses import parse_ip
from playground.machinery.pki import certificates, trust


class Certificate(NamedTuple):
    """A server's."""

    subject: str
    """As in `CN=kube-apiserver`."""
    issuer: str
    names: Sequence[str]
    """The DNS names and addresses that it is for."""
    authority: str = ""
    """The PEM text of the certificate that signed it. Empty if no file holds that."""
    chain: bytes = b""
    """Or else its own PEM text, and that of any issuers which the server sends with it."""

    @property
    def is_self_signed(self) -> bool:
        return self.subject == self.issuer

    def is_trusted_by(self, bundle: str) -> bool:
        """Whether the authority is among those of a PEM file."""
        if chain := certificates.load_all(self.chain):
            roots = certificates.load_all(bundle.encode(errors="replace"))
            return trust.chain_of(chain[0], chain[1:], roots)[-1] in roots
        return bool(self.authority) and "".join(self.authority.split()) in "".join(bundle.split())

    def covers(self, name: str) -> bool:
        name = name.lower().removesuffix(".")
        return name in self.names or (not parse_ip(name) and f"*.{name.partition('.')[2]}" in self.names)


def certificate_in(content: bytes) -> Certificate:
    """The first of a PEM text. Its common name counts only if it has no other names."""
    if not (found := certificates.load(content)):
        return Certificate("", "", ())
    names = [name for kind in (x509.DNSName, x509.IPAddress) for name in certificates.alternative_names(found, kind)]
    subject, issuer = ("; ".join(it.rfc4514_string() for it in name) for name in (found.subject, found.issuer))
    return Certificate(subject, issuer, names or [certificates.common_name(found.subject)], chain=content)


class TlsClient(NamedTuple):
    server_name: str = ""
    """The name that was asked for. Empty if the client connected to an address."""
    certificate: str = ""
    """The PEM text of the client's own, if it shows one."""
    key: str = ""
    is_api_server: bool = False
    """It shows the certificate that kubelets know it by."""
