"""kubectl create role, and clusterrole"""

from playground.machinery.core.well_known import RBAC_GROUP
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import Fatal, KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.resource_types import find_resource

RESOURCE_VERBS = (
    "*", "get", "delete", "list", "create", "update", "patch", "watch", "proxy", "deletecollection", "use", "bind",
    "escalate", "impersonate",
)  # fmt: skip
URL_VERBS = ("*", "get", "post", "put", "delete", "patch", "head", "options")
_ROLES = ((RBAC_GROUP, "roles"), (RBAC_GROUP, "clusterroles"))
_SPECIAL_VERBS = {
    "use": (("policy", "podsecuritypolicies"), ("extensions", "podsecuritypolicies")),
    "bind": _ROLES,
    "escalate": _ROLES,
    "impersonate": (("", "users"), ("", "serviceaccounts"), ("", "groups"), ("authentication.k8s.io", "userextras")),
}


def role(call: KubectlCall) -> None:
    obj, verbs = new_object(call, "Role"), _verbs(call)
    if not call.flags["resource"]:
        raise KubectlError("at least one resource must be specified")
    submit(call, obj | {"rules": _resource_rules(call, verbs)})


def cluster_role(call: KubectlCall) -> None:
    flags, labels = call.flags, _aggregated_labels(call)
    obj, urls = new_object(call, "ClusterRole") | {"rules": None}, flags["non-resource-url"]
    if labels:
        if urls or flags["verb"] or flags["resource"] or flags["resource-name"]:
            raise KubectlError(
                "aggregation rule must be specified without nonResourceURLs, verbs, resources or resourceNames"
            )
        submit(call, obj | {"aggregationRule": {"clusterRoleSelectors": [{"matchLabels": labels}]}})
        return
    verbs = _verbs(call)
    if not flags["resource"] and not urls:
        raise KubectlError("one of resource or nonResourceURL must be specified")
    rules = _resource_rules(call, verbs) if flags["resource"] else []
    submit(call, obj | {"rules": [*rules, _url_rule(urls, verbs)] if urls else rules})


def _verbs(call: KubectlCall) -> list[str]:
    if not call.flags["verb"]:
        raise KubectlError("at least one verb must be specified")
    return ["*"] if "*" in call.flags["verb"] else list(dict.fromkeys(call.flags["verb"]))


def _resource_rules(call: KubectlCall, verbs: list[str]) -> list[Json]:
    call.config.require_cluster()
    for verb in verbs:
        if verb not in RESOURCE_VERBS:
            call.warn(f"'{verb}' is not a standard resource verb")
    by_group: dict[str, dict[str, None]] = {}
    for text in call.flags["resource"]:
        base, slash, subresource = text.partition("/")
        group, plural = _resolve(call, base, verbs)
        by_group.setdefault(group, {})[plural + slash + subresource] = None
    names = list(dict.fromkeys(call.flags["resource-name"]))
    return [
        {"verbs": verbs, "apiGroups": [group], "resources": list(by_group[group]), "resourceNames": names}
        for group in sorted(by_group)
    ]


def _resolve(call: KubectlCall, text: str, verbs: list[str]) -> tuple[str, str]:
    """The group and the plural. A few verbs go with resources that the server does not list, such as `users`."""
    plural, _, group = text.partition(".")
    if not plural:
        raise KubectlError("resource must be specified if apiGroup/subresource specified")
    if plural == "*":
        return group, plural
    special = [verb for verb in verbs if verb in _SPECIAL_VERBS]
    try:
        resource = find_resource(call.discovery, text)
    except KubectlError:
        resource = None
    if resource and resource.group.startswith(group):
        group, plural = resource.group, resource.plural
    elif not special:
        place = f" in group {quote(group)}" if group else ""
        raise Fatal(f"the server doesn't have a resource type {quote(plural)}{place}")
    for verb in special:
        if (group, plural) not in _SPECIAL_VERBS[verb]:
            raise KubectlError(f"can not perform '{verb}' on '{plural}' in group '{group}'")
    return group, plural


def _url_rule(urls: list[str], verbs: list[str]) -> Json:
    for verb in verbs:
        if verb not in URL_VERBS:
            raise KubectlError(f"invalid verb: '{verb}' for nonResourceURL")
    for url in urls:
        if url != "*" and not url.startswith("/"):
            raise KubectlError("nonResourceURL should start with /")
        if "*" in url[:-1]:
            raise KubectlError("nonResourceURL only supports wildcard matches when '*' is at the end")
    return {"verbs": verbs, "nonResourceURLs": list(dict.fromkeys(urls))}


def _aggregated_labels(call: KubectlCall) -> dict[str, str]:
    labels = {}
    for text in call.flags["aggregation-rule"]:
        for pair in filter(None, text.split(",")):
            key, equals, value = pair.partition("=")
            if not equals:
                raise KubectlError(
                    f'invalid argument {quote(text)} for "--aggregation-rule" flag: malformed pair, expect '
                    f"string=string\nSee '{call.path} --help' for usage."
                )
            labels[key.strip()] = value.strip()
    return labels


_FLAGS = (
    *GENERATOR_FLAGS,
    Flag("resource", "The resources that the verbs may be used on, such as pods, pods/log or jobs.batch.", "slice"),
    Flag("resource-name", "Allow only the object of this name; may be repeated.", "array"),
    Flag("verb", "What is allowed, such as get,list,watch.", "slice", choices=RESOURCE_VERBS),
)
_USAGE = "NAME --verb=verb --resource=resource.group/subresource [--resource-name=resourcename]"

ROLE = KubectlCommand(
    "role",
    "Create a set of permissions for one namespace",
    role,
    usage=_USAGE,
    examples=[("Allow reading pods", "kubectl create role reader --verb=get,list,watch --resource=pods")],
    flags=_FLAGS,
)
CLUSTER_ROLE = KubectlCommand(
    "clusterrole",
    "Create a set of permissions for the whole cluster",
    cluster_role,
    usage=_USAGE,
    examples=[("Allow reading nodes", "kubectl create clusterrole node-reader --verb=get,list --resource=nodes")],
    flags=[
        *_FLAGS,
        Flag("aggregation-rule", "Gather the rules of the cluster roles that have these labels.", "array"),
        Flag("non-resource-url", "The paths that the verbs may be used on, such as /healthz.", "slice"),
    ],
)
