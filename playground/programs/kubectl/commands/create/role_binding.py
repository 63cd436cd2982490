"""kubectl create rolebinding, and clusterrolebinding"""

from playground.machinery.core.well_known import RBAC_GROUP
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag

SUBJECT_FLAGS = (
    Flag("group", "A group that gets the role; may be repeated.", "array"),
    Flag("serviceaccount", "A service account that gets the role, as NAMESPACE:NAME; may be repeated.", "array"),
    Flag("user", "A user who gets the role; may be repeated.", "array"),
)
_CLUSTER_ROLE = Flag("clusterrole", "The ClusterRole to grant.")


def subjects_of(call: KubectlCall, default_namespace: str = "") -> list[Json]:
    people = (("User", call.flags["user"]), ("Group", call.flags["group"]))
    subjects = [{"kind": kind, "apiGroup": RBAC_GROUP, "name": name} for kind, names in people for name in names]
    for text in call.flags["serviceaccount"]:
        namespace, _, name = text.partition(":")
        if not name or ":" in name or not (namespace or default_namespace):
            raise KubectlError("serviceaccount must be <namespace>:<name>")
        subjects.append({"kind": "ServiceAccount", "name": name, "namespace": namespace or default_namespace})
    return subjects


def role_binding(call: KubectlCall) -> None:
    obj = new_object(call, "RoleBinding")
    if bool(call.flags["role"]) == bool(call.flags["clusterrole"]):
        raise KubectlError("exactly one of clusterrole or role must be specified")
    _create(call, obj, "Role" if call.flags["role"] else "ClusterRole")


def cluster_role_binding(call: KubectlCall) -> None:
    call.require_flags("clusterrole")
    _create(call, new_object(call, "ClusterRoleBinding"), "ClusterRole")


def _create(call: KubectlCall, obj: Json, role_kind: str) -> None:
    reference = {"apiGroup": RBAC_GROUP, "kind": role_kind, "name": call.flags[role_kind.lower()]}
    obj |= {"subjects": subjects_of(call), "roleRef": reference}
    submit(call, obj, failure=f"failed to create {obj['kind'].lower()}")


_SUBJECTS_USAGE = "[--user=username] [--group=groupname] [--serviceaccount=namespace:serviceaccountname]"

ROLE_BINDING = KubectlCommand(
    "rolebinding",
    "Grant a role in one namespace",
    role_binding,
    usage=f"NAME --clusterrole=NAME|--role=NAME {_SUBJECTS_USAGE}",
    examples=[
        ("Let a user look around", "kubectl create rolebinding jane-views --clusterrole=view --user=jane"),
        ("Grant a role to pods", "kubectl create rolebinding reads --role=reader --serviceaccount=default:robot"),
    ],
    flags=[*GENERATOR_FLAGS, *SUBJECT_FLAGS, _CLUSTER_ROLE, Flag("role", "The Role to grant.")],
)
CLUSTER_ROLE_BINDING = KubectlCommand(
    "clusterrolebinding",
    "Grant a cluster role in every namespace",
    cluster_role_binding,
    usage=f"NAME --clusterrole=NAME {_SUBJECTS_USAGE}",
    examples=[("Let a group look everywhere", "kubectl create clusterrolebinding ops --clusterrole=view --group=ops")],
    flags=[*GENERATOR_FLAGS, *SUBJECT_FLAGS, _CLUSTER_ROLE],
)
