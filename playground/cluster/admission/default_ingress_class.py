"""A new Ingress without a class gets the newest of the default ones."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.cluster.kinds.networking.ingress import IS_DEFAULT
from playground.cluster.network.proxies import CLASS_ANNOTATION
from playground.machinery.objects import annotations_of, name_of


class DefaultIngressClass(AdmissionPlugin):
    on_create = ("Ingress",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        defaults = [each for each in api.list("IngressClass") if annotations_of(each).get(IS_DEFAULT) == "true"]
        if defaults and CLASS_ANNOTATION not in annotations_of(write.obj):
            newest = max(defaults, key=lambda each: each["metadata"]["creationTimestamp"])
            write.obj["spec"].setdefault("ingressClassName", name_of(newest))
