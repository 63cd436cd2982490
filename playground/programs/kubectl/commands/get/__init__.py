"""`kubectl get`"""

from playground.programs.kubectl import raw, shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.get import listing, watch
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import output_flags


def run(call: KubectlCall) -> None:
    if call.flags["raw"]:
        raw.send(call, "GET")
        return
    flags = call.flags
    if not call.args and not call.names_files:
        call.err(
            "You must specify the type of resource to get. "
            'Use "kubectl api-resources" for a complete list of supported resources.\n\n'
        )
        raise call.usage_error(
            "Required resource not specified.\n"
            'Use "kubectl explain <resource>" for a detailed description of that resource (e.g. kubectl explain pods).'
        )
    if flags["show-labels"] and flags["output"] not in ("", "wide"):
        raise KubectlError(f"--show-labels option cannot be used with {flags['output']} printer")
    if flags["watch"] or flags["watch-only"]:
        watch.start(call)
    elif flags["output-watch-events"]:
        raise KubectlError("--output-watch-events option can only be used with --watch or --watch-only")
    else:
        listing.show(call)


COMMAND = KubectlCommand(
    "get",
    "List objects, or print them in full",
    run,
    usage="(TYPE[,TYPE...] [NAME... | -l SELECTOR] | TYPE/NAME... | -f FILE) [-o FORMAT] [flags]",
    description=(
        "Prints a table with a row for each object in the current namespace. -o wide adds columns, -o yaml and -o json "
        "print whole objects, and the template formats pick out single fields.\n\n"
        '"kubectl api-resources" lists the types.'
    ),
    examples=(
        ("See the pods and the nodes that they run on", "kubectl get pods -o wide"),
        ("See two types at once, in every namespace", "kubectl get deployments,replicasets -A"),
        ("Print one object as YAML", "kubectl get deployment web -o yaml"),
        ("Pick pods by a label, and show all of their labels", "kubectl get pods -l app=web --show-labels"),
        ("Print a single field", "kubectl get pod web -o jsonpath='{.spec.nodeName}'"),
        ("Choose the columns", "kubectl get nodes -o custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key"),
        ("Put the oldest pod first", "kubectl get pods --sort-by=.metadata.creationTimestamp"),
        ("Follow changes until Ctrl-C", "kubectl get pods -w"),
    ),
    flags=(
        *shared_flags.FILE_FLAGS,
        shared_flags.ALL_NAMESPACES,
        shared_flags.CHUNK_SIZE,
        shared_flags.FIELD_SELECTOR,
        shared_flags.SELECTOR,
        *output_flags(listing.GET_FORMATS),
        Flag("ignore-not-found", "Say nothing, and succeed, if an object does not exist.", "bool"),
        Flag("label-columns", "Add a column for each of these label keys.", "slice", "L"),
        Flag("no-headers", "Leave out a table's first line.", "bool"),
        Flag("output-watch-events", "While watching, also say whether each change adds, modifies or deletes.", "bool"),
        Flag("raw", "Fetch this path of the server's API."),
        Flag("server-print", "Let the server choose a table's columns.", "bool", default=True),
        Flag("show-kind", "Put each object's type before its name.", "bool"),
        Flag("show-labels", "Add a last column with all labels.", "bool"),
        Flag("sort-by", "Order a list by the text or number at this JSONPath, as in .metadata.name."),
        Flag("subresource", "Fetch this part of the object instead.", choices=("resize", "scale", "status")),
        Flag("watch", "After the list, print each change as it happens.", "bool", "w"),
        Flag("watch-only", "Print each change as it happens, without the list.", "bool"),
    ),
    resume=watch.resume,
    completes="objects",
)
