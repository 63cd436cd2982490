"""`kubectl wait`."""

import re
from collections.abc import Callable
from dataclasses import replace

from playground.machinery.errors import NotFound
from playground.machinery.go.golang import format_value, quote
from playground.machinery.jsonpath import JsonPath, JsonPathError, relax
from playground.machinery.objects import Json, dig, uid_of
from playground.programs.kubectl import shared_flags as shared
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.waiting import Waits

Condition = Callable[[Json], bool]

_WEEK_MS = 7 * 24 * 3600 * 1000
_TIMED_OUT = "timed out waiting for the condition"


def run(call: KubectlCall) -> int:
    timeout_ms = _WEEK_MS if call.flags["timeout"] < 0 else call.flags["timeout"]
    return _wait(call, Waits(call, {"deadline_ms": call.client.now_ms + timeout_ms}, call.context.waits_as_job))


def resume(call: KubectlCall, state: Json, text: str | None) -> int:
    return _wait(call, Waits(call, state, is_job=True))


def _wait(call: KubectlCall, waits: Waits) -> int:
    printer = Printer(call)
    wanted, deadline_ms = call.flags["for"], waits.state["deadline_ms"]
    deletion: bool = wanted.lower() == "delete"
    holds = _parse_condition(wanted)

    def visit(target: Target, _: Json) -> None:
        uid = uid_of(target.obj)

        def done() -> bool:
            try:
                target.obj = call.client.get(target.kind, target.namespace, target.name)
            except NotFound:
                return deletion
            return uid_of(target.obj) != uid if deletion else holds(target.obj)

        subject = f"{target.resource.plural}/{target.name}"
        if not call.flags["timeout"]:
            if not done():
                raise KubectlError(f"condition not met for {subject}")
        # The objects share one deadline: once it has passed, kubectl does not even look at the rest.
        elif deadline_ms <= call.client.now_ms or not waits.until(done, deadline_ms, f"{wanted} on {subject}"):
            raise KubectlError(f"{_TIMED_OUT} on {subject}")
        printer.print(target.obj, "condition met")

    if "targets" in waits.state:
        return waits.visit(waits.targets_left(), visit)
    if wanted.lower() == "create" and not (
        call.flags["timeout"] and waits.until(lambda: _exists(call), deadline_ms, "the object to be created")
    ):
        raise KubectlError(_TIMED_OUT)
    selection = select(call, call.args)
    if deletion:
        selection.found = [each for each in selection.found if not isinstance(each, NotFound)]
    elif not selection.found:
        raise KubectlError("no matching resources found")
    return waits.visit(selection.found, visit)


def _exists(call: KubectlCall) -> bool:
    selection = select(call, call.args)
    if any(isinstance(error, NotFound) for error in selection.errors):
        return False
    return bool(selection.require())


def _parse_condition(text: str) -> Condition:
    form, equals, rest = text.partition("=")
    if text.lower() in ("create", "delete"):
        return lambda obj: True
    if equals and form == "condition":
        name, equals, status = rest.partition("=")
        return lambda obj: _has_condition(obj, name, status if equals else "true")
    if equals and form == "jsonpath":
        return _jsonpath_condition(rest)
    raise KubectlError(f"unrecognized condition: {quote(text)}")


def _has_condition(obj: Json, name: str, status: str) -> bool:
    """A condition that was observed for an older generation does not count."""
    for condition in dig(obj, "status", "conditions", default=()):
        if condition["type"].lower() == name.lower():
            generation = dig(obj, "metadata", "generation", default=0)
            observed = condition.get("observedGeneration", obj["status"].get("observedGeneration", generation))
            return bool(observed >= generation and condition["status"].lower() == status.lower())
    return False


def _jsonpath_condition(text: str) -> Condition:
    expression, *values = _split_at_equals(text)
    example = "--for=jsonpath='{.status.readyReplicas}'"
    if len(values) > 1:
        raise KubectlError(f"jsonpath wait format must be {example}=3 or {example}")
    try:
        template = relax(expression)
        if values == [""]:
            raise KubectlError(f"jsonpath wait has to have a value after equal sign, like {example}=3")
        if not template:
            raise KubectlError("jsonpath expression cannot be empty")
        path = JsonPath(template)
    except JsonPathError as error:
        raise KubectlError(str(error)) from None

    def holds(obj: Json) -> bool:
        try:
            found = [value for results in path.find(obj) for value in results]
        except JsonPathError as error:
            raise KubectlError(str(error)) from None
        if len(found) > 1:
            raise KubectlError("given jsonpath expression matches more than one value")
        if not found or not values:
            return bool(found)
        if isinstance(found[0], dict | list):
            raise KubectlError("jsonpath leads to a nested object or list which is not supported")
        return bool(format_value(found[0]).strip() == values[0].strip("'\"").strip())

    return holds


def _split_at_equals(text: str) -> list[str]:
    """Split at each `=` that is not part of a filter's `==`."""
    parts = [""]
    for piece in re.split("(==?)", text):
        if piece == "=":
            parts.append("")
        else:
            parts[-1] += piece
    return parts


COMMAND = KubectlCommand(
    "wait",
    "Wait until objects meet a condition",
    run,
    usage="(-f FILENAME | TYPE NAME | TYPE (-l SELECTOR | --all)) --for=CONDITION",
    description="Wait until every object named meets a condition, and fail if the time runs out first.",
    examples=[
        ("Wait until a pod is ready", "kubectl wait pod/web --for=condition=Ready"),
        ("Wait until a field has a value", "kubectl wait deploy/web --for=jsonpath='{.status.readyReplicas}'=3"),
        ("Wait up to a minute for some pods to be gone", "kubectl wait pods -l app=web --for=delete --timeout=1m"),
    ],
    flags=(
        Flag(
            "for",
            "What to wait for: create, delete, condition=NAME[=STATUS] or jsonpath='{PATH}'[=VALUE].",
            choices=("condition=Available", "condition=Ready", "create", "delete"),
        ),
        Flag("timeout", "How long to wait; 0 checks once, and less waits for a week.", "duration", default=30_000),
        replace(shared.RECURSIVE, default=True),
        replace(shared.LOCAL, simulated=False),
        *(shared.ALL, shared.ALL_NAMESPACES, shared.SELECTOR, shared.FIELD_SELECTOR, shared.FILENAME, *OUTPUT_FLAGS),
    ),
    resume=resume,
    completes="objects",
)
