"""A pod gets the priority of its PriorityClass, or of the one default class."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.objects import Json, dig, name_of


class Priority(AdmissionPlugin):
    on_create = ("Pod", "PriorityClass")
    on_update = ("Pod", "PriorityClass")
    on_delete = ("PriorityClass",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        if write.resource.kind_id != "Pod":
            return
        if write.old is None:
            _resolve(api, write)
            return
        for computed in ("priority", "preemptionPolicy"):
            if computed in write.old["spec"]:
                write.obj["spec"].setdefault(computed, write.old["spec"][computed])

    def validate(self, api: Reader, write: Attributes) -> None:
        obj = write.obj
        if write.operation == "delete":
            if name_of(obj).startswith("system-"):
                raise write.forbidden("this is a system priority class and cannot be deleted")
        elif obj.get("globalDefault") and (default := _default_class(api)) and name_of(default) != name_of(obj):
            why = f"PriorityClass {name_of(default)} is already marked as default. Only one default can exist"
            raise write.forbidden(why)


def _resolve(api: Reader, write: Attributes) -> None:
    spec = write.obj["spec"]
    if name := spec.get("priorityClassName"):
        if (priority_class := api.find("PriorityClass", "", name)) is None:
            raise write.forbidden(f"no PriorityClass with name {name} was found")
    elif priority_class := _default_class(api):
        spec["priorityClassName"] = name_of(priority_class)
    policy = dig(priority_class, "preemptionPolicy", default="PreemptLowerPriority")
    for key, computed, what in (
        ("priority", dig(priority_class, "value", default=0), "integer value of priority"),
        ("preemptionPolicy", policy, "string value of PreemptionPolicy"),
    ):
        if spec.setdefault(key, computed) != computed:
            raise write.forbidden(
                f"the {what} ({spec[key]}) must not be provided in pod spec; "
                f"priority admission controller computed {computed} from the given PriorityClass name",
            )


def _default_class(api: Reader) -> Json | None:
    return next((each for each in api.store.of_kind("PriorityClass").values() if each.get("globalDefault")), None)
