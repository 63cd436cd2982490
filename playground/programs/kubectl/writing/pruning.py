"""Which objects `--prune` removes: those that were once applied and are no longer among the manifests."""

from collections.abc import Iterator

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.discovery import Resource
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of, dig, name_of, namespace_of
from playground.programs.kubectl import klog
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.resource_types import require_simulated, resource_for_manifest
from playground.programs.kubectl.selecting.selection import Target

FLAGS = (
    Flag("prune", "Delete objects that were applied before and are missing from these manifests.", "bool"),
    Flag("prune-allowlist", "A type that --prune may delete, as in core/v1/Pod; may be repeated.", "array"),
)
DEFAULT_KINDS = (
    *("ConfigMap", "Endpoints", "Namespace", "PersistentVolumeClaim", "PersistentVolume", "Pod"),
    *("ReplicationController", "Secret", "Service", "Job", "CronJob", "Ingress"),
    *("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"),
)
DEFAULTS_NOTICE = (
    "Deprecated: kubectl apply will no longer prune non-namespaced resources by default when used with the --namespace "
    "flag in a future release. To preserve the current behaviour, list the resources you want to target explicitly in "
    "the --prune-allowlist flag."
)


def prunable_resources(call: KubectlCall) -> list[Resource]:
    if not call.flags["prune"]:
        return []
    defaults = [
        each for kind in DEFAULT_KINDS for each in call.discovery.resources if each.kind_id == kind and each.simulated
    ]
    return [_resource(call, text) for text in call.flags["prune-allowlist"]] or defaults


def _resource(call: KubectlCall, text: str) -> Resource:
    if text.count("/") != 2:
        raise KubectlError(f"invalid GroupVersionKind format: {text}, please follow <group/version/kind>")
    api_version, _, kind = text.removeprefix("core/").removeprefix("/").rpartition("/")
    if resource := resource_for_manifest(call.discovery, api_version, kind):
        return require_simulated(resource)
    raise KubectlError(f"no matches for kind {quote(kind)} in version {quote(api_version)}")


def leftovers(call: KubectlCall, resources: list[Resource], applied: list[Json]) -> Iterator[Target]:
    if not call.flags["prune-allowlist"]:
        call.err(klog.line("W", call.client.now_ms, "prune.go:71", DEFAULTS_NOTICE))
    kept = {dig(obj, "metadata", "uid") for obj in applied}
    namespaces = sorted({namespace_of(obj) for obj in applied} - {""})
    places = [(each, namespace) for namespace in namespaces for each in resources if each.namespaced]
    for resource, namespace in places + [(each, "") for each in resources if not each.namespaced]:
        try:
            objects = call.client.list(resource.kind_id, namespace or None, label_selector=call.flags["selector"])
        except StatusError as error:
            raise KubectlError(f"error pruning {resource.qualified_plural}: {error.message}") from None
        for obj in objects:
            if LAST_APPLIED in annotations_of(obj) and obj["metadata"]["uid"] not in kept:
                yield Target(resource, namespace, name_of(obj), obj)
