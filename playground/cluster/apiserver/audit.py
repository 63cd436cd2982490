"""What an audit policy says of a request."""

from playground.cluster.auth.users import User
from playground.machinery.objects import Json
from playground.machinery.policy_rules import Permission

LEVELS = ("None", "Metadata", "Request", "RequestResponse")
STAGES = ("RequestReceived", "ResponseStarted", "ResponseComplete", "Panic")


def rule_for(policy: Json, user: User, namespace: str, asked: Permission) -> Json | None:
    """The first rule that matches decides. None if the request is not to be logged."""
    rule = next((rule for rule in policy["rules"] if _matches(rule, user, namespace, asked)), None)
    if rule is None or rule["level"] == "None":
        return None
    return {"level": rule["level"], "omitStages": [*policy["omitStages"], *rule.get("omitStages", ())]}


def _matches(rule: Json, user: User, namespace: str, asked: Permission) -> bool:
    own = {"users": [user.name], "userGroups": user.groups, "verbs": [asked.verb], "namespaces": [namespace]}
    if any(rule.get(key) and not any(it in rule[key] for it in values) for key, values in own.items()):
        return False
    if rule.get("namespaces") or rule.get("resources"):
        groups = rule.get("resources")
        return not asked.url and (not groups or any(_names(group, asked) for group in groups))
    if urls := rule.get("nonResourceURLs"):
        return bool(asked.url) and any(
            asked.url == url or (url.endswith("*") and asked.url.startswith(url.rstrip("*"))) for url in urls
        )
    return True


def _names(group: Json, asked: Permission) -> bool:
    if group.get("group", "") != asked.group:
        return False
    plural, _, subresource = asked.resource.partition("/")
    spellings = (asked.resource, "*", f"{plural}/*", f"*/{subresource}")
    is_named = not group.get("resourceNames") or asked.name in group["resourceNames"]
    return not group.get("resources") or (is_named and any(it in spellings for it in group["resources"]))
