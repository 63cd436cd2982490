"""What the descriptions of workloads have in common."""

from collections import Counter

from playground.machinery.objects import Json, dig
from playground.programs.kubectl.describe.text import Lines, table


def pods_status(pods: list[Json]) -> str:
    phases = Counter(dig(pod, "status", "phase") for pod in pods)
    return (
        f"Pods Status:\t{phases['Running']} Running / {phases['Pending']} Waiting"
        f" / {phases['Succeeded']} Succeeded / {phases['Failed']} Failed"
    )


def conditions(workload: Json) -> Lines:
    if found := dig(workload, "status", "conditions"):
        yield "Conditions:"
        rows = ((f"{each['type']} ", each["status"], each.get("reason", "")) for each in found)
        yield from table("Type", "Status", "Reason", rows=rows)


def count(workload: Json, field: str) -> int:
    return int(dig(workload, "status", field, default=0))
