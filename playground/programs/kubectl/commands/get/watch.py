"""`kubectl get --watch`"""

from typing import NamedTuple

from playground.machinery.discovery import Resource
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json
from playground.machinery.responses import Table
from playground.programs.kubectl import watching
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.commands.get import listing
from playground.programs.kubectl.commands.get.sorting import SortError, sort_rows
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.errors import KubectlError, Unsimulated
from playground.programs.kubectl.printers.custom_columns import CustomColumns
from playground.programs.kubectl.printers.output import Printer
from playground.programs.kubectl.printers.table import TablePrinter, plain_table
from playground.programs.kubectl.selecting.resource_types import resource_for


class _Batch(NamedTuple):
    """Objects whose rows are aligned together."""

    event: str
    objects: list[Json]
    table: Table | None


def start(call: KubectlCall) -> None:
    flags = call.flags
    if flags["sort-by"]:
        ignored = "" if flags["watch-only"] else " for watch events received"
        call.err(f"warning: --watch{'-only' * flags['watch-only']} requested, --sort-by will be ignored{ignored}\n")
    call.client.needs_copies = False
    selection = listing.find(call, single_type=True)
    targets = selection.require()
    if selection.by_name and not targets:
        return
    if len({target.resource for target in targets}) > 1:
        raise KubectlError("watch is only supported on individual resources and resource collections")
    resource = targets[0].resource if targets else selection.resources[0]
    state = watching.open_watch(call) | {"resource": resource.qualified_plural, "printed": 0, "widths": []}
    if selection.by_name:
        state |= {"namespace": targets[0].namespace, "labels": "", "fields": f"metadata.name={targets[0].name}"}
    else:
        namespace = "" if flags["all-namespaces"] or not resource.namespaced else call.namespace
        state |= {"namespace": namespace, "labels": flags["selector"], "fields": flags["field-selector"]}
    first = [] if flags["watch-only"] else targets
    try:
        table = sort_rows(call, listing.table_of(call, first)) if listing.wants_table(call) else None
    except SortError as error:
        raise KubectlError(f"unable to output the provided object: {error}") from None
    _print(call, state, [_Batch("ADDED", [target.obj for target in first], table)])
    if selection.by_name and len(targets) > 1:
        raise KubectlError("you may only watch a single resource or type of resource at a time")
    if flags["subresource"] == "scale":
        raise Unsimulated("watching the scale subresource")
    watching.follow(call, state, _report)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    call.client.needs_copies = False
    _report(call, state)
    raise Suspend("watch", state)


def _report(call: KubectlCall, state: Json) -> None:
    events = watching.take_events(
        call,
        state,
        resource_for(call.discovery, state["resource"]).kind_id,
        state["namespace"],
        label_selector=state["labels"],
        field_selector=state["fields"],
        as_table=listing.asks_for_tables(call),
    )
    if events:
        _print(call, state, [_Batch(event.type, [event.obj], event.table) for event in events])


def _print(call: KubectlCall, state: Json, batches: list[_Batch]) -> None:
    """The printer takes up where the last one stopped."""
    printer = _printer(call, resource_for(call.discovery, state["resource"]))
    printer.printed = state["printed"]
    if not isinstance(printer, Printer):
        printer.widths = state["widths"]
    for batch in batches:
        _print_batch(call, printer, batch)
    state["printed"] = printer.printed


def _printer(call: KubectlCall, resource: Resource) -> TablePrinter | CustomColumns | Printer:
    if not listing.wants_table(call):
        return listing.object_printer(call)
    with_namespace = call.flags["all-namespaces"] and resource.namespaced
    return TablePrinter(call, resource, with_namespace=with_namespace, with_kind=call.flags["show-kind"])


def _print_batch(call: KubectlCall, printer: TablePrinter | CustomColumns | Printer, batch: _Batch) -> None:
    event, objects = batch.event if call.flags["output-watch-events"] else "", batch.objects
    wrapped = [{"type": event, "object": obj} for obj in objects] if event else objects
    if isinstance(printer, TablePrinter):
        printer.print(batch.table or plain_table(objects, call.client.now_ms), event)
    elif isinstance(printer, CustomColumns):
        if wrapped:
            printer.print(wrapped)
    elif event and printer.format == "json":
        call.out("".join(f'{{"type":"{event}","object":{marshal(obj)}}}\n' for obj in objects))
    else:
        for obj in wrapped if printer.shows_objects else objects:
            printer.print(obj)
