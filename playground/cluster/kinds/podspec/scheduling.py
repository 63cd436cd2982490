"""Validation of what steers the scheduler: tolerations, affinity, spreading and gates."""

from playground.cluster.kinds.podspec.defaults import POD_AFFINITIES
from playground.machinery import field
from playground.machinery.core.node_affinity import PREFERRED, REQUIRED
from playground.machinery.core.taints import TAINT_EFFECTS
from playground.machinery.field import Errors, each_invalid, invalid, items, required
from playground.machinery.metadata import validate_label_selector, validate_set_operator
from playground.machinery.names import dns_label_errors, dns_subdomain_errors, label_value_errors, qualified_name_errors
from playground.machinery.objects import Json


def validate_tolerations(spec: Json, path: str) -> Errors:
    for toleration, at in items(spec, "tolerations", path):
        key, operator, value, effect = (toleration.get(name, "") for name in ("key", "operator", "value", "effect"))
        if key:
            yield from each_invalid(f"{at}.key", key, qualified_name_errors(key))
        elif operator != "Exists":
            why = 'operator must be Exists when `key` is empty, which means "match all values and all keys"'
            yield invalid(f"{at}.operator", operator, why)
        if "tolerationSeconds" in toleration and effect != "NoExecute":
            yield invalid(f"{at}.effect", effect, "effect must be 'NoExecute' when `tolerationSeconds` is set")
        if operator not in ("", "Equal", "Exists"):
            yield field.unsupported(f"{at}.operator", operator, ("Equal", "Exists"))
        elif operator == "Exists" and value:
            yield invalid(f"{at}.operator", value, "value must be empty when `operator` is 'Exists'")
        elif errors := label_value_errors(value):
            yield invalid(f"{at}.operator", value, ";".join(errors))
        yield from field.one_of(f"{at}.effect", effect or None, TAINT_EFFECTS)


def validate_affinity(affinity: Json, path: str) -> Errors:
    yield from _validate_node_affinity(affinity.get("nodeAffinity", {}), f"{path}.nodeAffinity")
    for key in POD_AFFINITIES:
        for term, at in items(affinity.get(key, {}), REQUIRED, f"{path}.{key}"):
            yield from _validate_pod_term(term, at)
        for weighted, at in items(affinity.get(key, {}), PREFERRED, f"{path}.{key}"):
            yield from _validate_weight(weighted, at)
            yield from _validate_pod_term(weighted["podAffinityTerm"], f"{at}.podAffinityTerm")


def validate_gates(spec: Json, path: str) -> Errors:
    for gate, at in items(spec, "readinessGates", path):
        name = gate["conditionType"]
        yield from each_invalid(f"{at}.conditionType", name, qualified_name_errors(name))
    seen = set()
    for gate, at in items(spec, "schedulingGates", path):
        yield from each_invalid(at, gate["name"], qualified_name_errors(gate["name"]))
        if gate["name"] in seen:
            yield field.duplicate(at, gate["name"])
        seen.add(gate["name"])


def validate_spread(spec: Json, path: str) -> Errors:
    constraints = list(items(spec, "topologySpreadConstraints", path))
    last_use = {(each["topologyKey"], each["whenUnsatisfiable"]): at for each, at in constraints}
    for constraint, at in constraints:
        key, action = constraint["topologyKey"], constraint["whenUnsatisfiable"]
        if constraint["maxSkew"] <= 0:
            yield invalid(f"{at}.maxSkew", constraint["maxSkew"], "must be greater than zero")
        if not key:
            yield required(f"{at}.topologyKey", "can not be empty")
        yield from field.one_of(f"{at}.whenUnsatisfiable", action, ("DoNotSchedule", "ScheduleAnyway"))
        if last_use[key, action] != at:
            yield field.duplicate(f"{at}.{{topologyKey, whenUnsatisfiable}}", f"{{{key}, {action}}}")
        if (domains := constraint.get("minDomains")) is not None:
            if domains <= 0:
                yield invalid(f"{at}.minDomains", domains, "must be greater than zero")
            if action != "DoNotSchedule":
                why = f"can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"
                yield invalid(f"{at}.minDomains", domains, why)
        for policy in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
            yield from field.one_of(f"{at}.{policy}", constraint.get(policy), ("Honor", "Ignore"))
        yield from _validate_label_keys(constraint, at)
        yield from validate_label_selector(constraint.get("labelSelector"), f"{at}.labelSelector")


def _validate_node_affinity(affinity: Json, path: str) -> Errors:
    if selector := affinity.get(REQUIRED):
        if not selector["nodeSelectorTerms"]:
            yield required(f"{path}.{REQUIRED}.nodeSelectorTerms", "must have at least one node selector term")
        for term, at in items(selector, "nodeSelectorTerms", f"{path}.{REQUIRED}"):
            yield from validate_node_term(term, at, check_values=True)
    for weighted, at in items(affinity, PREFERRED, path):
        yield from _validate_weight(weighted, at)
        yield from validate_node_term(weighted["preference"], f"{at}.preference", check_values=False)


def _validate_weight(weighted: Json, path: str) -> Errors:
    if not 1 <= weighted["weight"] <= 100:
        yield invalid(f"{path}.weight", weighted["weight"], "must be in the range 1-100")


def validate_node_term(term: Json, path: str, *, check_values: bool) -> Errors:
    for requirement, at in items(term, "matchExpressions", path):
        if requirement["operator"] not in ("Gt", "Lt"):
            yield from validate_set_operator(requirement, at)
        elif len(requirement.get("values", ())) != 1:
            yield required(f"{at}.values", "must be specified single value when `operator` is 'Lt' or 'Gt'")
        yield from each_invalid(f"{at}.key", requirement["key"], qualified_name_errors(requirement["key"]))
        for value, value_at in items(requirement, "values", at) if check_values else ():
            yield from each_invalid(value_at, value, label_value_errors(value))
    for requirement, at in items(term, "matchFields", path):
        if requirement["operator"] not in ("In", "NotIn"):
            yield invalid(f"{at}.operator", requirement["operator"], "not a valid selector operator")
        elif len(requirement.get("values", ())) != 1:
            why = "must be only one value when `operator` is 'In' or 'NotIn' for node field selector"
            yield required(f"{at}.values", why)
        if requirement["key"] != "metadata.name":
            yield invalid(f"{at}.key", requirement["key"], "not a valid field selector key")
            continue
        for value, value_at in items(requirement, "values", at):
            yield from each_invalid(value_at, value, dns_subdomain_errors(value))


def _validate_pod_term(term: Json, path: str) -> Errors:
    for key in ("labelSelector", "namespaceSelector"):
        yield from validate_label_selector(term.get(key), f"{path}.{key}")
    for name in term.get("namespaces", ()):
        yield from each_invalid(f"{path}.namespace", name, dns_label_errors(name))
    yield from _validate_label_keys(term, path)
    if not term["topologyKey"]:
        yield required(f"{path}.topologyKey", "can not be empty")
    yield from each_invalid(f"{path}.topologyKey", term["topologyKey"], qualified_name_errors(term["topologyKey"]))


def _validate_label_keys(term: Json, path: str) -> Errors:
    selector = term.get("labelSelector")
    for name in ("matchLabelKeys", "mismatchLabelKeys"):
        if name in term and selector is None:
            yield field.forbidden(f"{path}.{name}", "must not be specified when labelSelector is not set")
            continue
        for key, at in items(term, name, path):
            yield from each_invalid(at, key, qualified_name_errors(key))
    positions = {key: index for index, key in enumerate(term.get("matchLabelKeys", ()))}
    # A pod's keys are already merged into its selector, so only a second use is a clash.
    used = set((selector or {}).get("matchLabels", ()))
    for requirement in (selector or {}).get("matchExpressions", ()):
        if (key := requirement["key"]) in positions and key in used:
            yield invalid(f"{path}[{positions[key]}]", key, "exists in both matchLabelKeys and labelSelector")
        used.add(key)
    mismatched = set(term.get("mismatchLabelKeys", ()))
    for key, at in items(term, "matchLabelKeys", path):
        if key in mismatched:
            yield invalid(at, key, "exists in both matchLabelKeys and mismatchLabelKeys")
