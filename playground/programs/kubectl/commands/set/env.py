"""kubectl set env"""

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.set import env_sources, pod_spec
from playground.programs.kubectl.errors import FAILURES, KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.variable_names import check_variable_name


def run(call: KubectlCall) -> None:
    flags = call.flags
    args, changes = _split(call.args)
    pod_spec.check_flags(call)
    if not call.names_files and not args:
        raise KubectlError("one or more resources must be specified as <resource> <name> or <resource>/<name>")
    if flags["list"] and flags["output"]:
        raise KubectlError("--list and --output may not be specified together")
    if flags["keys"] and not flags["from"]:
        raise KubectlError("when specifying --keys, a configmap or secret must be provided with --from")
    values, removals = _parse(call, [*flags["env"], *changes])
    imported = env_sources.imported_variables(call) if flags["from"] else []
    given = [*({"name": name, "value": value} for name, value in values.items()), *imported]
    wanted = {each["name"]: each for each in (each | {"name": flags["prefix"] + each["name"]} for each in given)}

    def change(target: Target, spec: Json) -> None:
        containers = [*(spec["containers"] or ()), *spec.get("initContainers", ())]
        chosen = [each for each in containers if pod_spec.matches_pattern(each["name"], flags["containers"])]
        if not chosen:
            call.warn(f"{target.kind}/{target.name} does not have any containers matching {quote(flags['containers'])}")
        for container in chosen:
            variables = _updated(container.get("env", []), wanted, removals, overwrite=flags["overwrite"])
            if flags["list"]:
                _list(call, target, container, variables)
            else:
                container["env"] = variables

    targets = select(call, args).require()
    pod_spec.change_all(call, targets, change, "env updated", "failed to patch env update to pod template:")


def _split(args: list[str]) -> tuple[list[str], list[str]]:
    is_change = [arg.find("=") > 0 or arg.endswith("-") for arg in args]
    first = is_change.index(True) if any(is_change) else len(args)
    if not all(is_change[first:]):
        raise KubectlError(f"all resources must be specified before environment changes: {' '.join(args)}")
    return args[:first], args[first:]


def _parse(call: KubectlCall, changes: list[str]) -> tuple[dict[str, str], set[str]]:
    """The variables to set, and the names of those to remove."""
    values: dict[str, str] = {}
    removals: set[str] = set()
    for change in changes:
        if change == "-":
            lines = (line.partition("#")[0] for line in call.context.stdin.splitlines())
            values |= dict(_assignment(line) for line in lines if "=" in line)
        elif "=" in change:
            values |= [_assignment(change)]
        elif change.endswith("-"):
            removals.add(change[:-1])
        else:
            raise KubectlError(f"unknown environment variable: {change}")
    if removals & values.keys():
        raise KubectlError("can not both modify and remove the same environment variable in the same command")
    return values, removals


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    check_variable_name(name)
    return name, value


def _updated(variables: list[Json], wanted: dict[str, Json], removals: set[str], *, overwrite: bool) -> list[Json]:
    """A variable that is not mentioned stays as often as it is there."""
    updated, covered = [], set(removals)
    for variable in variables:
        name, value = variable["name"], variable.get("value", "")
        if not overwrite and wanted.get(name, variable).get("value", "") != value:
            raise KubectlError(f"'{name}' already has a value ({value}), and --overwrite is false")
        if name not in covered:
            updated.append(wanted.get(name, variable))
            covered |= {name} & wanted.keys()
    return updated + [variable for name, variable in wanted.items() if name not in covered]


def _list(call: KubectlCall, target: Target, container: Json, variables: list[Json]) -> None:
    call.out(f"# {target.kind} {target.name}, container {container['name']}\n")
    unresolved: dict[str, list[str]] = {}
    for variable in variables:
        name, line = variable["name"], _show(variable)
        if call.flags["resolve"] and "valueFrom" in variable:
            try:
                line = f"{name}={env_sources.resolve(call, target, container, variable['valueFrom'])}"
            except FAILURES as error:
                unresolved.setdefault(str(error), []).append(name)
        call.out(f"{line}\n")
    lines = (f"error retrieving reference for {', '.join(sorted(names))}: {why}\n" for why, names in unresolved.items())
    call.err("".join(sorted(lines)))


def _show(variable: Json) -> str:
    name = variable["name"]
    match variable.get("valueFrom"):
        case None:
            return f"{name}={variable.get('value', '')}"
        case {"configMapKeyRef": source}:
            return f"# {name} from configmap {source.get('name', '')}, key {source['key']}"
        case {"secretKeyRef": source}:
            return f"# {name} from secret {source.get('name', '')}, key {source['key']}"
        case {"fieldRef": source}:
            return f"# {name} from field path {source['fieldPath']}"
        case {"resourceFieldRef": source}:
            container = f"{source['containerName']}/" if "containerName" in source else ""
            return f"# {name} from resource field {container}{source['resource']}"
    return f"# {name} from invalid valueFrom"


COMMAND = KubectlCommand(
    "env",
    "Set, remove or list the environment variables of containers",
    run,
    usage="RESOURCE/NAME KEY_1=VAL_1 ... KEY_N=VAL_N",
    description="KEY- removes a variable. Those of a running pod cannot be changed: change its owner's instead.",
    examples=[
        ("Set a variable", "kubectl set env deployment/web MODE=test"),
        ("Remove it", "kubectl set env deployment/web MODE-"),
        ("Make a variable of each key of a Secret", "kubectl set env deployment/web --from=secret/db"),
        ("List the variables of every pod", "kubectl set env pods --all --list"),
    ],
    flags=[
        *pod_spec.FLAGS,
        shared_flags.SELECTOR,
        Flag("containers", "The name of the containers to change; * stands for any text.", short="c", default="*"),
        Flag("env", "One more KEY=VALUE; - reads them from standard input.", "array", "e"),
        Flag("from", "Take the variables from this ConfigMap or Secret."),
        Flag("keys", "With --from, take only these keys.", "slice"),
        Flag("list", "Print the variables, and change nothing.", "bool"),
        Flag("overwrite", "Allow a variable to get another value.", "bool", default=True),
        Flag("prefix", "Put this before the name of each variable that is set."),
        Flag("resolve", "With --list, look up the values that come from elsewhere.", "bool"),
    ],
    completes="objects",
    types=pod_spec.TYPES,
)
