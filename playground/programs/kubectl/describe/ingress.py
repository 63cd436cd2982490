"""`kubectl describe ingress` and `kubectl describe ingressclass`"""

from playground.machinery.core.services import load_balancer_addresses
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, labels_of, name_of, namespace_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.service import ready_endpoints, slices_of
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, Lines, indent, optional


def describe(ingress: Json, surroundings: Surroundings) -> Lines:
    spec, namespace = ingress["spec"], namespace_of(ingress)
    default = _backend(spec["defaultBackend"], namespace, surroundings) if "defaultBackend" in spec else "<default>"
    yield f"Name:\t{name_of(ingress)}"
    yield from text.pairs("Labels", labels_of(ingress))
    yield f"Namespace:\t{namespace}"
    yield f"Address:\t{','.join(load_balancer_addresses(ingress))}"
    yield f"Ingress Class:\t{spec.get('ingressClassName', NONE)}"
    yield f"Default backend:\t{default}"
    if "tls" in spec:
        yield "TLS:"
    for entry in spec.get("tls", ()):
        action = f"{entry['secretName']} terminates" if "secretName" in entry else "SNI routes"
        yield f"  {action} {','.join(entry.get('hosts', ()))}"
    rows: list[tuple[str, ...]] = []
    for rule in spec.get("rules", ()):
        if "http" in rule:
            rows.append((rule.get("host", "*"), ""))
            rows += [
                ("  ", f"{entry.get('path', '')} ", _backend(entry["backend"], namespace, surroundings))
                for entry in rule["http"]["paths"]
            ]
    yield "Rules:"
    yield from text.table("Host", "Path", "Backends", rows=rows or [("*", "*", default)])
    yield from text.annotations(ingress)


def describe_class(ingress_class: Json, surroundings: Surroundings) -> Lines:
    yield f"Name:\t{name_of(ingress_class)}"
    yield from text.labels_and_annotations(ingress_class)
    yield f"Controller:\t{ingress_class['spec']['controller']}"
    if parameters := ingress_class["spec"].get("parameters"):
        yield "Parameters:"
        for title, key in (("APIGroup", "apiGroup"), ("Kind", "kind"), ("Name", "name")):
            yield from indent(optional(title, parameters.get(key)))


def _backend(backend: Json, namespace: str, surroundings: Surroundings) -> str:
    if resource := backend.get("resource"):
        return f"APIGroup: {resource.get('apiGroup', NONE)}, Kind: {resource['kind']}, Name: {resource['name']}"
    name, (wanted,) = backend["service"]["name"], backend["service"]["port"].values()
    try:
        service = surroundings.client.get("Service", namespace, name)
    except StatusError as error:
        return f"{name}:{wanted} (<error: {error.message}>)"
    names = [
        port.get("name", "") for port in service["spec"].get("ports", ()) if wanted in (port["port"], port.get("name"))
    ]
    return f"{name}:{wanted} ({ready_endpoints(slices_of(service, surroundings), names[-1] if names else '')})"
