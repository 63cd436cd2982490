"""Why an autoscaler will show `<unknown>`."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.cluster.controllers.autoscaler.turn import find_target
from playground.insight.wording import say
from playground.machinery.core.autoscalers import source_of, target_field
from playground.machinery.core.pod_spec import pod_template_of, sidecars_of
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, dig
from playground.messages import N_, Message

NO_REQUEST = N_(
    "The container `%(container)s` requests no `%(resource)s`, so the autoscaler cannot work out a percentage. "
    "Give it a request with `kubectl set resources`."
)
NO_ADAPTER = N_("No metrics adapter runs here, so an autoscaler can follow only CPU and memory.")


def about_autoscaler(cluster: Cluster, autoscaler: Json) -> Iterator[Message]:
    try:
        spec = dig(pod_template_of(find_target(cluster.api, autoscaler)[1]), "spec", default={})
    except StatusError:
        spec = {}
    # A LimitRange gives the pods requests that their template does not show.
    gets_defaults = bool(cluster.api.list("LimitRange", autoscaler["metadata"]["namespace"]))
    for metric in autoscaler["spec"]["metrics"]:
        source = source_of(metric)
        if "metric" in source:
            yield Message(NO_ADAPTER)
        elif target_field(metric) == "averageUtilization" and not (gets_defaults or _asks_for(spec, source["name"])):
            for container in (*spec.get("containers", ()), *sidecars_of(spec)):
                if source.get("container") in (None, container["name"]) and not _asks_for(container, source["name"]):
                    yield say(NO_REQUEST, container=container["name"], resource=source["name"])


def _asks_for(holder: Json, resource: str) -> bool:
    """A limit without a request is also the request."""
    return any(dig(holder, "resources", side, resource) for side in ("requests", "limits"))
