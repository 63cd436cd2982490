"""Sharing endpoints out among EndpointSlices, and changing as few of those as will do."""

from dataclasses import dataclass
from itertools import zip_longest

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.endpoints.members import EndpointMember, Port, with_metadata
from playground.cluster.controllers.endpoints.port_order import slice_rank
from playground.cluster.controllers.ownership import controller_reference
from playground.machinery.objects import Json, labels_of, name_of, namespace_of

MANAGED_BY = "endpointslice.kubernetes.io/managed-by"


@dataclass
class Slices:
    """The slices of one owner. They are all of one address type."""

    api: InternalClient
    owner: Json
    labels: dict[str, str]
    annotations: Json
    size: int
    address_type: str = "IPv4"

    def write(self, existing: list[Json], groups: dict[tuple[Port, ...], list[Json]]) -> None:
        """`groups` holds the endpoints by their ports. An empty group still gets a slice."""
        spare, new = list(existing), []
        for ports, endpoints in groups.items():
            shown = [port.as_json() for port in sorted(ports, key=slice_rank)] or None
            own = [each for each in spare if each["ports"] == shown]
            shares = self._share_out(own, endpoints)
            for old, share in zip_longest(own, shares):
                if not share and (endpoints or share is not shares[0]):
                    continue
                content = {"endpoints": share or None, "ports": shown}
                if old:
                    spare.remove(old)
                    self._update(old, content)
                else:
                    new.append(content)
        # A slice that is no longer needed is reused before one is made.
        for old, content in zip_longest(spare, new):
            if not content:
                self.api.delete("EndpointSlice", namespace_of(old), name_of(old))
            elif old:
                self._update(old, content)
            else:
                self._create(content)

    def _share_out(self, slices: list[Json], endpoints: list[Json]) -> list[list[Json]]:
        """What each slice is to hold, then what each new one is. An endpoint stays in the slice that it is in."""
        waiting = {_identity(endpoint): endpoint for endpoint in endpoints}
        shares = [
            [found for endpoint in each["endpoints"] or () if (found := waiting.pop(_identity(endpoint), None))]
            for each in slices
        ]
        rest = list(waiting.values())
        for each, share in zip(slices, shares, strict=True):
            room = max(self.size - len(share), 0)
            if share != (each["endpoints"] or []) or len(rest) <= room:
                share += rest[:room]
                rest = rest[room:]
        return shares + [rest[start : start + self.size] for start in range(0, len(rest), self.size)] or [[]]

    def _create(self, content: Json) -> None:
        metadata = {
            "generateName": f"{name_of(self.owner)}-",
            "namespace": namespace_of(self.owner),
            "ownerReferences": [controller_reference(self.owner)],
        }
        obj = {"kind": "EndpointSlice", "metadata": metadata, "addressType": self.address_type}
        self.api.create(with_metadata(obj, self.labels, self.annotations) | content)

    def _update(self, old: Json, content: Json) -> None:
        if old | content != old or labels_of(old) != self.labels:
            # Decoding and validating every endpoint again would make each pod's change cost as much as a full slice.
            self.api.update_prepared(with_metadata(old, self.labels, self.annotations) | content)


def by_ports(members: list[EndpointMember]) -> dict[tuple[Port, ...], list[Json]]:
    groups: dict[tuple[Port, ...], list[Json]] = {}
    for member in members:
        groups.setdefault(member.ports, []).append(member.entry)
    return groups


def _identity(endpoint: Json) -> tuple[str, str | None]:
    return endpoint["addresses"][0], endpoint.get("targetRef", {}).get("name")
