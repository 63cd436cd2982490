"""`kubectl describe servicecidr` and `ipaddress`"""

from playground.machinery.core.conditions import conditions_of
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines, indent, table


def describe_range(cidr: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(cidr)}"
    yield from text.labels_and_annotations(cidr)
    yield f"CIDRs:\t{', '.join(cidr['spec']['cidrs'])}"
    if conditions := conditions_of(cidr):
        yield from ("Status:", "Conditions:")
        rows = (
            (each["type"], each["status"], text.long_time(each["lastTransitionTime"]), each["reason"], each["message"])
            for each in conditions
        )
        yield from table("Type", "Status", "LastTransitionTime", "Reason", "Message", rows=rows)


def describe_address(address: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(address)}"
    yield from text.labels_and_annotations(address)
    yield "Parent Reference:"
    parent = address["spec"]["parentRef"]
    yield from indent(f"{key.title()}:\t{parent.get(key, '')}" for key in ("group", "resource", "namespace", "name"))
