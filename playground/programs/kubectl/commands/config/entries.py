"""The subcommands of `config` that choose, change and rename contexts, and delete entries."""

from functools import partial

from playground.machinery.go.golang import quote
from playground.programs.kubectl import kubeconfig
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.config.arguments import expect_args, print_help
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag


def use_context(call: KubectlCall) -> None:
    (name,) = expect_args(call, 1)
    if not name:
        raise KubectlError("empty context names are not allowed")
    loaded = kubeconfig.load(call.context, call.flags)
    if name not in loaded.merged["contexts"]:
        raise KubectlError(f"no context exists with the name: {quote(name)}")
    loaded.merged["current-context"] = name
    loaded.save()
    call.out(f"Switched to context {quote(name)}.\n")


def set_context(call: KubectlCall) -> None:
    name = "".join(expect_args(call, 0, 1))
    if not name and not call.flags["current"]:
        raise KubectlError("you must specify a non-empty context name or --current")
    if name and call.flags["current"]:
        raise KubectlError("you cannot specify both a context name and --current")
    loaded = kubeconfig.load(call.context, call.flags)
    name = name or loaded.merged["current-context"]
    if not name:
        raise KubectlError("no current context is set")
    contexts = loaded.merged["contexts"]
    outcome = "modified" if name in contexts else "created"
    changes = {field: call.flags[field] for field in ("cluster", "user", "namespace") if call.flags.given(field)}
    contexts[name] = contexts.get(name, {}) | changes
    loaded.save()
    call.out(f"Context {quote(name)} {outcome}.\n")


def rename_context(call: KubectlCall) -> None:
    old, new = expect_args(call, 2)
    if not new:
        raise KubectlError("You must specify a new non-empty context name")
    loaded = kubeconfig.load(call.context, call.flags)
    contexts = loaded.merged["contexts"]
    if old not in contexts:
        raise KubectlError(f"cannot rename the context {quote(old)}, it's not in {loaded.default_path}")
    if new in contexts:
        raise KubectlError(
            f"cannot rename the context {quote(old)}, the context {quote(new)} already exists in {loaded.default_path}"
        )
    contexts[new] = contexts.pop(old)
    if loaded.merged["current-context"] == old:
        loaded.merged["current-context"] = new
    loaded.save()
    call.out(f"Context {quote(old)} renamed to {quote(new)}.\n")


def delete(noun: str, call: KubectlCall) -> None:
    if len(call.args) != 1:
        if noun == "user":
            raise call.usage_error("user to delete is required")
        print_help(call)
        return
    name = call.args[0]
    loaded = kubeconfig.load(call.context, call.flags)
    if loaded.merged[f"{noun}s"].pop(name, None) is None:
        raise KubectlError(f"cannot delete {noun} {name}, not in {loaded.default_path}")
    if noun == "context" and name == loaded.merged["current-context"]:
        call.err(
            'warning: this removed your active context, use "kubectl config use-context" to select a different one\n'
        )
    loaded.save()
    call.out(f"deleted {noun} {name} from {loaded.default_path}\n")


COMMANDS = (
    KubectlCommand(
        "use-context",
        "Choose the context that later commands use",
        use_context,
        usage="CONTEXT_NAME",
        examples=[("Switch to the context dev", "kubectl config use-context dev")],
        aliases=["use"],
        completes="contexts",
    ),
    KubectlCommand(
        "set-context",
        "Add a context, or change the given fields of one",
        set_context,
        usage="[NAME | --current] [--cluster=NAME] [--user=NAME] [--namespace=NAME]",
        examples=[
            ("Work in another namespace from now on", "kubectl config set-context --current --namespace=shop"),
            ("Add a context", "kubectl config set-context dev --cluster=kubernetes --user=kubernetes-admin"),
        ],
        flags=(
            Flag("cluster", "The context's cluster."),
            Flag("current", "Change the context in use.", "bool"),
            Flag("namespace", "The context's namespace."),
            Flag("user", "The context's user."),
        ),
        completes="contexts",
    ),
    KubectlCommand(
        "rename-context", "Give a context another name", rename_context, "OLD_NAME NEW_NAME", completes="contexts"
    ),
    KubectlCommand(
        "delete-cluster", "Remove a cluster's entry", partial(delete, "cluster"), "NAME", completes="clusters"
    ),
    KubectlCommand("delete-context", "Remove a context", partial(delete, "context"), "NAME", completes="contexts"),
    KubectlCommand("delete-user", "Remove a user's entry", partial(delete, "user"), "NAME", completes="users"),
)
