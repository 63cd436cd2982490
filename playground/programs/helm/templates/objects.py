"""`.Files`, `.Capabilities`, `.Chart` and the time, with the fields and methods that Go gives them."""

import base64
import posixpath
import re
from collections.abc import Iterable
from datetime import UTC, datetime

from gotpl._compat import goregexp
from gotpl.funcs.sprig.dates import date_in_zone

from playground.machinery.objects import Json
from playground.programs.helm.data import Int64, Strings, Struct, as_yaml, show
from playground.programs.helm.errors import HelmError

HELM_VERSION = {
    "Version": "v4.2.0",
    "GitCommit": "3e5ed4bb52cdc2b6984150f9ae4b97fd441b52f9",
    "GitTreeState": "clean",
    "GoVersion": "go1.26.3",
    "KubeClientVersion": "v1.36",
}
OFFLINE_KUBE_VERSION = "v1.36.0"
"""Without a cluster, helm assumes the Kubernetes that its client library was made for."""
_OFFLINE_GROUPS = {
    "admissionregistration.k8s.io": "v1 v1alpha1 v1beta1",
    "internal.apiserver.k8s.io": "v1alpha1",
    "apps": "v1 v1beta1 v1beta2",
    "authentication.k8s.io": "v1 v1alpha1 v1beta1",
    "authorization.k8s.io": "v1 v1beta1",
    "autoscaling": "v1 v2",
    "batch": "v1 v1beta1",
    "certificates.k8s.io": "v1 v1beta1 v1alpha1",
    "coordination.k8s.io": "v1alpha2 v1beta1 v1",
    "discovery.k8s.io": "v1 v1beta1",
    "events.k8s.io": "v1 v1beta1",
    "extensions": "v1beta1",
    "flowcontrol.apiserver.k8s.io": "v1 v1beta1 v1beta2 v1beta3",
    "networking.k8s.io": "v1 v1beta1",
    "node.k8s.io": "v1 v1alpha1 v1beta1",
    "policy": "v1 v1beta1",
    "rbac.authorization.k8s.io": "v1 v1beta1 v1alpha1",
    "resource.k8s.io": "v1 v1beta2 v1beta1 v1alpha3",
    "scheduling.k8s.io": "v1alpha2 v1beta1 v1",
    "storage.k8s.io": "v1beta1 v1 v1alpha1",
    "storagemigration.k8s.io": "v1beta1",
    "apiextensions.k8s.io": "v1beta1 v1",
}
OFFLINE_API_VERSIONS = ("v1", *(f"{group}/{it}" for group, each in _OFFLINE_GROUPS.items() for it in each.split()))
_GLOB_PARTS = {"**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|", "[": "[", "[!": "[^", "]": "]"}


class Time(datetime):
    go_type = "time.Time"

    @classmethod
    def at(cls, time_ms: int) -> "Time":
        return cls.fromtimestamp(time_ms / 1000, UTC)

    def __str__(self) -> str:
        return self.Format("2006-01-02 15:04:05.999999999 -0700 MST")

    def Format(self, layout: str) -> str:
        return date_in_zone(layout, self, "UTC")

    def UTC(self) -> "Time":
        return self

    def Unix(self) -> int:
        return Int64(self.timestamp())

    def Year(self) -> int:
        return self.year

    def Day(self) -> int:
        return self.day


def glob_pattern(glob: str) -> goregexp.Pattern:
    """A star stops at a slash, and two do not."""
    parts = re.findall(r"\*\*|\[!|.", glob)
    try:
        return goregexp.compile("^" + "".join(_GLOB_PARTS.get(it) or goregexp.quote_meta(it) for it in parts) + "$")
    except ValueError:
        raise HelmError("syntax error in pattern") from None


class ChartFiles(dict[str, bytes]):
    go_type = "engine.files"

    def GetBytes(self, name: str) -> bytes:
        return self.get(name, b"")

    def Get(self, name: str) -> str:
        """Bytes that are no text stay as they are, for `b64enc`."""
        return self.GetBytes(name).decode(errors="surrogateescape")

    def Lines(self, name: str) -> Strings:
        return Strings(self.Get(name).removesuffix("\n").split("\n") if self.get(name) else ())

    def Glob(self, glob: str) -> "ChartFiles":
        pattern = glob_pattern(glob)
        return ChartFiles({name: content for name, content in self.items() if pattern.matches(name)})

    def AsConfig(self) -> str:
        texts = {posixpath.basename(name): content.decode(errors="replace") for name, content in self.items()}
        return as_yaml(texts).removesuffix("\n")

    def AsSecrets(self) -> str:
        texts = {posixpath.basename(name): base64.b64encode(content).decode() for name, content in self.items()}
        return as_yaml(texts).removesuffix("\n")


class VersionSet(Strings):
    go_type = "common.VersionSet"

    def Has(self, api_version: str) -> bool:
        return api_version in self


class KubeVersion(Struct):
    go_type = "common.KubeVersion"

    def __str__(self) -> str:
        return self.GitVersion()

    def GitVersion(self) -> str:
        return show(self["Version"])


def capabilities(kube_version: str, api_versions: Iterable[str]) -> Struct:
    found = re.fullmatch(r"v?([0-9]+)\.([0-9]+)(?:[-+.].*)?", kube_version.strip())
    if not found:
        raise HelmError(f"invalid kube version '{kube_version}': could not parse \"{kube_version}\" as version")
    version = KubeVersion(Version="v" + kube_version.removeprefix("v"), Major=found[1], Minor=found[2])
    return Struct(KubeVersion=version, APIVersions=VersionSet(api_versions), HelmVersion=Struct(HELM_VERSION))


def chart_object(metadata: Json, *, is_root: bool) -> Json:
    def renamed(fields: Json, defaults: Json) -> Json:
        by_lower_case = {key.replace("-", "").lower(): value for key, value in fields.items()}
        return {name: by_lower_case.get(name.lower(), default) for name, default in defaults.items()}

    def texts(names: str) -> Json:
        return dict.fromkeys(names.split(), "")

    dependency = texts("Name Version Repository Condition Alias") | {"Tags": [], "Enabled": False, "ImportValues": []}
    chart = texts("Name Home Version Description Icon APIVersion Condition Tags AppVersion KubeVersion Type")
    return renamed(metadata, chart | {"Sources": [], "Keywords": [], "Deprecated": False, "Annotations": {}}) | {
        "Maintainers": [renamed(each, texts("Name Email URL")) for each in metadata.get("maintainers", ())],
        "Dependencies": [renamed(each, dependency) for each in metadata.get("dependencies", ())],
        "IsRoot": is_root,
    }
