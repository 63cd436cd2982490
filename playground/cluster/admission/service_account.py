"""A pod gets its service account's token and pull secrets, and may be held to the Secrets that the account lists."""

from collections.abc import Iterator

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.cluster.kinds.service_account import ENFORCE_SECRETS
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.core.well_known import MIRROR_ANNOTATION, TOKEN_VOLUME_PREFIX
from playground.machinery.objects import Json, annotations_of, dig, name_of, namespace_of

TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount"
_AUTOMOUNT = "automountServiceAccountToken"


class ServiceAccount(AdmissionPlugin):
    on_create = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        pod = write.obj
        if MIRROR_ANNOTATION in annotations_of(pod):
            return
        spec, namespace = pod["spec"], namespace_of(pod)
        account_name = spec["serviceAccount"] = spec.setdefault("serviceAccountName", "default")
        account = api.find("ServiceAccount", namespace, account_name) or {}
        # A missing default account is about to be made; the real server waits for that.
        if not account and (account_name != "default" or not api.store.gets_default_accounts):
            why = f'serviceaccount "{account_name}" not found'
            raise write.forbidden(f"error looking up service account {namespace}/{account_name}: {why}")
        if "imagePullSecrets" in account:
            spec.setdefault("imagePullSecrets", account["imagePullSecrets"])
        containers = [
            container
            for container in all_containers(spec)
            if all(mount["mountPath"] != TOKEN_PATH for mount in container.get("volumeMounts", ()))
        ]
        if not containers or not spec.get(_AUTOMOUNT, account.get(_AUTOMOUNT, True)):
            return
        volumes = spec.setdefault("volumes", [])
        name = next((volume["name"] for volume in volumes if volume["name"].startswith(TOKEN_VOLUME_PREFIX)), "")
        if not name:
            name = TOKEN_VOLUME_PREFIX + api.dice.suffix()
            volumes.append(_token_volume(name))
        for container in containers:
            container.setdefault("volumeMounts", []).append({"mountPath": TOKEN_PATH, "name": name, "readOnly": True})

    def validate(self, api: Reader, write: Attributes) -> None:
        spec = write.obj["spec"]
        account = api.find("ServiceAccount", namespace_of(write.obj), spec.get("serviceAccountName", ""))
        if why := next(_unlisted_secrets(account or {}, spec), ""):
            raise write.forbidden(why)


def _token_volume(name: str) -> Json:
    namespace_file = {"fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}, "path": "namespace"}
    sources = [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"items": [{"key": "ca.crt", "path": "ca.crt"}], "name": "kube-root-ca.crt"}},
        {"downwardAPI": {"items": [namespace_file]}},
    ]
    return {"name": name, "projected": {"defaultMode": 0o644, "sources": sources}}


def _unlisted_secrets(account: Json, spec: Json) -> Iterator[str]:
    """Why a pod is refused by an account that allows only the Secrets that it lists."""
    if annotations_of(account).get(ENFORCE_SECRETS) not in ("1", "t", "T", "true", "True", "TRUE"):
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
