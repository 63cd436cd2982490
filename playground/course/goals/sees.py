"""What running pods see: their variables and files."""

import re
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.course.goals.base import NO_PODS, WORKLOADS, GoalType, Kinds, pods_of
from playground.course.goals.file import as_text, is_same_text
from playground.course.goals.pods import HAS_STATUS
from playground.course.goals.verdict import Verdict, stand_in, unmet
from playground.course.values import Filled, Model, shaped
from playground.host.host import Host
from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, namespace_of
from playground.messages import N_

NO_CONTAINER = N_("%(object)s has no running container `%(container)s`")
NO_VARIABLE = N_("%(object)s has no variable `%(name)s`")
OTHER_VALUE = N_("%(object)s sees `%(name)s=%(value)s`")
NO_FILE = N_("%(object)s has no file `%(path)s`")
OTHER_CONTENT = N_("%(object)s sees `%(content)s` in `%(path)s`")
OTHER_SOURCE = N_("%(object)s takes `%(name)s` from %(source)s")
NO_SOURCE = N_("%(object)s does not take `%(name)s` from a %(kind)s")

_REFERENCE = re.compile(r"\$\(([^()]+)\)")
_SOURCES = {"secret": "Secret", "configMap": "ConfigMap"}
Source = Annotated[str, shaped(r"(Secret|ConfigMap)(/\S+)?", "Write it like Secret, or ConfigMap/settings.")]


class Sight(Model):
    env: dict[Filled, str] = Field(default={}, description="Variables and their values.")
    env_from: dict[Filled, Source] = Field(default={}, description="Where variables come from: {PASSWORD: Secret/db}")
    files: dict[Filled, str] = Field(default={}, description="Paths and their content. The last newline is optional.")
    container: Filled | None = Field(default=None, description="The container that must see it. By default any one.")


class Sees(GoalType):
    kinds: ClassVar[Kinds] = ("Pod", *WORKLOADS)
    rank = 2

    sees: Sight | None = Field(
        default=None, description="For a Pod or a workload: what each of its pods sees now: {env: {MODE: live}}"
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        sight = self.sees
        assert sight
        if not (pods := pods_of(obj, cluster)):
            yield unmet(NO_PODS, obj)
        # Work on a copy, since reading a file first runs the loops that write it.
        is_behind = sight.files and cluster.containers.has_lazy_loops()
        containers = (cluster.copy() if is_behind else cluster).containers
        for pod in pods:
            if is_behind:
                containers.catch_up(pod)
            running = containers.running(pod)
            meant = [(spec, host) for spec, host in running if sight.container in (None, spec["name"])]
            if not running:
                yield unmet(HAS_STATUS, pod, status=pod_status(pod))
            elif not meant:
                yield unmet(NO_CONTAINER, pod, container=sight.container)
            else:
                # Report the container with the fewest findings, which is probably the one that the learner meant.
                findings = (list(_findings(sight, pod, spec, host, cluster)) for spec, host in meant)
                yield from min(findings, key=lambda it: (len(it), sum(v.found in (NO_VARIABLE, NO_FILE) for v in it)))


def _findings(sight: Sight, pod: Json, spec: Json, host: Host, cluster: Cluster) -> Iterator[Verdict]:
    for name in sight.env | sight.env_from:
        if name not in host.env:
            yield unmet(NO_VARIABLE, pod, name=name)
    for name, wanted in sight.env.items():
        # The goal's own last newline is optional. An extra one in the value is not accepted, as it would spoil a
        # password.
        if host.env.get(name, wanted) not in (wanted, wanted.rstrip("\n")):
            yield unmet(OTHER_VALUE, pod, name=name, value=host.env[name])
    for name, wanted in sight.env_from.items():
        source = _sources(pod, spec, cluster).get(name)
        if not source:
            yield unmet(NO_SOURCE, pod, name=name, kind=wanted.partition("/")[0])
        elif wanted not in (source[0], "/".join(source)):
            yield unmet(OTHER_SOURCE, pod, name=name, source=stand_in(source[0], namespace_of(pod), source[1]))
    for path, wanted in sight.files.items():
        if (content := host.read(path)) is None:
            yield unmet(NO_FILE, pod, path=path)
        elif not is_same_text(as_text(content), wanted):
            yield unmet(OTHER_CONTENT, pod, path=path, content=as_text(content).rstrip("\n"))


def _sources(pod: Json, spec: Json, cluster: Cluster) -> dict[str, tuple[str, str] | None]:
    """The kind and name of what each variable is taken from. As in Kubernetes, the last to set it wins."""
    sources: dict[str, tuple[str, str] | None] = {}
    for entry in spec.get("envFrom", ()):
        for field, kind in _SOURCES.items():
            name = entry.get(f"{field}Ref", {}).get("name", "")
            if obj := cluster.api.find(kind, namespace_of(pod), name):
                sources |= {entry.get("prefix", "") + key: (kind, name) for key in contents_of(obj)}
    for variable in spec.get("env", ()):
        other = _REFERENCE.fullmatch(variable.get("value", ""))
        sources[variable["name"]] = sources.get(other[1]) if other else None
        for field, kind in _SOURCES.items():
            if reference := variable.get("valueFrom", {}).get(f"{field}KeyRef"):
                sources[variable["name"]] = kind, reference.get("name", "")
    return sources
