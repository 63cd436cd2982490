"""A pod gets the overhead and the placement of its RuntimeClass."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.objects import Json, clone, dig


class RuntimeClass(AdmissionPlugin):
    on_create = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        spec = write.obj["spec"]
        name = spec.get("runtimeClassName")
        runtime_class = api.find("RuntimeClass", "", name) if name else None
        if name and not runtime_class:
            raise write.forbidden(f'pod rejected: RuntimeClass "{name}" not found')
        if overhead := dig(runtime_class, "overhead", "podFixed"):
            if spec.setdefault("overhead", dict(overhead)) != overhead:
                raise write.forbidden("pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead")
        elif "overhead" in spec:
            raise write.forbidden("pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead")
        if scheduling := dig(runtime_class, "scheduling"):
            _place(write, spec, scheduling)


def _place(write: Attributes, spec: Json, scheduling: Json) -> None:
    for key, value in scheduling.get("nodeSelector", {}).items():
        if (own := spec.setdefault("nodeSelector", {}).setdefault(key, value)) != value:
            raise write.forbidden(
                f"conflict: runtimeClass.scheduling.nodeSelector[{key}] = {value}; pod.spec.nodeSelector[{key}] = {own}"
            )
    if added := [each for each in scheduling.get("tolerations", ()) if each not in spec.get("tolerations", ())]:
        spec["tolerations"] = [*spec.get("tolerations", ()), *clone(added)]
