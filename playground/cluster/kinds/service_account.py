from playground.cluster.kinds.kind import Kind, age_of, columns
from playground.cluster.objects import Json, name_of


class ServiceAccount(Kind):
    columns = columns("NAME", "SECRETS", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), str(len(obj.get("secrets", ()))), age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        if "secrets" in obj:
            obj["secrets"] = [{"name": each["name"]} if "name" in each else {} for each in obj["secrets"]]
