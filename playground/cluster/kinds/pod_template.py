from playground.cluster.apiserver.strategy import NONE, Strategy, columns
from playground.cluster.kinds.podspec.defaults import set_pod_spec_defaults
from playground.cluster.kinds.workload import template_cells, validate_pod_template
from playground.machinery.field import Errors
from playground.machinery.objects import Json, labels_of, name_of
from playground.machinery.selectors import format_selector


class PodTemplate(Strategy):
    columns = columns("NAME", "CONTAINERS", "IMAGES", "POD LABELS")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        labels = format_selector({"matchLabels": labels_of(obj["template"])})
        return [name_of(obj), *template_cells({"spec": obj})[:2], labels or NONE]

    def set_defaults(self, obj: Json) -> None:
        set_pod_spec_defaults(obj["template"]["spec"])

    def starts_generation(self, obj: Json, old: Json) -> bool:
        return bool(obj["template"] != old["template"])

    def validate(self, obj: Json) -> Errors:
        return validate_pod_template(obj["template"], "template")
