"""Which objects a command line means: TYPE NAME, TYPE/NAME, selectors, `--all`, `-A` and `-f`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from playground.machinery.discovery import Resource
from playground.machinery.errors import BadRequest, Forbidden, NotFound
from playground.machinery.go.golang import quote
from playground.machinery.names import path_segment_errors
from playground.machinery.objects import Json, labels_of, name_of, namespace_of
from playground.machinery.responses import Table
from playground.machinery.selectors import SelectorError, matches, parse_selector
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import FAILURES, Fatal, KubectlError, prefixed, raise_all
from playground.programs.kubectl.selecting.manifest_files import read_manifests
from playground.programs.kubectl.selecting.resource_types import expand_categories, resource_for, unregistered

_TYPED_VERBS = ("attach", "debug", "exec", "expose", "logs", "port-forward", "rollout", "set")
"""They read objects into Go types, which no custom kind has."""
_NOTHING_GIVEN = """You must provide one or more resources by argument or filename.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'
   '<resource> <name>'
   '<resource>'"""
_LOCAL_NEEDS_FILES = """error: you must specify resources by --filename when --local is set.
Example resource specifications include:
   '-f rsrc.yaml'
   '--filename=rsrc.json'"""


@dataclass
class Target:
    resource: Resource
    namespace: str
    name: str
    obj: Json
    """The command's own copy, which it may change. Empty if it was named by arguments and not fetched."""
    source: str = ""
    """The file that it came from, or STDIN."""
    table: Table | None = None
    """The server's columns and this object's row, if it was fetched `as_table`."""

    @property
    def kind(self) -> str:
        """The id that the client's verbs take."""
        return self.resource.served_id

    @property
    def ref(self) -> str:
        """For example `deployment.apps/web`."""
        return f"{self.resource.qualified_kind}/{self.name}"


@dataclass
class Selection:
    found: list[Target | Exception]
    """In the order asked for, with a failure in the place of each object that could not be had."""
    resources: list[Resource]
    """The types named by arguments, whether or not they have any object."""
    single: bool = False
    """The command line asked for exactly one object, so that a printer shows it without a List."""
    by_name: bool = True
    """Objects were named one by one, by arguments or files, and not listed."""

    @property
    def targets(self) -> list[Target]:
        return [each for each in self.found if isinstance(each, Target)]

    @property
    def errors(self) -> list[Exception]:
        return [each for each in self.found if isinstance(each, Exception)]

    def require(self) -> list[Target]:
        """The objects, if every one could be had."""
        raise_all(self.errors)
        return self.targets

    def visit(self, action: Callable[[Target], object]) -> None:
        """Act on every object, going on after failures, and raise those together at the end."""
        errors: list[Exception] = []
        for each in self.found:
            if isinstance(each, Exception):
                errors.append(each)
                continue
            try:
                action(each)
            except FAILURES as error:
                errors.append(error)
        raise_all(errors)


def select(
    call: KubectlCall,
    args: Sequence[str] = (),
    *,
    fetch: bool = True,
    bare_type_lists: bool = False,
    single_type: bool = False,
    use_selector: bool = True,
    all_is_selector: bool = False,
    as_table: bool = False,
) -> Selection:
    """The objects meant by `args` and by whichever shared flags the command has. A senseless request raises.

    With `fetch`, each object is the cluster's; without, or with `--local`, one from a file is as written there, with
    its namespace filled in. With `bare_type_lists`, a TYPE alone means all of that type, as for `get`. Without
    `use_selector`, `-l` is left to the command. `--all` yields to names and selectors, unless, as for `delete`,
    `all_is_selector` makes it clash with them.
    """
    flags = call.flags
    labels = flags.get("selector", "").strip() if use_selector else ""
    fields, everything = flags.get("field-selector", "").strip(), all_is_selector and flags["all"]
    types, names, pairs = _split_args(call, args)
    if call.names_files:
        return _from_files(
            call, bool(types), bool(pairs), labels, fetch=fetch and not flags.get("local"), as_table=as_table
        )
    if everything and (labels or fields):
        raise KubectlError("setting 'all' parameter but found a non empty selector. ")
    if flags.get("local") and args:
        raise KubectlError(_LOCAL_NEEDS_FILES)
    if labels or fields or everything or ((bare_type_lists or flags.get("all")) and types and not names):
        if names:
            raise KubectlError("name cannot be provided when a selector is specified")
        if pairs:
            raise KubectlError("selectors and the all flag cannot be used when passing resource/name arguments")
        if not types:
            raise KubectlError("at least one resource must be specified to use a selector")
        resources = _resources(call, types, single_type)
        found = [each for resource in resources for each in _list(call, resource, labels, fields, as_table)]
        return Selection(found, resources, by_name=False)
    if names and len(types) > 1:
        raise KubectlError("you must specify only one resource")
    if names and not types:
        raise KubectlError("you must provide a resource and a resource name together")
    if pairs := pairs or [(types[0], name) for name in names]:
        return _by_name(call, pairs, fetch=fetch, single_type=single_type, as_table=as_table)
    if _resources(call, types, single_type=False):
        raise KubectlError("resource(s) were provided, but no name was specified")
    raise KubectlError(_NOTHING_GIVEN)


def load(call: KubectlCall, target: Target, *, as_table: bool, subresource: str = "") -> None:
    """Give the target the cluster's object."""
    if as_table:
        target.table = call.client.get_table(target.kind, target.namespace, target.name, subresource=subresource)
        target.obj = target.table.rows[0].obj
    else:
        target.obj = call.client.get(target.kind, target.namespace, target.name, subresource=subresource)


def report_none_found(call: KubectlCall, *, namespaced: bool = True) -> None:
    in_one = namespaced and not call.flags.get("all-namespaces")
    call.err(f"No resources found in {call.namespace} namespace.\n" if in_one else "No resources found\n")


def with_type(type_name: str, names: Sequence[str]) -> list[str]:
    """The arguments for `select` of a verb whose bare names are all of one type."""
    if any("/" in name for name in names):
        return [name if "/" in name else f"{type_name}/{name}" for name in names]
    return [type_name, *names] if names else []


def split_changes(args: Sequence[str], what: str) -> tuple[list[str], list[str]]:
    """The arguments that name objects, and the `KEY=VALUE` and `KEY-` ones that follow them."""
    objects: list[str] = []
    changes: list[str] = []
    for arg in args:
        if ("=" in arg and arg[0] != "=") or (arg.endswith("-") and arg != "-"):
            changes.append(arg)
        elif changes:
            raise KubectlError(f"all resources must be specified before {what} changes: {arg}")
        else:
            objects.append(arg)
    return objects, changes


def _split_types(text: str) -> list[str]:
    return list(dict.fromkeys(text.split(",")))


def _split_args(call: KubectlCall, args: Sequence[str]) -> tuple[list[str], list[str], list[tuple[str, str]]]:
    """Types and names, or else pairs of a type and a name."""
    if len(args) > 1 and len(types := _split_types(args[0])) > 1:
        args = [f"{each}/{name}" for each in types for name in args[1:]]
    if not any("/" in arg for arg in args):
        return (expand_categories(call.discovery, _split_types(args[0])) if args else []), list(args[1:]), []
    if not all("/" in arg for arg in args):
        raise KubectlError(
            "there is no need to specify a resource type as a separate argument when passing arguments in "
            "resource/name form (e.g. 'kubectl get resource/<resource_name>' instead of "
            "'kubectl get resource resource/<resource_name>'"
        )
    pairs = []
    for arg in args:
        type_name, _, name = arg.partition("/")
        if "/" in name:
            raise KubectlError("arguments in resource/name form may not have more than one slash")
        if not type_name or not name or len(_split_types(type_name)) > 1:
            raise KubectlError("arguments in resource/name form must have a single resource and name")
        pairs.append((type_name, name))
    return [], [], pairs


def _resources(call: KubectlCall, types: Sequence[str], single_type: bool) -> list[Resource]:
    if types:
        call.config.require_cluster()
    resources = list(dict.fromkeys(resource_for(call.discovery, each) for each in types))
    if single_type and len(resources) > 1:
        raise KubectlError("you may only specify a single resource type")
    return resources


def _list(
    call: KubectlCall, resource: Resource, labels: str, fields: str, as_table: bool
) -> Sequence[Target | Exception]:
    namespace = call.namespace if resource.namespaced and not call.flags.get("all-namespaces") else None
    if namespace and (errors := path_segment_errors(namespace)):
        return [Fatal(f"invalid namespace {quote(namespace)}: [{' '.join(errors)}]")]
    try:
        if as_table:
            columns, rows = call.client.list_table(
                resource.served_id, namespace, label_selector=labels, field_selector=fields
            )
            return [
                Target(resource, namespace_of(row.obj), name_of(row.obj), row.obj, "", Table(columns, [row]))
                for row in rows
            ]
        objects = call.client.list(resource.served_id, namespace, label_selector=labels, field_selector=fields)
    except (BadRequest, NotFound) as error:
        subject = quote(f"{resource.group}/{resource.version}, Resource={resource.plural}")
        wanted = f"label selector {quote(labels)}, field selector {quote(fields)}"
        doing = f"find {subject} that match {wanted}" if labels or fields else f"list {subject}"
        return [prefixed(f"Unable to {doing}: ", error)]
    except FAILURES as error:
        return [error]
    return [_as_go_type(call, Target(resource, namespace_of(obj), name_of(obj), obj)) for obj in objects]


def _by_name(
    call: KubectlCall, pairs: list[tuple[str, str]], *, fetch: bool, single_type: bool, as_table: bool
) -> Selection:
    resources = _resources(call, [type_name for type_name, _ in pairs], single_type)
    if call.flags.get("all-namespaces") and any(resource.namespaced for resource in resources):
        raise KubectlError("a resource cannot be retrieved by name across all namespaces")
    found: list[Target | Exception] = []
    for type_name, name in pairs:
        resource = resource_for(call.discovery, type_name)
        target = Target(resource, call.namespace if resource.namespaced else "", name, {})
        found.append(_fetch(call, target, as_table) if fetch else target)
    return Selection(found, resources, single=len(pairs) == 1)


def _fetch(call: KubectlCall, target: Target, as_table: bool) -> Target | Exception:
    if not target.name:
        return KubectlError("resource name may not be empty")
    if errors := path_segment_errors(target.name):
        return KubectlError(f"invalid resource name {quote(target.name)}: [{' '.join(errors)}]")
    try:
        try:
            load(call, target, as_table=as_table)
        except NotFound:
            if target.namespace not in ("", "default"):
                with suppress(Forbidden):
                    call.client.get("Namespace", "", target.namespace)
            raise
    except FAILURES as error:
        return error
    return _as_go_type(call, target)


def _as_go_type(call: KubectlCall, target: Target) -> Target | Exception:
    if target.resource.custom and call.path.split()[1] in _TYPED_VERBS:
        return KubectlError(unregistered(target.resource.api_version, target.resource.kind))
    return target


def _from_files(
    call: KubectlCall, has_types: bool, has_pairs: bool, labels: str, *, fetch: bool, as_table: bool
) -> Selection:
    manifests, single = read_manifests(call)
    if has_types:
        raise KubectlError(
            "when paths, URLs, or stdin is provided as input, you may not specify resource arguments as well"
        )
    if has_pairs:
        raise KubectlError("resource/name arguments cannot be provided when a path is specified")
    try:
        selector = parse_selector(labels)
    except SelectorError as error:
        raise KubectlError(f"the provided selector {quote(labels)} is not valid: {error}") from None

    def targets() -> Iterator[Target | Exception]:
        for manifest in manifests:
            each = manifest if isinstance(manifest, Exception) else _place(call, *manifest)
            if fetch and isinstance(each, Target):
                each = _fetch(call, each, as_table)
            if isinstance(each, Exception):
                yield each
            elif matches(selector, labels_of(each.obj)):
                yield _namespace_conflict(call, each) or each

    found = list(targets())
    return Selection(found, [], single=single and len(found) == 1)


def _place(call: KubectlCall, resource: Resource, obj: Json, source: str) -> Target:
    """Put a manifest into its namespace, unless it is to stay `--local`."""
    metadata = obj["metadata"]
    if not call.flags.get("local"):
        written = metadata.pop("namespace", None)
        if resource.namespaced:
            metadata["namespace"] = written or call.namespace
    return Target(resource, metadata.get("namespace") or "", metadata.get("name") or "", obj, source)


def _namespace_conflict(call: KubectlCall, target: Target) -> KubectlError | None:
    demanded = "" if call.flags.get("all-namespaces") else call.flags["namespace"]
    if not demanded or target.namespace in ("", demanded):
        return None
    return namespace_mismatch(target.namespace, demanded)


def namespace_mismatch(written: str, demanded: str) -> KubectlError:
    return KubectlError(
        f"the namespace from the provided object {quote(written)} does not match the namespace "
        f"{quote(demanded)}. You must pass '--namespace={written}' to perform this operation."
    )
