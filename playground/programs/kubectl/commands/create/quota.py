"""kubectl create quota"""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.generating import parse_amounts


def run(call: KubectlCall) -> None:
    quota, hard = new_object(call, "ResourceQuota"), parse_amounts(call.flags["hard"])
    scopes = call.flags["scopes"].split(",") if call.flags["scopes"] else []
    if "" in scopes:
        raise KubectlError('invalid resource quota scope ""')
    submit(call, quota | {"spec": {"hard": hard, "scopes": scopes}}, failure="failed to create quota")


COMMAND = KubectlCommand(
    "quota",
    "Limit what a namespace may use",
    run,
    usage="NAME [--hard=key1=value1,key2=value2] [--scopes=Scope1,Scope2] [--dry-run=server|client|none]",
    examples=[("Allow five pods and two CPUs", "kubectl create quota team --hard=pods=5,requests.cpu=2")],
    flags=[
        *GENERATOR_FLAGS,
        Flag("hard", "The limits, as RESOURCE=QUANTITY with commas between."),
        Flag("scopes", "Count only the pods that are in all of these scopes, such as BestEffort."),
    ],
    aliases=["resourcequota"],
)
