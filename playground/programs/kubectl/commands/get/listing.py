"""`kubectl get` without a watch."""

from contextlib import suppress
from itertools import groupby

from playground.machinery.discovery import Resource
from playground.machinery.errors import NotFound
from playground.machinery.responses import Table
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.commands.get.sorting import SortError, sort_objects, sort_rows
from playground.programs.kubectl.errors import FAILURES, KubectlError, raise_all
from playground.programs.kubectl.printers.custom_columns import COLUMN_FORMATS, CustomColumns
from playground.programs.kubectl.printers.output import FORMATS, Printer, as_list, output_format
from playground.programs.kubectl.printers.table import TablePrinter, plain_table
from playground.programs.kubectl.printers.templates import split_format
from playground.programs.kubectl.selecting.selection import Selection, Target, load, report_none_found, select

GET_FORMATS = (*FORMATS, *COLUMN_FORMATS, "wide")


def show(call: KubectlCall) -> None:
    call.client.needs_copies = False
    selection = find(call)
    if wants_table(call):
        _show_tables(call, selection)
    else:
        _show_objects(call, selection)
    raise_all(selection.errors)


def find(call: KubectlCall, *, single_type: bool = False) -> Selection:
    selection = select(call, call.args, bare_type_lists=True, single_type=single_type, as_table=asks_for_tables(call))
    if call.flags["subresource"]:
        if not selection.by_name:
            raise KubectlError("subresource cannot be used when bulk resources are specified")
        selection.found = [_subresource(call, each) if isinstance(each, Target) else each for each in selection.found]
    if call.flags["ignore-not-found"]:
        selection.found = [each for each in selection.found if not isinstance(each, NotFound)]
    return selection


def wants_table(call: KubectlCall) -> bool:
    return output_format(call) in ("", "wide")


def asks_for_tables(call: KubectlCall) -> bool:
    return wants_table(call) and call.flags["server-print"]


def table_of(call: KubectlCall, targets: list[Target]) -> Table:
    """Of objects of one type."""
    if tables := [target.table for target in targets if target.table]:
        return Table(tables[0].columns, [table.rows[0] for table in tables])
    return plain_table([target.obj for target in targets], call.client.now_ms)


def object_printer(call: KubectlCall) -> Printer | CustomColumns:
    if split_format(call, call.flags["output"])[0] in COLUMN_FORMATS:
        return CustomColumns(call)
    return Printer(call, GET_FORMATS)


def _subresource(call: KubectlCall, target: Target) -> Target | Exception:
    try:
        load(call, target, as_table=asks_for_tables(call), subresource=call.flags["subresource"])
        # The server has no table for it.
        target.table = None if call.flags["subresource"] == "resize" else target.table
    except FAILURES as error:
        return error
    return target


def _show_objects(call: KubectlCall, selection: Selection) -> None:
    objects = [target.obj for target in selection.targets]
    if not objects and (selection.single or call.flags["ignore-not-found"]):
        return
    printer = object_printer(call)
    if objects and not selection.single and call.flags["sort-by"]:
        objects = sort_objects(call, objects)
    if isinstance(printer, CustomColumns):
        printer.print(objects)
    else:
        printer.print(objects[0] if selection.single else as_list(objects))


def _show_tables(call: KubectlCall, selection: Selection) -> None:
    flags = call.flags
    tables = _tables(selection)
    if flags["sort-by"] and flags["server-print"] and len(selection.targets if selection.by_name else tables) > 1:
        # kubectl tries to sort the server's answers themselves, which are tables and lack the objects' fields.
        sort_objects(call, [{"kind": "Table", "metadata": {}}])
    with_kind = flags["show-kind"] or len({resource for resource, _ in tables}) > 1
    with_namespace = printed = False
    for resource, targets in tables:
        # Once there, the column stays, even for a type without namespaces.
        with_namespace |= flags["all-namespaces"] and resource.namespaced
        # kubectl drops a table that it cannot sort, and the error with it.
        with suppress(SortError):
            if (table := sort_rows(call, table_of(call, targets))).rows:
                if printed and not flags["no-headers"]:
                    call.out("\n")
                TablePrinter(call, resource, with_namespace=with_namespace, with_kind=with_kind).print(table)
                printed = True
    if not printed and not flags["ignore-not-found"] and not selection.errors:
        report_none_found(call, namespaced=all(resource.namespaced for resource, _ in tables))


def _tables(selection: Selection) -> list[tuple[Resource, list[Target]]]:
    """Neighbours of one type share a table. A type that was listed has one even if it is empty."""
    runs = [(resource, list(run)) for resource, run in groupby(selection.targets, lambda target: target.resource)]
    return runs if selection.by_name else [(resource, dict(runs).get(resource, [])) for resource in selection.resources]
