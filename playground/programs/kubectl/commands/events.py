"""`kubectl events`"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from playground.machinery.clock import parse_timestamp
from playground.machinery.objects import Json, dig, namespace_of
from playground.programs.kubectl import shared_flags, watching
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.describe.events import interval
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.printers.tabwriter import align_table, escape_terminal
from playground.programs.kubectl.selecting.resource_types import find_resource_or_exit

# The order of Go's structs, which shows in JSON.
_EVENT_FIELDS = (
    "kind apiVersion metadata involvedObject reason message source firstTimestamp lastTimestamp count type eventTime "
    "series action related reportingComponent reportingInstance"
)
_REFERENCE_FIELDS = "kind namespace name uid apiVersion resourceVersion fieldPath"
_NESTED_FIELDS = {
    "metadata": "name generateName namespace uid resourceVersion creationTimestamp labels annotations",
    "involvedObject": _REFERENCE_FIELDS,
    "related": _REFERENCE_FIELDS,
    "source": "component host",
    "series": "count lastObservedTime",
}


def run(call: KubectlCall) -> None:
    events = _list(call)
    printer = Printer(call)
    if call.flags["watch"]:
        state = watching.open_watch(call) | {"printed": 0, "widths": []}
        _print_each(call, state, events)
        watching.follow(call, state, _report)
    elif not events:
        everywhere = call.flags["all-namespaces"]
        call.err("No events found.\n" if everywhere else f"No events found in {call.namespace} namespace.\n")
    elif printer.format != "name":
        # kubectl prints nothing for `-o name`: its name printer refuses this kind of list.
        events.sort(key=_last_seen)
        items = [_in_struct_order(event, _EVENT_FIELDS) for event in events]
        listed = {"kind": "EventList", "apiVersion": "v1", "metadata": {}, "items": items}
        call.out(align_table(_render(call, listed, printed=0)))


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    _report(call, state)
    raise Suspend("watch", state)


def _report(call: KubectlCall, state: Json) -> None:
    fields = _subject_selector(call, call.flags["for"])
    changes = watching.take_events(call, state, "Event", _namespace(call), field_selector=fields)
    _print_each(call, state, _of_wanted_types(call, [change.obj for change in changes if change.type != "DELETED"]))


def _print_each(call: KubectlCall, state: Json, events: list[Json]) -> None:
    for event in events:
        text = _render(call, _in_struct_order(event, _EVENT_FIELDS), state["printed"])
        call.out(align_table(text, state["widths"]))
        state["printed"] += 1


def _list(call: KubectlCall) -> list[Json]:
    fields = _subject_selector(call, call.flags["for"])
    if {name.lower() for name in call.flags["types"]} - {"normal", "warning"}:
        raise KubectlError("valid --types are Normal or Warning")
    return _of_wanted_types(call, call.client.list("Event", _namespace(call), field_selector=fields))


def _namespace(call: KubectlCall) -> str | None:
    return None if call.flags["all-namespaces"] else call.namespace


def _of_wanted_types(call: KubectlCall, events: list[Json]) -> list[Json]:
    types = {name.lower() for name in call.flags["types"]}
    return [event for event in events if not types or event.get("type", "").lower() in types]


def _subject_selector(call: KubectlCall, subject: str) -> str:
    if not subject:
        return ""
    type_name, slash, name = subject.partition("/")
    if not slash:
        raise KubectlError("--for must be in resource/name form")
    if "/" in name:
        raise KubectlError("arguments in resource/name form may not have more than one slash")
    resource = find_resource_or_exit(call.discovery, type_name)
    wanted = {"kind": resource.kind, "apiVersion": resource.api_version, "name": name}
    return ",".join(f"involvedObject.{field}={value}" for field, value in wanted.items()) if name else ""


def _last_seen(event: Json) -> tuple[int, bool]:
    """A real time with microseconds all but always comes after the whole second that another is cut down to."""
    timestamp = dig(event, "series", "lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime")
    return (parse_timestamp(timestamp), "." in timestamp) if timestamp else (0, False)


def _in_struct_order(value: Any, fields: str) -> Json:
    keys = [key for key in dict.fromkeys([*fields.split(), *value]) if key in value]
    return {
        key: _in_struct_order(value[key], _NESTED_FIELDS[key]) if key in _NESTED_FIELDS else value[key] for key in keys
    }


def _render(call: KubectlCall, obj: Json, printed: int) -> str:
    """An event or a list of them. The tabs of a template are left to be aligned as a table's are."""
    pieces: list[str] = []
    printer = Printer(replace(call, context=replace(call.context, out=pieces.append)))
    if printer.format:
        printer.printed = printed
        # kubectl drops the errors of this printer.
        with suppress(KubectlError):
            printer.print(obj, typed=True)
        return "".join(pieces)
    rows = [_cells(event, call.client.now_ms) for event in obj.get("items", [obj])]
    if not printed and not call.flags["no-headers"]:
        rows.insert(0, ["NAMESPACE", "LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"])
    first = 0 if call.flags["all-namespaces"] else 1
    return "".join(escape_terminal("\t".join(cells[first:])) + "\n" for cells in rows)


def _cells(event: Json, now_ms: int) -> list[str]:
    subject = event["involvedObject"]
    return [
        namespace_of(event),
        interval(event, now_ms),
        event.get("type", ""),
        event.get("reason", ""),
        f"{subject.get('kind', '')}/{subject.get('name', '')}",
        event.get("message", "").strip(),
    ]


COMMAND = KubectlCommand(
    "events",
    "List what has lately happened in the cluster",
    run,
    usage="[--for TYPE/NAME] [--types=Normal,Warning] [--watch] [-o FORMAT] [flags]",
    description="Prints the events of the current namespace, oldest first.",
    examples=(
        ("See what has happened to one pod", "kubectl events --for pod/web"),
        ("See the warnings of every namespace", "kubectl events -A --types=Warning"),
        ("Follow new events until Ctrl-C", "kubectl events -w"),
    ),
    flags=(
        shared_flags.ALL_NAMESPACES,
        shared_flags.CHUNK_SIZE,
        *OUTPUT_FLAGS,
        Flag("for", "Only the events about this object, given as TYPE/NAME."),
        Flag("no-headers", "Leave out the table's first line.", "bool"),
        Flag("types", "Only events of these types.", "slice", choices=("Normal", "Warning")),
        Flag("watch", "After the list, print each event as it happens.", "bool", "w"),
    ),
    resume=resume,
)
