"""Getting, listing and watching objects, as they are or as tables."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from http import HTTPStatus
from typing import TypedDict

from playground.cluster.client.routes.encoding import JSON, accepted, answer, in_order, text_answer
from playground.cluster.client.routes.paths import ApiCall
from playground.host.network import HttpResponse
from playground.machinery.errors import BadRequest, Expired
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, key_of
from playground.machinery.responses import Table

_META = "meta.k8s.io/v1"


def get(call: ApiCall) -> HttpResponse:
    client, subresource = call.client, call.place.subresource
    if accepted(call)[1]:
        table = client.get_table(*call.address, subresource=subresource)
        return answer(call, _table(call, table, {"resourceVersion": table.rows[0].obj["metadata"]["resourceVersion"]}))
    return answer(call, in_order(call, client.get(*call.address, subresource=subresource)))


def list_objects(call: ApiCall) -> HttpResponse:
    client, (kind, namespace, _) = call.client, call.address
    if accepted(call)[1]:
        table = client.list_table(kind, namespace, **selectors(call))
        page, metadata = _page(call, [row.obj for row in table.rows])
        return answer(call, _table(call, table._replace(rows=table.rows[page]), metadata))
    objects = client.list(kind, namespace, **selectors(call))
    page, metadata = _page(call, objects)
    return answer(call, list_of(call, objects[page], metadata))


def watch(call: ApiCall) -> HttpResponse:
    """Without a resource version, what exists comes first."""
    client, (kind, namespace, _) = call.client, call.address
    since, body = call.number("resourceVersion"), ""
    client.watch(kind, namespace, client.resource_version, **selectors(call))
    if not since:
        since = int(client.resource_version)
        existing = client.list(kind, namespace, **selectors(call), verb="watch")
        body = "".join(_event("ADDED", in_order(call, obj)) for obj in existing)

    def more() -> str:
        nonlocal since
        try:
            events = client.watch(kind, namespace, str(since), **selectors(call))
        except Expired as error:
            status = {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure"}
            return _event("ERROR", status | {"message": error.message, "reason": error.reason, "code": error.code})
        finally:
            since = int(client.resource_version)
        return "".join(_event(event.type, in_order(call, event.obj)) for event in events)

    return text_answer(body + more(), HTTPStatus.OK, JSON)._replace(more=more)


class Selectors(TypedDict):
    label_selector: str
    field_selector: str


def selectors(call: ApiCall) -> Selectors:
    fields = [call.option("fieldSelector"), call.place.name and f"metadata.name={call.place.name}"]
    return {"label_selector": call.option("labelSelector"), "field_selector": ",".join(filter(None, fields))}


def list_of(call: ApiCall, objects: Sequence[Json], metadata: Json) -> Json:
    """Only the items of a custom kind say what they are."""
    resource, items = call.resource, [in_order(call, obj) for obj in objects]
    head = {"kind": f"{resource.kind}List", "apiVersion": resource.api_version, "metadata": metadata}
    if resource.custom:
        return dict(sorted((head | {"items": items}).items()))
    return head | {
        "items": [{key: it for key, it in obj.items() if key not in ("kind", "apiVersion")} for obj in items]
    }


def _page(call: ApiCall, objects: Sequence[Json]) -> tuple[slice, Json]:
    """With the list's metadata. Unlike etcd's, a later page shows the objects as they are by then."""
    metadata: Json = {"resourceVersion": call.client.resource_version}
    start = 0
    if token := call.option("continue"):
        try:
            last = str(json.loads(urlsafe_b64decode(f"{token}=="))["start"]).removesuffix("\0")
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BadRequest("invalid continue token: continue key is not valid") from None
        start = sum(key_of(obj) <= last for obj in objects)
    end = start + (max(call.number("limit") or 0, 0) or len(objects))
    if end < len(objects):
        place = {"v": _META, "rv": int(metadata["resourceVersion"]), "start": f"{key_of(objects[end - 1])}\0"}
        metadata["continue"] = urlsafe_b64encode(marshal(place, sort_keys=False).encode()).decode().rstrip("=")
        if not any(selectors(call).values()):
            metadata["remainingItemCount"] = len(objects) - end
    return slice(start, end), metadata


def _table(call: ApiCall, table: Table, metadata: Json) -> Json:
    columns = [
        {"name": column.name.title(), "type": "string", "format": "name" * (column.name == "NAME"), "description": ""}
        | {"priority": int(column.wide)}
        for column in table.columns
    ]
    rows = [
        {"cells": [int(cell) if index and cell.isdecimal() else cell for index, cell in enumerate(row.cells)]}
        | {"object": _row_object(call, in_order(call, row.obj))}
        for row in table.rows
    ]
    return {"kind": "Table", "apiVersion": _META, "metadata": metadata, "columnDefinitions": columns, "rows": rows}


def _row_object(call: ApiCall, obj: Json) -> Json | None:
    partial = {"kind": "PartialObjectMetadata", "apiVersion": _META, "metadata": obj["metadata"]}
    return {"Object": obj, "None": None}.get(call.option("includeObject"), partial)


def _event(event_type: str, obj: Json) -> str:
    return marshal({"type": event_type, "object": obj}, sort_keys=False) + "\n"
