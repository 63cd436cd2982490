from playground.cluster.kinds.replica_set import ReplicaSet
from playground.cluster.kinds.workload import SELECTOR_MISMATCH, validate_template
from playground.machinery.field import Errors, invalid, non_negative, required
from playground.machinery.objects import Json, labels_of


class ReplicationController(ReplicaSet):
    """Its selector is a plain map, follows the template's labels by default, and may be changed."""

    def set_defaults(self, obj: Json) -> None:
        spec = obj["spec"]
        spec.setdefault("replicas", 1)
        if "template" in spec:
            super().set_defaults(obj)
            if labels := labels_of(spec["template"]):
                spec.setdefault("selector", dict(labels))
                obj["metadata"].setdefault("labels", dict(labels))

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from non_negative("spec.minReadySeconds", spec.get("minReadySeconds"))
        if "selector" not in spec:
            yield required("spec.selector")
        yield from non_negative("spec.replicas", spec["replicas"])
        if (template := spec.get("template")) is None:
            yield required("spec.template")
            return
        if not spec.get("selector", {}).items() <= labels_of(template).items():
            yield invalid("spec.template.metadata.labels", labels_of(template) or None, SELECTOR_MISMATCH)
        yield from validate_template(template, "ReplicationController")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return self.validate(obj)
