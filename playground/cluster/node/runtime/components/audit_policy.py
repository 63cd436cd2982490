"""The API server's audit policy, and where its log goes."""

from collections.abc import Iterator
from typing import Any

from playground.cluster.apiserver.audit import LEVELS, STAGES
from playground.cluster.node.runtime.components.start import ComponentStart, failed
from playground.machinery.go.golang import quote
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json

STANDARD_OUTPUT = "-"
_LISTS = ("users", "userGroups", "verbs", "namespaces", "nonResourceURLs", "omitStages")


def policy_and_log(api: ComponentStart) -> tuple[Json, str]:
    """The log's path is on the machine. Without a policy, or a place for the log that outlasts it, nothing is kept."""
    log, path = api.flags.get("audit-log-path", ""), api.flags.get("audit-policy-file")
    content = api.read(path, 'loading audit policy file: failed to read file path "{path}": ') if path else b""
    try:
        policy = _policy(api, content.decode("utf-8-sig", errors="replace")) if path else {}
    except (ManifestSyntaxError, ValueError) as error:
        raise failed(f"loading audit policy file: {error}: from file {path}") from None
    if log and log != STANDARD_OUTPUT:
        if (mount := api.mount_at(log)) and mount.read_only:
            raise failed(f"ensureLogFile: open {log}: read-only file system")
        inside, log = log, api.on_machine(log)
        if log and api.machine.read(log) is None:
            if api.machine.entry(log):
                raise failed(f"ensureLogFile: open {inside}: is a directory")
            api.machine.write(log, b"", 0o600)
    return (policy, log) if policy and log else ({}, "")


def _policy(api: ComponentStart, text: str) -> Json:
    policy = load_value(text, api.container.limits)
    if not isinstance(policy, dict) or not policy.get("kind"):
        raise ValueError(f"failed decoding: Object 'Kind' is missing in '{text}'")
    if (policy["kind"], policy.get("apiVersion")) != ("Policy", "audit.k8s.io/v1"):
        raise ValueError(
            f"failed decoding: no kind {quote(str(policy['kind']))} is registered for version "
            f'{quote(str(policy.get("apiVersion")))} in scheme "pkg/audit/scheme.go:30"'
        )
    rules = [_checked(rule, "PolicyRule.rules", _LISTS) for rule in _listed(policy, "rules", "Policy", dict)]
    for rule in rules:
        for group in _listed(rule, "resources", "PolicyRule.rules", dict):
            _checked(group, "GroupResources.rules.resources", ("resources", "resourceNames"))
    if problems := list(_problems(policy, rules)):
        raise ValueError(f"[{', '.join(problems)}]" if len(problems) > 1 else problems[0])
    if not rules:
        raise ValueError("loaded illegal policy with 0 rules")
    return {"rules": rules, "omitStages": policy.get("omitStages") or []}


def _listed(parent: Json, key: str, owner: str, item_type: type) -> list[Any]:
    items = parent.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, item_type) for item in items):
        raise ValueError(f"failed decoding: json: cannot unmarshal into Go struct field {owner}.{key}")
    return items


def _checked(parent: Json, owner: str, keys: tuple[str, ...]) -> Json:
    return parent | {key: _listed(parent, key, owner, str) for key in keys if key in parent}


def _problems(policy: Json, rules: list[Json]) -> Iterator[str]:
    yield from _stage_problems(_listed(policy, "omitStages", "Policy", str), "omitStages")
    for index, rule in enumerate(rules):
        at = f"rules[{index}]"
        if not rule.get("level"):
            yield f"{at}.level: Required value"
        elif rule["level"] not in LEVELS:
            supported = ", ".join(map(quote, LEVELS))
            yield f"{at}.level: Unsupported value: {quote(str(rule['level']))}: supported values: {supported}"
        if any(group.get("resourceNames") and not group.get("resources") for group in rule.get("resources") or ()):
            yield f"{at}.resources.resourceNames: Invalid value: using resourceNames requires at least one resource"
        yield from _stage_problems(rule.get("omitStages", []), f"{at}.omitStages")
        if rule.get("nonResourceURLs") and (rule.get("resources") or rule.get("namespaces")):
            why = "rules cannot apply to both regular resources and non-resource URLs"
            yield f"{at}.nonResourceURLs: Invalid value: [{','.join(map(quote, rule['nonResourceURLs']))}]: {why}"


def _stage_problems(stages: list[str], at: str) -> Iterator[str]:
    for index, stage in enumerate(stages):
        if stage not in STAGES:
            yield f"{at}[{index}]: Invalid value: {quote(stage)}: allowed stages are {','.join(STAGES)}"
