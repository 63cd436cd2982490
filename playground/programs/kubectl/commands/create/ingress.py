"""kubectl create ingress"""

import re

from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.generating import port_or_name

_RULE = re.compile(r"[\w*.-]*/[^=,]*=[\w-]+:[\w-]+", re.ASCII)


def run(call: KubectlCall) -> None:
    ingress = new_object(call, "Ingress")
    rules, default = call.flags["rule"], call.flags["default-backend"]
    if not rules and not default:
        raise KubectlError(
            "not enough information provided: every ingress has to either specify a default-backend "
            "(which catches all traffic) or a list of rules (which catch specific paths)"
        )
    for rule in rules:
        if not _RULE.match(rule):
            raise KubectlError(
                f"rule {rule} is invalid and should be in format host/path=svcname:svcport[,tls[=secret]]"
            )
    annotations = call.flags["annotation"]
    for annotation in annotations:
        if "=" not in annotation:
            raise KubectlError(f"annotation {annotation} is invalid and should be in format key=[value]")
    if default and default.count(":") != 1:
        raise KubectlError("default-backend should be in format servicename:serviceport")
    ingress["metadata"]["annotations"] = dict(annotation.split("=", 1) for annotation in annotations)
    ingress["spec"] = {
        "ingressClassName": call.flags["class"] or None,
        "defaultBackend": _backend(default) if default else None,
        "tls": _tls(rules),
        "rules": _rules(rules),
    }
    submit(call, ingress, failure="failed to create ingress")


def _host(rule: str) -> str:
    return rule.partition("/")[0]


def _backend(text: str) -> Json:
    name, port, *_ = text.split(":")
    value = port_or_name(port)
    return {"service": {"name": name, "port": {"number" if isinstance(value, int) else "name": value}}}


def _rules(rules: list[str]) -> list[Json]:
    paths: dict[str, list[Json]] = {}
    for rule in rules:
        path, backend, *_ = rule.partition(",")[0].partition("/")[2].split("=")
        entry = {"path": "/" + path.removesuffix("*"), "pathType": "Prefix" if path.endswith("*") else "Exact"}
        paths.setdefault(_host(rule), []).append(entry | {"backend": _backend(backend)})
    return [{"host": host, "http": {"paths": entries}} for host, entries in paths.items()]


def _tls(rules: list[str]) -> list[Json]:
    """Hosts that share a secret share an entry. Only the first rule of a host counts."""
    entries: list[Json] = []
    seen = set()
    for rule in rules:
        options, host = rule.split(","), _host(rule)
        if len(options) != 2 or host in seen:
            continue
        seen.add(host)
        secret = [*options[1].split("="), ""][1]
        hosts = [host] if host else []
        if entry := next((each for each in entries if each["secretName"] == secret), None):
            entry["hosts"] += hosts
        elif hosts or secret:
            entries.append({"hosts": hosts, "secretName": secret})
    return entries


COMMAND = KubectlCommand(
    "ingress",
    "Create rules that lead HTTP requests to Services",
    run,
    usage="NAME --rule=host/path=service:port[,tls[=secret]]",
    description="A path that ends in * is a prefix; any other must match exactly.",
    examples=[
        ("Lead a whole site to one Service", "kubectl create ingress site --rule='example.com/*=web:80'"),
        ("Use a certificate", "kubectl create ingress site --class=nginx --rule='example.com/api*=api:80,tls=cert'"),
    ],
    flags=[
        *GENERATOR_FLAGS,
        Flag("annotation", "An annotation for the Ingress, as KEY=VALUE; may be repeated.", "array"),
        Flag("class", "The IngressClass whose controller is to serve it."),
        Flag("default-backend", "Where requests go that match no rule, as SERVICE:PORT."),
        Flag("rule", "A rule, as host/path=service:port[,tls=secret]; may be repeated.", "array"),
    ],
    aliases=["ing"],
)
