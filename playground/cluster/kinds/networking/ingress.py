"""Ingresses and their classes."""

from collections.abc import Iterator, Mapping

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.cluster.kinds.first_classes import first_classes
from playground.cluster.kinds.networking.service import validate_load_balancer
from playground.cluster.kinds.networking.syntax import family_of, validate_controller_name
from playground.cluster.kinds.shared import WithSharedObjects
from playground.cluster.network.proxies import CLASS_ANNOTATION
from playground.machinery import field, names
from playground.machinery.core.services import load_balancer_addresses
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, items, required
from playground.machinery.objects import Json, annotations_of, name_of

IS_DEFAULT = "ingressclass.kubernetes.io/is-default-class"
_HOSTS_SHOWN = 3
_PATH_TYPES = ("Exact", "ImplementationSpecific", "Prefix")


class Ingress(Strategy):
    columns = columns("NAME", "CLASS", "HOSTS", "ADDRESS", "PORTS", "AGE")
    subresources = ("status",)
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        spec = obj["spec"]
        hosts = _hosts(spec.get("rules", []))
        address, ports = ",".join(load_balancer_addresses(obj)), "80, 443" if "tls" in spec else "80"
        return [name_of(obj), spec.get("ingressClassName", NONE), hosts, address, ports, age_of(obj, now_ms)]

    def validate(self, obj: Json) -> Errors:
        yield from _validate_spec(obj["spec"])
        annotated = annotations_of(obj).get(CLASS_ANNOTATION)
        if annotated is not None and obj["spec"].get("ingressClassName", annotated) != annotated:
            why = "must match `ingressClassName` when both are specified"
            yield invalid(f"annotations.{CLASS_ANNOTATION}", annotated, why)

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return _validate_spec(obj["spec"])

    def validate_status(self, obj: Json) -> Errors:
        return validate_load_balancer(obj)

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        if not old and CLASS_ANNOTATION in annotations_of(obj) and "ingressClassName" not in obj["spec"]:
            yield f"annotation \"{CLASS_ANNOTATION}\" is deprecated, please use 'spec.ingressClassName' instead"


class IngressClass(WithSharedObjects):
    columns = columns("NAME", "CONTROLLER", "PARAMETERS", "AGE")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        shown = NONE
        if parameters := obj["spec"].get("parameters"):
            group = f".{parameters['apiGroup']}" if "apiGroup" in parameters else ""
            shown = f"{parameters['kind']}{group}/{parameters['name']}"
        return [name_of(obj), obj["spec"]["controller"], shown, age_of(obj, now_ms)]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        return first_classes(store, self.resource.kind_id)

    def set_defaults(self, obj: Json) -> None:
        if parameters := obj["spec"].get("parameters"):
            parameters.setdefault("scope", "Cluster")

    def validate(self, obj: Json) -> Errors:
        if controller := obj["spec"].get("controller"):
            yield from validate_controller_name(controller, "spec.controller")
        else:
            yield required("spec.controller")
        if parameters := obj["spec"].get("parameters"):
            yield from _validate_parameters(parameters, "spec.parameters")

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        yield from field.immutable("spec.controller", obj["spec"].get("controller", ""), old["spec"]["controller"])


def _hosts(rules: list[Json]) -> str:
    """The first three. Rules without a host count among the rest."""
    named = [index for index, rule in enumerate(rules) if "host" in rule][:_HOSTS_SHOWN]
    has_more = len(named) == _HOSTS_SHOWN and named[-1] < len(rules) - 1
    more = f" + {len(rules) - _HOSTS_SHOWN} more..." if has_more else ""
    return ",".join(rules[index]["host"] for index in named) + more or "*"


def _validate_spec(spec: Json) -> Errors:
    if "rules" not in spec and "defaultBackend" not in spec:
        yield invalid("spec", None, "either `defaultBackend` or `rules` must be specified")
    if "defaultBackend" in spec:
        yield from _validate_backend(spec["defaultBackend"], "spec.defaultBackend")
    for rule, path in items(spec, "rules", "spec"):
        if host := rule.get("host"):
            if family_of(host):
                yield invalid(f"{path}.host", host, "must be a DNS name, not an IP address")
            yield from _validate_host(host, f"{path}.host")
        if "http" in rule and not rule["http"]["paths"]:
            yield required(f"{path}.http.paths")
        for entry, at in items(rule.get("http", {}), "paths", f"{path}.http"):
            yield from _validate_path(entry, at)
    for entry, path in items(spec, "tls", "spec"):
        for host, at in items(entry, "hosts", path):
            yield from _validate_host(host, at)
        if secret := entry.get("secretName"):
            yield from each_invalid(f"{path}.secretName", secret, names.dns_subdomain_errors(secret))
    if (name := spec.get("ingressClassName")) is not None:
        yield from each_invalid("spec.ingressClassName", name, names.dns_subdomain_errors(name))


def _validate_host(host: str, path: str) -> Errors:
    return each_invalid(path, host, (names.wildcard_domain_errors if "*" in host else names.dns_subdomain_errors)(host))


def _validate_path(entry: Json, path: str) -> Errors:
    text, path_type = entry.get("path", ""), entry.get("pathType")
    if not path_type:
        yield required(f"{path}.pathType", "pathType must be specified")
        return
    yield from field.one_of(f"{path}.pathType", path_type, _PATH_TYPES)
    is_literal = path_type in ("Exact", "Prefix")
    if (is_literal or (text and path_type in _PATH_TYPES)) and not text.startswith("/"):
        yield invalid(f"{path}.path", text, "must be an absolute path")
    if is_literal:
        faults = [f"must not contain '{part}'" for part in ("//", "/./", "/../", "%2f", "%2F") if part in text]
        faults += [f"cannot end with '{end}'" for end in ("/..", "/.") if text.endswith(end)]
        yield from each_invalid(f"{path}.path", text, faults)
    yield from _validate_backend(entry["backend"], f"{path}.backend")


def _validate_backend(backend: Json, path: str) -> Errors:
    if len(backend) != 1:
        why = "cannot set both resource and service backends" if backend else "resource or service backend is required"
        yield invalid(path, "", why)
        return
    if "resource" in backend:
        yield from _validate_reference(backend["resource"], f"{path}.resource")
        return
    name, port = backend["service"]["name"], backend["service"].get("port", {})
    if name:
        yield from each_invalid(f"{path}.service.name", name, names.dns_1035_label_errors(name))
    else:
        yield required(f"{path}.service.name")
    if len(port) > 1:
        yield invalid(path, "", "cannot set both port name & port number")
    elif port:
        ((key, value),) = port.items()
        yield from each_invalid(f"{path}.service.port.{key}", value, names.port_errors(value))
    else:
        yield required(path, "port name or number is required")


def _validate_reference(reference: Json, path: str) -> Errors:
    if (group := reference.get("apiGroup")) is not None:
        yield from each_invalid(f"{path}.apiGroup", group, names.dns_subdomain_errors(group))
    for key in ("kind", "name"):
        if not reference[key]:
            yield required(f"{path}.{key}")
        yield from each_invalid(f"{path}.{key}", reference[key], names.path_segment_errors(reference[key]))


def _validate_parameters(parameters: Json, path: str) -> Errors:
    scope, namespace = parameters["scope"], parameters.get("namespace")
    yield from _validate_reference(parameters, path)
    yield from field.one_of(f"{path}.scope", scope, ("Cluster", "Namespace"))
    if scope == "Namespace" and namespace is None:
        yield required(f"{path}.namespace", "`parameters.scope` is set to 'Namespace'")
    elif scope == "Namespace" and namespace is not None:
        yield from each_invalid(f"{path}.namespace", namespace, names.dns_label_errors(namespace))
    elif scope == "Cluster" and namespace is not None:
        yield forbidden(f"{path}.namespace", "`parameters.scope` is set to 'Cluster'")
