"""A definition's names and versions, and the status that says whether they were accepted."""

import re

from playground.cluster.kinds.custom.definition_validation import APPROVAL, is_protected
from playground.machinery.core.conditions import status_with
from playground.machinery.errors import aggregate
from playground.machinery.objects import Json, annotations_of, has_condition

_NAMES = ("plural", "singular", "shortNames", "kind", "listKind")


def set_name_defaults(spec: Json) -> None:
    if kind := spec["names"]["kind"]:
        spec["names"] = {"singular": kind.lower(), "listKind": f"{kind}List"} | spec["names"]
    spec.setdefault("conversion", {"strategy": "None"})


def storage_version(spec: Json) -> Json | None:
    return next((version for version in spec["versions"] or () if version["storage"]), None)


def version_rank(name: str) -> tuple[int, int, int, str]:
    """The preferred one is the lowest: v2, v1, v2beta1, v1alpha1, and then any other name."""
    if found := re.fullmatch(r"v(\d+)(?:(beta|alpha)(\d+))?", name):
        return (None, "beta", "alpha").index(found[2]), -int(found[1]), -int(found[3] or 0), name
    return 3, 0, 0, name


def named_status(crd: Json, rivals: list[Json], now: str) -> Json:
    """The definition gets each name that no other in its group has been given."""
    wanted, accepted = crd["spec"]["names"], dict(crd["status"]["acceptedNames"])
    naming = {"type": "NamesAccepted", "status": "True", "reason": "NoConflicts", "message": "no conflicts found"}
    for key in _NAMES:
        peers = _NAMES[3:] if key in _NAMES[3:] else _NAMES[:3]
        taken = {name for each in rivals for peer in peers for name in _listed(each["status"]["acceptedNames"], peer)}
        if used := [name for name in _listed(wanted, key) if name in taken]:
            message = aggregate(f'"{name}" is already in use' for name in used)
            naming |= {"status": "False", "reason": f"{key[0].upper()}{key[1:]}Conflict", "message": message}
        else:
            accepted[key] = wanted.get(key)
    accepted["categories"] = wanted.get("categories")
    if naming["status"] == "True" or has_condition(crd, "Established"):
        outcome = {
            "status": "True",
            "reason": "InitialNamesAccepted",
            "message": "the initial names have been accepted",
        }
    else:
        outcome = {"status": "False", "reason": "NotAccepted", "message": "not all names are accepted"}
    conditions = [*_approval(crd), naming, {"type": "Established"} | outcome]
    accepted = {key: value for key, value in accepted.items() if value is not None}
    return status_with(crd, conditions, now) | {"acceptedNames": accepted}


def _listed(names: Json, key: str) -> list[str]:
    value = names.get(key) or []
    return value if isinstance(value, list) else [value]


def _approval(crd: Json) -> list[Json]:
    if not is_protected(crd["spec"]["group"]):
        return []
    approval = annotations_of(crd).get(APPROVAL, "")
    if approval.startswith("unapproved"):
        outcome = {"status": "False", "reason": "UnapprovedAnnotation", "message": f'not approved: "{approval}"'}
    else:
        outcome = {"status": "True", "reason": "ApprovedAnnotation", "message": f"approved in {approval}"}
    return [{"type": "KubernetesAPIApprovalPolicyConformant"} | outcome]
