from collections.abc import Iterator

from playground.cluster.apiserver.strategy import Kind, age_of, columns
from playground.machinery.objects import Json, annotations_of, dig, name_of

_ENFORCE = "kubernetes.io/enforce-mountable-secrets"


def unlisted_secrets(account: Json, spec: Json) -> Iterator[str]:
    """Why a pod is refused by an account that allows only the Secrets that it lists."""
    if annotations_of(account).get(_ENFORCE) not in ("1", "t", "T", "true", "True", "TRUE"):
        return
    refused = f"is not allowed because service account {name_of(account)} does not reference that"
    mountable = [each.get("name") for each in account.get("secrets", ())]
    for user, name in _secret_uses(spec):
        if name is not None and name not in mountable:
            yield f'{user} secret.secretName="{name}" {refused} secret'
    for index, each in enumerate(spec.get("imagePullSecrets", ())):
        if each not in account.get("imagePullSecrets", ()):
            yield f'imagePullSecrets[{index}].name="{each.get("name", "")}" {refused} imagePullSecret'


def _secret_uses(spec: Json) -> Iterator[tuple[str, str | None]]:
    for volume in spec.get("volumes", ()):
        yield "volume with", dig(volume, "secret", "secretName")
    for key, title in (("initContainers", "init container"), ("containers", "container")):
        for container in spec.get(key, ()):
            user = f"{title} {container['name']} with"
            for each in container.get("env", ()):
                yield f"{user} envVar {each['name']} referencing", dig(each, "valueFrom", "secretKeyRef", "name")
            for each in container.get("envFrom", ()):
                yield f"{user} envFrom referencing", dig(each, "secretRef", "name")


class ServiceAccount(Kind):
    columns = columns("NAME", "SECRETS", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), str(len(obj.get("secrets", ()))), age_of(obj, now_ms)]

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        if _ENFORCE in annotations_of(obj) and _ENFORCE not in annotations_of(old or {}):
            advice = "prefer separate namespaces to isolate access to mounted secrets"
            yield f"metadata.annotations[{_ENFORCE}]: deprecated in v1.32+; {advice}"

    def set_defaults(self, obj: Json) -> None:
        if "secrets" in obj:
            obj["secrets"] = [{"name": each["name"]} if "name" in each else {} for each in obj["secrets"]]
