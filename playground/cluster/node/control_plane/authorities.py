"""The certificate authority, as the running controller manager has read it."""

from playground.cluster.apiserver.authorities import Authorities
from playground.cluster.node.machines.machine import Machines
from playground.machinery.pki import certificates, kubeadm
from playground.machinery.pki.certificates import Authority


class MachineAuthorities(Authorities):
    def __init__(self, machines: Machines) -> None:
        self._machines = machines

    def root(self) -> str:
        return self._machines.health.root or kubeadm.standard_root(self._machines.issued_ms)

    def signer(self) -> Authority | None:
        machines = self._machines
        if (own := machines.health.signer) is not None:
            return certificates.load_authority(own.encode("latin-1"), own.encode("latin-1"))
        return kubeadm.standard_authority("ca", machines.issued_ms) if machines.are_kubeadms else None

    def longest_life_ms(self) -> int:
        return self._machines.health.signing_ms
