"""The subcommands of `config` that list its entries."""

from functools import partial

from playground.programs.kubectl import kubeconfig
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.tabwriter import format_table


def current_context(call: KubectlCall) -> None:
    name = kubeconfig.load(call.context, call.flags).merged["current-context"]
    if not name:
        raise KubectlError("current-context is not set")
    call.out(f"{name}\n")


def get_contexts(call: KubectlCall) -> None:
    output = call.flags["output"]
    if output not in ("", "name"):
        raise KubectlError(
            f"--output {output} is not available in kubectl config get-contexts; resetting to default output format"
        )
    config = kubeconfig.load(call.context, call.flags).merged
    contexts = config["contexts"]
    rows = [] if output or call.flags["no-headers"] else [["CURRENT", "NAME", "CLUSTER", "AUTHINFO", "NAMESPACE"]]
    for name in sorted(name for name in call.args or contexts if name in contexts):
        details = (contexts[name].get(field, "") for field in ("cluster", "user", "namespace"))
        rows.append([name] if output else ["*" if name == config["current-context"] else " ", name, *details])
    call.out(format_table(rows))
    raise_all([KubectlError(f"context {name} not found") for name in call.args if name not in contexts])


def get_names(section: str, call: KubectlCall) -> None:
    names = sorted(kubeconfig.load(call.context, call.flags).merged[section])
    call.out("".join(f"{name}\n" for name in ["NAME", *names]))


COMMANDS = (
    KubectlCommand("current-context", "Print the name of the context in use", current_context),
    KubectlCommand("get-clusters", "List the clusters in the kubeconfig", partial(get_names, "clusters")),
    KubectlCommand("get-users", "List the users in the kubeconfig", partial(get_names, "users")),
    KubectlCommand(
        "get-contexts",
        "List the contexts, and mark the one in use",
        get_contexts,
        usage="[NAME...] [-o name]",
        examples=[("List only their names", "kubectl config get-contexts -o name")],
        flags=(
            Flag("no-headers", "Leave out the line of column names.", "bool"),
            Flag("output", "With name, print only the names.", short="o", choices=("name",)),
        ),
        completes="contexts",
    ),
)
