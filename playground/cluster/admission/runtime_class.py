"""No RuntimeClass exists here, so a pod may neither name one nor state an overhead."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader


class RuntimeClass(AdmissionPlugin):
    on_create = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        spec = write.obj["spec"]
        if name := spec.get("runtimeClassName"):
            raise write.forbidden(f'pod rejected: RuntimeClass "{name}" not found')
        if "overhead" in spec:
            raise write.forbidden("pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead")
