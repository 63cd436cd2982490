"""`kubectl auth can-i`"""

from playground.machinery.policy_rules import Permission
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.role import RESOURCE_VERBS, URL_VERBS
from playground.programs.kubectl.describe.rbac import RULE_HEADERS, rule_rows
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.tabwriter import format_table
from playground.programs.kubectl.selecting.resource_types import find_resource

_KNOWN_VERBS = {*RESOURCE_VERBS, "approve", "attest", "sign"} - {"proxy"}


def run(call: KubectlCall) -> int:
    flags = call.flags
    if flags["list"]:
        _list(call)
        return 0
    if len(call.args) != 2:
        raise KubectlError(
            "you must specify two arguments: verb resource or verb resource/resourceName.\n"
            f"See '{call.path} -h' for help and examples."
        )
    call.config.require_cluster()
    verb, subject = call.args
    if subject.startswith("/"):
        if flags["subresource"]:
            raise KubectlError("--subresource can not be used with NonResourceURL")
        wanted = Permission(verb, url=subject)
    else:
        wanted = _on_resource(call, verb, subject)
    if verb not in (URL_VERBS if wanted.url else _KNOWN_VERBS):
        call.warn(f"verb '{verb}' is not a known verb\n")
    if flags["no-headers"]:
        raise KubectlError("--no-headers cannot be set without --list specified")
    allowed, reason = call.client.review_access("" if flags["all-namespaces"] or wanted.url else call.namespace, wanted)
    if not flags["quiet"]:
        call.out("yes\n" if allowed else f"no - {reason}\n" if reason else "no\n")
    return 0 if allowed else 1


def _on_resource(call: KubectlCall, verb: str, subject: str) -> Permission:
    text, _, name = subject.partition("/")
    plural, group = text, ""
    try:
        resource = find_resource(call.discovery, text.lower())
    except KubectlError:
        stem, _, qualifier = text.lower().partition(".")
        if text != "*" and text.lower() not in ("users", "groups"):
            call.warn(f"the server doesn't have a resource type '{stem}'{_in_group(qualifier)}\n")
    else:
        plural, group = resource.plural, resource.group
        if not resource.namespaced and not call.flags["all-namespaces"]:
            call.warn(f"resource '{plural}' is not namespace scoped{_in_group(group)}\n")
    return Permission(verb, group, "/".join(filter(None, (plural, call.flags["subresource"]))), name)


def _in_group(group: str) -> str:
    return f" in group '{group}'" if group else ""


def _list(call: KubectlCall) -> None:
    flags = call.flags
    if call.args:
        raise KubectlError("list option must be specified with no arguments")
    if flags["quiet"] or flags["all-namespaces"] or flags["subresource"]:
        raise KubectlError("list option can't be specified with neither quiet, all-namespaces nor subresource options")
    rows = [*([] if flags["no-headers"] else [RULE_HEADERS]), *rule_rows(call.client.review_rules(call.namespace))]
    call.out(format_table(rows))


COMMAND = KubectlCommand(
    "can-i",
    "Ask whether an action is allowed",
    run,
    usage="VERB [TYPE | TYPE/NAME | NONRESOURCEURL]",
    examples=[
        ("Ask for a user", "kubectl auth can-i delete pods --as=jane"),
        ("Ask for a service account", "kubectl auth can-i list secrets --as=system:serviceaccount:default:robot"),
        ("Ask about logs", "kubectl auth can-i get pods --subresource=log"),
        ("List all that a user may do here", "kubectl auth can-i --list --as=jane"),
    ],
    flags=[
        shared_flags.ALL_NAMESPACES,
        Flag("list", "Print all that is allowed in the namespace.", "bool"),
        Flag("no-headers", "With --list, leave out the line of column names.", "bool"),
        Flag("quiet", "Answer by the exit status alone.", "bool", "q"),
        Flag("subresource", "Ask about a part of the resource, such as log or scale."),
    ],
)
