from collections.abc import Iterator

from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.shared import WithSharedObjects
from playground.machinery.objects import Json, annotations_of, name_of

ENFORCE_SECRETS = "kubernetes.io/enforce-mountable-secrets"


class ServiceAccount(WithSharedObjects):
    columns = columns("NAME", "SECRETS", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), str(len(obj.get("secrets", ()))), age_of(obj, now_ms)]

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        if ENFORCE_SECRETS in annotations_of(obj) and ENFORCE_SECRETS not in annotations_of(old or {}):
            advice = "prefer separate namespaces to isolate access to mounted secrets"
            yield f"metadata.annotations[{ENFORCE_SECRETS}]: deprecated in v1.32+; {advice}"

    def set_defaults(self, obj: Json) -> None:
        if "secrets" in obj:
            obj["secrets"] = [{"name": each["name"]} if "name" in each else {} for each in obj["secrets"]]
