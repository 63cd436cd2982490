"""A pod's rules, each as a test of whether another pod has the same rule or a stricter one.

Each rule is also given with parts left out. If a solution changes one part, the others then stay guarded.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.course.format.ways import Way
from playground.course.grading.workloads import may_run_on, nodes_of
from playground.machinery.core.node_affinity import REQUIRED
from playground.machinery.core.pod_resources import amounts
from playground.machinery.objects import Json, dig, labels_of, namespace_of
from playground.machinery.selectors import matches

Test = Callable[[Json, Cluster], bool]
_TermTest = Callable[[Json, Json, Cluster], bool]

PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
# A probe that takes longer than this to notice a failure has only put it off.
_PATIENT_SECONDS = 300
_CANNOT_FAIL = re.compile(
    r"((\S*/)?(ba)?sh -c )?((\S*/)?(true|:|exit 0|date|pwd|hostname|id|ls( /\w*)?|(echo|sleep)( [^|;&]*)?)"
    r"|(\S*/)?(cat|ls|stat|test -[efr]) /etc/(passwd|group|hosts|hostname|os-release|resolv\.conf)"
    r"|.*(\|\||;) ?(true|:|exit 0))"
)
_IDLES = re.compile(r"((\S*/)?(ba)?sh -c )?(sleep \w+|tail -f /dev/null)")
_RESTRICTIONS = {"runAsNonRoot": True, "readOnlyRootFilesystem": True, "allowPrivilegeEscalation": False}


class PodRule(NamedTuple):
    way: Way
    field: str
    holds: Test
    is_strength: bool = True
    """Whether a failed test is reported as "weakened" rather than as "changed"."""


def rules_of(pod: Json, cluster: Cluster) -> Iterator[PodRule]:
    yield from _pod_affinity(pod, cluster, "podAffinity")
    yield from _pod_affinity(pod, cluster, "podAntiAffinity")
    yield from _spread(pod, cluster)
    spec = pod["spec"]
    for index, container in enumerate(spec["containers"]):
        for way, field, holds in _container_rules(container, spec):
            yield PodRule(way, field, partial(_in_container, container["name"], index, holds))
    for image in {_repository(container) for container in spec["containers"]}:
        yield PodRule("containers", "image", partial(_has_image, image), is_strength=False)
    if count := len(spec.get("initContainers", ())):
        yield PodRule(
            "containers", "initContainers", lambda now, _: len(now["spec"].get("initContainers", ())) >= count
        )
    if _has_claims(pod, cluster):
        yield PodRule("containers", "persistentVolumeClaim", _has_claims)
    for field in ("serviceAccountName", "priorityClassName"):
        if spec.get(field, "default") != "default":
            yield PodRule("containers", field, partial(_has_value, field, spec[field]), is_strength=False)


def command_rules(pod: Json) -> Iterator[PodRule]:
    for index, container in enumerate(pod["spec"]["containers"]):
        if not _IDLES.fullmatch(" ".join(_command(container))):
            holds = partial(_in_container, container["name"], index, partial(_still_runs, container))
            yield PodRule("containers", "command", holds, is_strength=False)


def _still_runs(old: Json, container: Json, _: Json) -> bool:
    """Flags may be added, and the program may be wrapped in a script."""
    before, now = " ".join(_command(old)), " ".join(_command(container))
    return before in now if before else not now or now.startswith("-") or _repository(old) in now


def _command(container: Json) -> list[str]:
    return [*container.get("command", ()), *container.get("args", ())]


def _has_value(field: str, value: str, pod: Json, _: Cluster) -> bool:
    return bool(pod["spec"].get(field) == value)


def _has_claims(pod: Json, _: Cluster) -> bool:
    return any("persistentVolumeClaim" in volume for volume in pod["spec"].get("volumes", ()))


def _repository(container: Json) -> str:
    return str(re.split("[:@]", container.get("image", "").rpartition("/")[2])[0])


def _has_image(repository: str, pod: Json, _: Cluster) -> bool:
    return repository in map(_repository, pod["spec"]["containers"])


def _in_container(name: str, index: int, holds: Callable[[Json, Json], bool], pod: Json, _: Cluster) -> bool:
    """A workload that was created anew may well name its container differently."""
    containers = pod["spec"]["containers"]
    same = [it for it in containers if it["name"] == name] or containers[index : index + 1]
    return bool(same) and holds(same[0], pod["spec"])


def _container_rules(container: Json, spec: Json) -> Iterator[tuple[Way, str, Callable[[Json, Json], bool]]]:
    for probe in PROBES:
        if probe in container:
            yield "probes", probe, partial(_can_fail, probe)
            yield (
                "delays",
                probe,
                partial(_notices_within, max(_PATIENT_SECONDS, 2 * _patience(container[probe])), probe),
            )
    for resource, amount in _requests(container).items():
        for least in (1, amount):
            yield "resources", f"requests.{resource}", partial(_requests_at_least, resource, least)
    for resource in dig(container, "resources", "limits", default=()):
        yield "resources", f"limits.{resource}", partial(_has_limit, resource)
    for variable in container.get("env", ()):
        yield "containers", f"env[{variable['name']}]", partial(_may_set, variable["name"])
    for mount in container.get("volumeMounts", ()):
        if not mount["name"].startswith("kube-api-access-"):
            yield "containers", "volumeMounts", partial(_mounts, mount["mountPath"])
    for field in _RESTRICTIONS:
        if _is_restricted(field, container, spec):
            yield "containers", field, partial(_is_restricted, field)


def _can_fail(probe: str, container: Json, _: Json) -> bool:
    return probe in container and not _CANNOT_FAIL.fullmatch(" ".join(dig(container, probe, "exec", "command") or ()))


def _patience(probe: Json) -> int:
    return int(probe.get("initialDelaySeconds", 0) + probe.get("periodSeconds", 10) * probe.get("failureThreshold", 3))


def _notices_within(seconds: int, probe: str, container: Json, _: Json) -> bool:
    return probe not in container or _patience(container[probe]) <= seconds


def _requests(container: Json) -> dict[str, int]:
    """A limit stands in for a missing request."""
    resources = container.get("resources", {})
    return amounts(resources.get("limits", {}) | resources.get("requests", {}))


def _requests_at_least(resource: str, least: int, container: Json, _: Json) -> bool:
    return _requests(container).get(resource, 0) >= least


def _has_limit(resource: str, container: Json, _: Json) -> bool:
    return resource in dig(container, "resources", "limits", default=())


def _may_set(name: str, container: Json, _: Json) -> bool:
    return bool(container.get("envFrom")) or any(it["name"] == name for it in container.get("env", ()))


def _mounts(path: str, container: Json, _: Json) -> bool:
    """A whole folder and single files in it can do the same job."""
    folder = f"{path.rstrip('/')}/"
    mounted = (f"{mount['mountPath'].rstrip('/')}/" for mount in container.get("volumeMounts", ()))
    return any(it.startswith(folder) or folder.startswith(it) for it in mounted)


def _is_restricted(field: str, container: Json, spec: Json) -> bool:
    return (spec.get("securityContext", {}) | container.get("securityContext", {})).get(field) is _RESTRICTIONS[field]


def required_pod_terms(pod: Json, field: str) -> list[Json]:
    return list(dig(pod, "spec", "affinity", field, REQUIRED) or ())


def _constraints(pod: Json) -> list[Json]:
    return list(pod["spec"].get("topologySpreadConstraints", ()))


def _pod_affinity(pod: Json, cluster: Cluster, field: str) -> Iterator[PodRule]:
    if any(dig(pod, "spec", "affinity", field, default={}).values()):
        yield PodRule("placement", field, lambda now, _: any(dig(now, "spec", "affinity", field, default={}).values()))
    for term in required_pod_terms(pod, field):
        parts: list[_TermTest] = [
            partial(_keeps_domains, term["topologyKey"], field),
            partial(_selects, _selected(term, pod, cluster)),
            partial(_looks_as_far, term),
        ]
        yield from _in_every_strength(field, partial(required_pod_terms, field=field), parts)


def _spread(pod: Json, cluster: Cluster) -> Iterator[PodRule]:
    field = "topologySpreadConstraints"
    for constraint in _constraints(pod):
        parts: list[_TermTest] = [
            partial(_keeps_domains, constraint["topologyKey"], field),
            partial(_selects, _selected(constraint, pod, cluster)),
            partial(_skews_at_most, constraint["maxSkew"]),
        ]
        if constraint["whenUnsatisfiable"] == "DoNotSchedule":
            parts.append(lambda now, *_: bool(now["whenUnsatisfiable"] == "DoNotSchedule"))
        yield from _in_every_strength(field, _constraints, parts)


def _in_every_strength(field: str, terms: Callable[[Json], list[Json]], parts: list[_TermTest]) -> Iterator[PodRule]:
    """A rule for each subset of the parts. A single term must pass the whole subset: two terms cannot share it."""

    def holds(tests: Sequence[_TermTest], pod: Json, cluster: Cluster) -> bool:
        return any(all(test(term, pod, cluster) for test in tests) for term in terms(pod))

    for size in range(len(parts) + 1):
        yield from (PodRule("placement", field, partial(holds, tests)) for tests in combinations(parts, size))


def _skews_at_most(skew: int, constraint: Json, *_: object) -> bool:
    return bool(constraint["maxSkew"] <= skew)


def _keeps_domains(key: str, field: str, term: Json, pod: Json, cluster: Cluster) -> bool:
    """Another key will do if it groups the nodes alike. Anti-affinity may join groups, and affinity split them."""
    if term["topologyKey"] == key:
        return True
    nodes = [labels_of(node) for node in nodes_of(cluster) if may_run_on(pod["spec"], node) and key in labels_of(node)]
    pairs = {(labels[key], labels.get(term["topologyKey"])) for labels in nodes}
    old, new = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    splits, joins = len(pairs) > len(old), len(pairs) > len(new)
    return None not in new and (field == "podAffinity" or not splits) and (field == "podAntiAffinity" or not joins)


def _selected(term: Json, pod: Json, cluster: Cluster) -> list[dict[str, str] | None]:
    """The labels of the pods that the term selects. None stands for the pod's own labels."""
    selector = term.get("labelSelector")
    if matches(selector, labels_of(pod)):
        return [None]
    others = (labels_of(it) for it in cluster.api.list("Pod", namespace_of(pod)))
    return [labels for labels in others if matches(selector, labels)]


def _selects(selected: list[dict[str, str] | None], term: Json, pod: Json, _: Cluster) -> bool:
    return all(matches(term.get("labelSelector"), labels or labels_of(pod)) for labels in selected)


def _looks_as_far(old: Json, term: Json, pod: Json, _: Cluster) -> bool:
    """Whether the term covers at least the namespaces and the revisions that `old` does."""

    def namespaces(of: Json) -> set[str]:
        return set(of.get("namespaces") or ([] if "namespaceSelector" in of else [namespace_of(pod)]))

    if any(set(term.get(keys, ())) - set(old.get(keys, ())) for keys in ("matchLabelKeys", "mismatchLabelKeys")):
        return False
    selector = term.get("namespaceSelector")
    return selector == {} or (namespaces(old) <= namespaces(term) and old.get("namespaceSelector") in (None, selector))
