"""The objects of a build. Each remembers the names that it had, so that patches and references can use any of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gotpl._compat import goregexp as regexp

from playground.limits import Limits
from playground.machinery.go.golang import format_value, marshal
from playground.machinery.manifests.composer import compose
from playground.machinery.manifests.errors import ManifestSyntaxError, RepeatedKey
from playground.machinery.manifests.tally import ValueCount
from playground.machinery.objects import Json, dig
from playground.machinery.selectors import SelectorError, matches, parse_selector
from playground.programs.kustomize.errors import KustomizeError, Unwritable

# Kustomize knows the kinds of Kubernetes 1.21, and takes every other for namespaced.
_CLUSTER_SCOPED = {
    "v1": "ComponentStatus Namespace Node PersistentVolume",
    "admissionregistration.k8s.io/v1": "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
    "apiextensions.k8s.io/v1": "CustomResourceDefinition",
    "apiregistration.k8s.io/v1": "APIService",
    "certificates.k8s.io/v1": "CertificateSigningRequest",
    "networking.k8s.io/v1": "IngressClass",
    "node.k8s.io/v1": "RuntimeClass",
    "policy/v1beta1": "PodSecurityPolicy",
    "rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding",
    "scheduling.k8s.io/v1": "PriorityClass",
    "storage.k8s.io/v1": "CSIDriver CSINode StorageClass VolumeAttachment",
}
_SEPARATOR = re.compile(r"\n---.*\n")


class MalformedYaml(KustomizeError):
    pass


class ResId(NamedTuple):
    group: str = ""
    version: str = ""
    kind: str = ""
    name: str = ""
    namespace: str = ""

    @classmethod
    def from_selector(cls, selector: Json) -> "ResId":
        return cls(*(selector.get(key) or "" for key in cls._fields))

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def gvk(self) -> str:
        return f"{self.kind or '[noKind]'}.{self.version or '[noVer]'}.{self.group or '[noGrp]'}"

    @property
    def is_cluster_scoped(self) -> bool:
        return self.kind in _CLUSTER_SCOPED.get(self.api_version, "").split()

    @property
    def effective(self) -> "ResId":
        """Two ids name the same object if these are equal."""
        namespace = "_non_namespaceable_" if self.is_cluster_scoped else self.namespace or "default"
        return ResId(self.group, self.version, self.kind, self.name, namespace)

    def is_selected_by(self, selector: "ResId") -> bool:
        """The empty parts of a selector match anything."""
        return all(wanted in ("", actual) for wanted, actual in zip(selector, self.effective, strict=True))

    def __str__(self) -> str:
        return f"{self.gvk}/{self.name or '[noName]'}.{self.namespace or '[noNs]'}"


@dataclass(eq=False)
class Resource:
    obj: Json
    previous: list[ResId] = field(default_factory=list)
    prefixes: list[str] = field(default_factory=list)
    suffixes: list[str] = field(default_factory=list)
    needs_hash: bool = False
    origin: str = ""

    @property
    def metadata(self) -> Json:
        if not isinstance(self.obj.get("metadata"), dict):
            self.obj["metadata"] = {}
        metadata: Json = self.obj["metadata"]
        return metadata

    @property
    def id(self) -> ResId:
        group, _, version = text_of(self.obj.get("apiVersion")).rpartition("/")
        name, namespace = text_of(self.metadata.get("name")), text_of(self.metadata.get("namespace"))
        return ResId(group, version, text_of(self.obj.get("kind")), name, namespace)

    @property
    def ids(self) -> list[ResId]:
        """From the first to the current one."""
        return [*self.previous, self.id]

    def remember_id(self) -> None:
        self.previous.append(self.id.effective)

    def answers_to(self, wanted: ResId) -> bool:
        return wanted.effective in (*self.previous, self.id.effective)

    def texts(self, key: str) -> dict[str, str]:
        """Its labels or annotations."""
        found = self.metadata.get(key)
        return {name: text_of(value) for name, value in found.items()} if isinstance(found, dict) else {}

    def has_marks(self, selector: Json) -> bool:
        """Whether it matches the selector's labels and annotations."""
        try:
            return all(
                matches(parse_selector(selector.get(f"{key}Selector") or ""), self.texts(f"{key}s"))
                for key in ("label", "annotation")
            )
        except SelectorError as error:
            raise KustomizeError(str(error)) from None


def text_of(value: Any) -> str:
    """A scalar as it was written."""
    return "" if value is None or isinstance(value, dict | list) else format_value(value)


def append_all(resources: list[Resource], more: list[Resource]) -> None:
    taken = {each.id.effective for each in resources}
    for each in more:
        if each.id.effective in taken:
            raise KustomizeError(f"may not add resource with an already registered id: {each.id}")
        taken.add(each.id.effective)
        resources.append(each)


def select(resources: list[Resource], selector: Json) -> list[Resource]:
    """A patch's target, whose parts are regular expressions for the first or the current id."""
    try:
        patterns = [regexp.compile(f"^(?:{part})$") if part else None for part in ResId.from_selector(selector)]
    except ValueError as error:
        raise KustomizeError(f"error parsing regexp: {error}") from None

    def is_selected(resource: Resource) -> bool:
        first, current = resource.ids[0].effective, resource.id.effective
        choices = [(current.group,), (current.version,), (current.kind,), *zip(first[3:], current[3:], strict=True)]
        return all(not it or any(map(it.matches, texts)) for it, texts in zip(patterns, choices, strict=True))

    return [each for each in resources if is_selected(each) and each.has_marks(selector)]


def decode_text(content: bytes) -> str:
    return content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")


def decode_resources(text: str, limits: Limits, path: str = "") -> list[Resource]:
    tally = ValueCount()
    try:
        pieces = _SEPARATOR.split(text.replace("\r\n", "\n"))
        pieces[:-1] = [f"{piece}\n" for piece in pieces[:-1]]
        documents = [compose(piece, limits, tally, as_v3=True) for piece in pieces]
    except RepeatedKey as error:
        raise Unwritable(str(error)) from None
    except ManifestSyntaxError as error:
        raise MalformedYaml(f"MalformedYAMLError: {error}" + (f" in File: {path}" if path else "")) from None
    return [Resource(obj) for document in documents for obj in _objects(document)]


def _objects(document: Any) -> Iterator[Json]:
    if document is None or document == {}:
        return
    if not isinstance(document, dict):
        raise KustomizeError("missing Resource metadata")
    kind = text_of(document.get("kind"))
    if kind.endswith("List") and isinstance(document.get("items"), list):
        for item in document["items"]:
            yield from _objects(item)
    elif not document.keys() & {"apiVersion", "kind", "metadata"}:
        raise KustomizeError("missing Resource metadata")
    elif not kind or not (text_of(dig(document, "metadata", "name")) or kind.endswith("List")):
        shown = Resource(document)
        marks = " ".join(format_value(shown.texts(key)) for key in ("labels", "annotations"))
        meta = f"{{{{{shown.id.api_version} {kind}}} {{{{{shown.id.name} {shown.id.namespace}}} {marks}}}}}"
        raise KustomizeError(f"missing {'metadata.name' if kind else 'kind'} in object {meta}")
    else:
        yield document


def describe_all(resources: list[Resource]) -> str:
    return f"[{' '.join(marshal(each.obj) for each in resources)}]"
