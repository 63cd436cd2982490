"""Pods in a crowded diagram: an empty button each. A template would hold up the web process for a thousand."""

from collections.abc import Iterable
from html import escape

from django.utils.translation import gettext

from playground.insight.diagram import PodCard


def render_tiles(pods: Iterable[PodCard]) -> str:
    return "".join(map(_tile, pods))


def _tile(pod: PodCard) -> str:
    name, namespace = escape(pod.name), escape(pod.namespace)
    selectable = f'data-pod="{name}" data-uid="{pod.uid}" data-address="Pod/{namespace}/{name}"'
    identity = "disabled" if pod.change == "created" else selectable
    colour, owner = (pod.owner.colour, escape(pod.owner.uid)) if pod.owner else ("none", "")
    title = f"{name} -n {namespace}: {escape(_state(pod))}"
    title += f", {escape(gettext('stand-in'))}" if pod.has_stand_in else ""
    return (
        f'<button type="button" id="pod-{pod.uid}" {identity} class="tile {pod.health} {pod.change} owner-{colour}" '
        f'data-owner="{owner}" title="{title}"></button>'
    )


def _state(pod: PodCard) -> str:
    match pod.change:
        case "created":
            return gettext("would be created")
        case "placed":
            return gettext("would be placed")
        case "removed":
            return gettext("would go")
    return f"{pod.status}, {gettext('not ready')}" if pod.health == "unready" else pod.status
