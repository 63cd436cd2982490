"""Rendered templates, cut into documents and sorted into hooks and the release's own objects."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from playground.limits import Limits
from playground.machinery.go.golang import json_type
from playground.machinery.manifests.tally import ValueCount
from playground.machinery.objects import Json, dig
from playground.programs.helm.data import UNMARSHALING, read_yaml, show
from playground.programs.helm.errors import HelmError, doing, log_line

INSTALL_ORDER = (
    *("PriorityClass", "Namespace", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodSecurityPolicy"),
    *("PodDisruptionBudget", "ServiceAccount", "Secret", "SecretList", "ConfigMap", "StorageClass", "PersistentVolume"),
    *("PersistentVolumeClaim", "CustomResourceDefinition", "ClusterRole", "ClusterRoleList", "ClusterRoleBinding"),
    *("ClusterRoleBindingList", "Role", "RoleList", "RoleBinding", "RoleBindingList", "Service", "DaemonSet", "Pod"),
    *("ReplicationController", "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet", "Job", "CronJob"),
    *("IngressClass", "Ingress", "APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"),
)
# Backwards, except that a Service goes before the pods behind it.
UNINSTALL_ORDER = (*INSTALL_ORDER[:-6:-1], "Service", *(kind for kind in INSTALL_ORDER[-6::-1] if kind != "Service"))
_EVENTS = (
    "test",
    *(f"{when}-{what}" for when in ("pre", "post") for what in ("install", "upgrade", "rollback", "delete")),
)
_SEPARATOR = re.compile(r"(?:^|\n)---")
_METADATA = 'struct { Name string "json:\\"name\\""; Annotations map[string]string "json:\\"annotations\\"" }'


class Document(NamedTuple):
    path: str
    text: str
    kind: str = ""
    name: str = ""
    annotations: dict[str, str] = {}  # noqa: RUF012


def split(text: str) -> list[str]:
    """Only the last document of a file keeps the blank lines at its end."""
    *others, last = _SEPARATOR.split(text.lstrip())
    return [each for each in (*map(str.strip, others), last.lstrip()) if each]


def joined(documents: Iterable[Document]) -> str:
    return "".join(f"---\n# Source: {each.path}\n{each.text}\n" for each in documents)


def hook_documents(hooks: Iterable[Json]) -> list[Document]:
    return [Document(hook["path"], hook["manifest"]) for hook in hooks]


def place_in(order: Sequence[str], kind: str) -> tuple[int, str]:
    return order.index(kind) if kind in order else len(order), kind


def sort_rendered(
    texts: dict[str, str], limits: Limits, err: Callable[[str], None]
) -> tuple[list[Document], list[Json]]:
    """The release's own documents and its hooks."""
    documents, hooks, tally = [], [], ValueCount()
    for path in sorted(texts):
        with doing(f"YAML parse error on {path}"):
            documents += [_read(path, text, limits, tally) for text in split(texts[path])]
    documents.sort(key=lambda each: place_in(INSTALL_ORDER, each.kind))
    for each in (each for each in documents if "helm.sh/hook" in each.annotations):
        events = [event.replace("test-success", "test") for event in _words(each, "hook")]
        if set(events) <= set(_EVENTS):
            hooks.append(_hook(each, events))
        else:
            err(log_line("INFO", "skipping unknown hooks", hookTypes=each.annotations["helm.sh/hook"]))
    return [each for each in documents if "helm.sh/hook" not in each.annotations], hooks


def _read(path: str, text: str, limits: Limits, tally: ValueCount) -> Document:
    def checked(value: Any, field: str, go_type: str = "string") -> Any:
        is_text = go_type == "string"
        if isinstance(value, dict | list) if is_text else not isinstance(value, dict | None):
            raise HelmError(f"{UNMARSHALING} {json_type(value)} into Go struct field {field} of type {go_type}")
        return ("" if value is None else show(value)) if is_text else value or {}

    head = read_yaml(text, limits, dict, "util.SimpleHead", tally)
    checked(head.get("apiVersion"), "SimpleHead.apiVersion")
    checked(head.get("metadata"), "SimpleHead.metadata", _METADATA)
    field = ".metadata.annotations"
    annotations = checked(dig(head, "metadata", "annotations"), field, "map[string]string")
    return Document(
        *(
            path,
            text,
            checked(head.get("kind"), "SimpleHead.kind"),
            checked(dig(head, "metadata", "name"), ".metadata.name"),
        ),
        annotations={key: checked(value, field) for key, value in annotations.items()},
    )


def _words(document: Document, annotation: str) -> list[str]:
    text = document.annotations.get(f"helm.sh/{annotation}")
    return [] if text is None else [word.strip().lower() for word in text.split(",")]


def _hook(document: Document, events: list[str]) -> Json:
    weight = document.annotations.get("helm.sh/hook-weight", "")
    optional = {
        "weight": int(weight) if re.fullmatch(r"[-+]?[0-9]{1,18}", weight) else 0,
        "delete_policies": _words(document, "hook-delete-policy"),
        "output_log_policies": _words(document, "hook-output-log-policy"),
    }
    return {
        "name": document.name,
        "kind": document.kind,
        "path": document.path,
        "manifest": document.text,
        "events": events,
        "last_run": {"phase": ""},
        **{key: value for key, value in optional.items() if value},
    }
