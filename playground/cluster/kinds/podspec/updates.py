"""What may change in the spec of an existing pod."""

from playground.cluster.kinds.podspec.internal import as_internal, internal_diff, internal_pod_spec
from playground.machinery.core.node_affinity import REQUIRED
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.field import Errors, forbidden, invalid, items, required
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, clone, dig

_UPDATABLE = (
    "`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,"
    "`spec.tolerations` (only additions to existing tolerations),"
    "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)"
)


def validate_spec_update(spec: Json, old: Json) -> Errors:
    for key in ("containers", "initContainers"):
        if len(spec.get(key) or ()) != len(old.get(key, ())):
            yield forbidden(f"spec.{key}", "pod updates may not add or remove containers")
            return
        for container, at in items(spec, key, "spec"):
            if "image" not in container:
                yield required(f"{at}.image")
    seconds, before = spec.get("activeDeadlineSeconds"), old.get("activeDeadlineSeconds")
    if before is not None and seconds is None:
        yield invalid("spec.activeDeadlineSeconds", None, "must not update from a positive integer to nil value")
    elif before is not None and seconds > before:
        yield invalid("spec.activeDeadlineSeconds", seconds, "must be less than or equal to previous value")
        return
    if not _toleration_identities(old) <= _toleration_identities(spec):
        yield forbidden("spec.tolerations", "existing toleration can not be modified except its tolerationSeconds")
    gates = {gate["name"] for gate in old.get("schedulingGates", ())}
    for gate, at in items(spec, "schedulingGates", "spec"):
        if gate["name"] not in gates:
            yield forbidden(f"{at}.name", f"only deletion is allowed, but found new scheduling gate '{gate['name']}'")
    if gates:
        yield from _validate_narrowing(spec, old)
    if (rest := _without_allowed_changes(spec, old)) != old:
        yield forbidden("spec", f"pod updates may not change fields other than {_UPDATABLE}\n{_diff(old, rest)}")


def _toleration_identities(spec: Json) -> set[str]:
    return {marshal(toleration | {"tolerationSeconds": None}) for toleration in spec.get("tolerations", ())}


def _validate_narrowing(spec: Json, old: Json) -> Errors:
    """While a pod is gated, its choice of nodes may be narrowed."""
    if not old.get("nodeSelector", {}).items() <= spec.get("nodeSelector", {}).items():
        why = "only additions to spec.nodeSelector are allowed (no mutations or deletions)"
        yield invalid("spec.nodeSelector", spec.get("nodeSelector"), why)
    keys = ("affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")
    path, terms, old_terms = f"spec.{'.'.join(keys)}", dig(spec, *keys, default=[]), dig(old, *keys, default=[])
    if old_terms and len(terms) != len(old_terms):
        shown = [as_internal("NodeSelectorTerm", term) for term in terms]
        yield invalid(path, shown or None, "no additions/deletions to non-empty NodeSelectorTerms list are allowed")
        return
    for index, (term, old_term) in enumerate(zip(terms, old_terms, strict=False)):
        if any(term.get(key, [])[: len(kept)] != kept for key, kept in old_term.items()):
            why = "only additions are allowed (no mutations or deletions)"
            yield invalid(f"{path}[{index}]", as_internal("NodeSelectorTerm", term), why)


def _without_allowed_changes(spec: Json, old: Json) -> Json:
    spec = clone(spec)
    for container, old_container in zip(all_containers(spec), all_containers(old), strict=True):
        _restore(container, old_container, "image")
    _restore(spec, old, "activeDeadlineSeconds", "tolerations", "schedulingGates")
    if "schedulingGates" in old:
        _restore(spec, old, "nodeSelector")
        _restore(spec.setdefault("affinity", {}), old.get("affinity", {}), "nodeAffinity")
        if not spec["affinity"] and "affinity" not in old:
            del spec["affinity"]
    return spec


def _restore(new: Json, old: Json, *keys: str) -> None:
    for key in keys:
        if key in old:
            new[key] = old[key]
        else:
            new.pop(key, None)


def _diff(old: Json, new: Json) -> str:
    return internal_diff(internal_pod_spec(old), internal_pod_spec(new))
