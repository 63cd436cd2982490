from playground.cluster.apiserver.strategy import Strategy, age_of, columns
from playground.machinery import field
from playground.machinery.core import storage
from playground.machinery.field import Errors, each_invalid, forbidden, items, required
from playground.machinery.go.golang import format_value
from playground.machinery.names import qualified_name_errors
from playground.machinery.objects import Json, name_of


class StorageClass(Strategy):
    columns = columns("NAME", "PROVISIONER", "RECLAIMPOLICY", "VOLUMEBINDINGMODE", "ALLOWVOLUMEEXPANSION", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [
            name_of(obj) + (" (default)" if storage.is_default(obj) else ""),
            obj["provisioner"],
            obj["reclaimPolicy"],
            obj["volumeBindingMode"],
            format_value(obj.get("allowVolumeExpansion", False)),
            age_of(obj, now_ms),
        ]

    def set_defaults(self, obj: Json) -> None:
        obj.setdefault("reclaimPolicy", "Delete")
        obj.setdefault("volumeBindingMode", "Immediate")

    def validate(self, obj: Json) -> Errors:
        if provisioner := obj["provisioner"]:
            yield from each_invalid("provisioner", provisioner, qualified_name_errors(provisioner.lower()))
        else:
            yield required("provisioner")
        if "" in obj.get("parameters", {}):
            yield field.invalid("parameters", "", "field can not be empty.")
        yield from field.one_of("reclaimPolicy", obj["reclaimPolicy"], ("Delete", "Retain"))
        yield from field.one_of("volumeBindingMode", obj["volumeBindingMode"], ("Immediate", "WaitForFirstConsumer"))
        for index, term in enumerate(obj.get("allowedTopologies", ())):
            for expression, at in items(term, "matchLabelExpressions", f"allowedTopologies[{index}]"):
                if not expression["values"]:
                    yield required(f"{at}.values")
                yield from each_invalid(f"{at}.key", expression["key"], qualified_name_errors(expression["key"]))

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        for key in ("parameters", "provisioner", "reclaimPolicy"):
            if obj.get(key) != old.get(key):
                yield forbidden(key, f"updates to {key} are forbidden.")
        yield from field.immutable("volumeBindingMode", obj["volumeBindingMode"], old["volumeBindingMode"])
