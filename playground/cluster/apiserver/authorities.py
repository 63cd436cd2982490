"""The certificate authority that the controllers hand out and sign with."""

from playground.machinery.clock import parse_timestamp
from playground.machinery.listers import Lister
from playground.machinery.pki import kubeadm
from playground.machinery.pki.certificates import Authority


class Authorities:
    """Those of a cluster without machines. Its controller manager has no key, and so signs nothing."""

    def __init__(self, store: Lister) -> None:
        self._store = store

    def root(self) -> str:
        first = next(iter(self._store.of_kind("Namespace").values()))
        return kubeadm.standard_root(kubeadm.installed_ms(parse_timestamp(first["metadata"]["creationTimestamp"])))

    def signer(self) -> Authority | None:
        return None

    def longest_life_ms(self) -> int:
        """Of a certificate that it signs."""
        return kubeadm.YEAR_MS
